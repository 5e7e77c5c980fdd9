import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.annotation.answering import AnsweringTask
from bnqa.annotation.rating import RatingTask
from bnqa.annotation.study import Journal, person_id, sole_writer
from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.formats.predictions import read_predictions
from bnqa.formats.ratings import read_ratings


@pytest.fixture
def open_rating(sample, tmp_path):
    return lambda: RatingTask(sample / "ratings.csv", tmp_path / "out.jsonl", 10, "bn")


def test_people_share_the_sample_and_every_fifth_is_a_second_opinion(open_rating):
    task = open_rating()
    for _ in range(10):
        for person, page in [(person, task.page(person)) for person in "abc"]:
            task.save(person, page.key, 80)
    ratings = read_ratings(task.journal.path)
    assert Counter(ratings["id"].value_counts()) == {1: 18, 2: 6}
    assert not ratings.duplicated(["id", "rater"]).any()
    assert task.page("a")[1:] == (10, 10, ())


def test_a_restart_resumes_and_a_second_click_adds_nothing(open_rating):
    task = open_rating()
    first = task.page("a").key
    task.save("a", first, 80)
    waiting = task.page("a")
    task.journal.path.write_bytes(task.journal.path.read_bytes().rstrip())  # As an editor may leave it.
    task = open_rating()
    assert task.page("a") == waiting
    task.save("a", first, 10)
    task.save("a", waiting.key, 0)
    assert read_ratings(task.journal.path)["rating"].tolist() == [80, 0]


@pytest.mark.parametrize("rating", [None, 101, -1, float("nan"), "80"])
def test_a_rating_is_from_0_to_100(open_rating, rating):
    task = open_rating()
    with pytest.raises(BnqaError, match="0 to 100"):
        task.save("a", task.page("a").key, rating)


def test_a_full_disk_leaves_the_file_whole_and_the_page_open(open_rating, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    task = open_rating()
    page = task.page("a")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BnqaError, match="No space"):
        task.save("a", page.key, 80)
    assert (task.journal.path.read_bytes(), task.page("a")) == (b"", page)


@given(st.lists(st.text(), max_size=2))
def test_any_text_comes_back_from_the_journal(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("journal") / "out.jsonl"
    for text in texts:
        Journal(path, ["text"]).append({"text": text})
    assert [record["text"] for record in Journal(path, ["text"]).earlier] == texts


def test_ids_are_anonymous():
    assert person_id("") != person_id(" ")
    assert person_id(" P-3FA91C ") == "p-3fa91c"
    with pytest.raises(BnqaError, match="An id looks like"):
        person_id("Rahim")


def test_finished_conversations_become_predictions_that_score(bnqa, sample):
    gold, out = sample / "coqa-train.json", Path("answers.jsonl")
    task = AnsweringTask(gold, out, 2, "en")
    task.save("quitter", task.page("quitter").key, "something")
    while (page := task.page("a")).texts:
        task.save("a", page.key, task.turns[page.key][1].answer)
        task.save("a", page.key, "a second click")
        task = AnsweringTask(gold, out, 2, "en")
    assert (page.done, page.total) == (2, 2)
    assert task.page("quitter").texts[-1].label.startswith("Question 2 of")
    answered = {name for name, _ in read_predictions(task.predictions)}
    assert len(answered - set(task.answers["quitter"])) == len(answered) == 2
    files = ("--gold", gold, "--predictions", task.predictions, "--out", "s.json")
    bnqa("score", *files, "--only-answered", "--language", "en")
    assert read_json(Path("s.json"))["f1"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Run `dvc repro` first"),
        ("s.csv --out data/calibration/r.jsonl", "the pipeline replaces"),
        ("s.csv --out r.csv", "ends in .jsonl"),
        ("s.csv --out other.jsonl", "not from this task"),
        ("s.csv --per-person 0", "1 or more"),
    ],
)
def test_mistakes(bnqa, arguments, message):
    Path("s.csv").write_text("source,translation\nWhy?,Warum?\n")
    Path("other.jsonl").write_text('{"id": 1}\n')
    status, _, errors = bnqa("annotate", *arguments.split())
    assert status == 1
    assert message in errors


def test_a_second_app_on_the_same_file_is_refused(bnqa, sample, monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    with sole_writer(Path("annotations/ratings.jsonl")):
        assert "another `bnqa annotate` is saving to it" in bnqa("annotate", sample / "ratings.csv")[2]
    assert "needs Gradio" in bnqa("annotate", sample / "ratings.csv")[2]


def test_without_the_extra(bnqa, sample, monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert "[annotate]" in bnqa("annotate", sample / "ratings.csv")[2]


@pytest.mark.parametrize("name", ["drawn.csv", "sample.csv"])
def test_the_pipelines_sheet_is_found_by_either_name(bnqa, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "gradio", None)
    Path("data/calibration").mkdir(parents=True)
    Path("data/calibration", name).write_text("source,translation\nWhy?,Warum?\n")
    assert "needs Gradio" in bnqa("annotate")[2]
