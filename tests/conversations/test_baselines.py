import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers.chat_servers import scripted_server
from helpers.tiny_seq2seq import NAMES, PLACES, make_model

from bnqa.conversations.baselines.inputs import random_turns, turn_examples
from bnqa.conversations.baselines.results import arm_difference
from bnqa.conversations.baselines.untrained import majority, word_overlap, zero_shot
from bnqa.conversations.scoring import Scores
from bnqa.errors import BnqaError
from bnqa.files import write_jsonl
from bnqa.formats.conversations import Answer, Conversation, Turn
from bnqa.formats.predictions import write_predictions
from bnqa.params.baselines import Baselines, TrainSpec
from bnqa.params.load import checked
from bnqa.stages.__main__ import run_stage


def conversation(name, story, *turns):
    numbered = enumerate(turns, 1)
    return Conversation(
        name, story, tuple(Turn(at, asked, (Answer(said),)) for at, (asked, said) in numbered)
    )


STORY = conversation(
    "a",
    "মিনা একটি স্কুলে পড়ে।\nসেতুটি ১৯৭১ সালে তৈরি হয়।",
    ("সেতুটি কত সালে তৈরি হয়?", "১৯৭১"),
    ("সত্যি?", "হ্যাঁ"),
)


def test_a_turn_sees_the_earlier_answers_and_never_its_own():
    first, second = turn_examples([STORY], "bn").values()
    assert first.prompt.history == ()
    assert second.prompt.history == ((first.prompt.question, "১৯৭১"),)
    assert (second.prompt.question, second.answer) == ("সত্যি?", "হ্যাঁ")


def test_the_random_arm_matches_the_size_exactly_and_varies_by_seed():
    pool = [conversation(str(number), "", *[("?", "!")] * (1 + number % 5)) for number in range(30)]
    draws = [random_turns(pool, 41, seed) for seed in (1, 1, 2)]
    assert [sum(len(item.turns) for item in draw) for draw in draws] == [41] * 3
    assert draws[0] == draws[1] != draws[2]


def test_the_majority_answer_counts_spellings_together():
    train = conversation("t", "", *[("?", said) for said in ("না", "না", "হ্যাঁ।", "হ্যাঁ", "হ্যাঁ!")])
    assert majority([train], [STORY], "bn").predictions == {("a", 1): "হ্যাঁ।", ("a", 2): "হ্যাঁ।"}


def test_word_overlap_finds_a_plain_fact():
    assert word_overlap([STORY], "bn").predictions["a", 1] == "১৯৭১"


def test_a_chat_model_is_asked_once_for_each_turn(empty_cache):
    with scripted_server(lambda prompt: "**উত্তর:**\nহ্যাঁ\nBecause." if "সত্যি" in prompt else "১৯৭১") as server:
        runs = [zero_shot(server.spec(), [STORY], "bn") for _ in range(2)]
        assert len(server.prompts) == 2
        assert (
            sum(prompt.endswith("Answer: ১৯৭১\nQuestion: সত্যি?\nAnswer:") for prompt in server.prompts) == 1
        )
    assert runs[0].predictions == runs[1].predictions == {("a", 1): "১৯৭১", ("a", 2): "হ্যাঁ"}


def test_luck_in_the_seeds_is_not_taken_for_a_gain():
    random = np.random.default_rng(0)
    turns = [(str(number), 1) for number in range(400)]

    def arm(level):
        values = (
            np.clip(level + random.normal(0, 0.03) + random.normal(0, 0.1, 400), 0, 1) for _ in range(3)
        )
        return [Scores(turns, np.array([]), {"em": f1, "f1": f1}, 0) for f1 in values]

    assert np.mean([arm_difference(arm(0.5), arm(0.5)).p < 0.05 for _ in range(200)]) < 0.08
    assert arm_difference(arm(0.7), arm(0.5)).low > 0


def test_presets_have_the_papers_settings_and_keys_are_distinct():
    spec = TrainSpec()
    assert (spec.epochs, spec.learning_rate, spec.max_tokens, spec.resolved.optimizer) == (
        2,
        4e-5,
        1024,
        "adafactor",
    )
    assert TrainSpec(model="mBART-50").resolved == ("facebook/mbart-large-50", "adamw", 4)
    with pytest.raises(BnqaError, match="already called majority"):
        checked(Baselines, {"models": {"majority": {}}}, "params.yaml")


def write_split(path, names, answer=None):
    stories = [
        {
            "id": f"{name}-{place}",
            "story": f"{name} went to the {place}.",
            "questions": [{"question": "Who went?"}, {"question": "Was it fine?"}],
            "answers": [{"answer": answer or name}, {"answer": answer or "yes"}],
        }
        for name in names
        for place in PLACES
    ]
    write_jsonl(Path("data") / path, stories)


def test_the_stages_make_one_table_and_show_that_bad_data_hurts(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    make_model(Path("tiny"), "t5")
    for name in ("train", "validation", "test"):
        write_split(f"splits/{name}.jsonl", NAMES[:2])
    write_split("conversations/unfiltered_train.jsonl", NAMES, answer="day")
    write_predictions(Path("people.json"), {("Mina-park", 1): "Mina"})
    model = {"model": "tiny", "epochs": 8, "learning_rate": 0.03, "max_answer_tokens": 8, "seeds": 2}
    models = {"tiny": model | {"arms": ["filtered", "unfiltered", "random"], "max_steps": 16}}
    answers = {"human": {"path": "people.json"}, "share": {"path": "people.json", "only_answered": True}}
    settings = {"language": "en", "baselines": {"models": models, "answers": answers}}
    Path("params.yaml").write_text(json.dumps(settings))
    stages = [
        ("train", "tiny"),
        ("evaluate", "tiny"),
        ("heuristics",),
        ("given_answers", "human"),
        ("given_answers", "share"),
        ("baselines",),
    ]
    for stage in stages:
        run_stage(*stage)

    metrics = json.loads(Path("metrics/baselines.json").read_text())
    assert [metrics[f"tiny{arm}"]["train_turns"] for arm in ("", "/random", "/unfiltered")] == [16, 16, 32]
    assert (metrics["majority"]["em"], metrics["human"]["em"], metrics["tiny/random"]["f1"]) == (50, 6.25, 0)
    assert metrics["tiny/random"]["filtering_gain_f1"] == metrics["tiny"]["f1"] >= 50
    table = Path("data/baselines/table.md").read_text()
    assert all(
        text in table for text in ("| word\\_overlap |", "only that the path works", "no answer to 15 turns")
    )
    assert (metrics["share"]["em"], metrics["share"]["turns"]) == (50, 2)
    assert "share is scored on only 2 of those turns" in table
    with Path("metrics/plots/loss-tiny.csv").open() as file:
        assert {"filtered-2 training", "random-1 validation"} <= {
            row["series"] for row in csv.DictReader(file)
        }

    shutil.rmtree("data/baselines")  # As DVC does before a rerun, which the cache then serves.
    script = f"""
import sys
from bnqa.stages.__main__ import run_stage
for stage in {stages}:
    run_stage(*stage)
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert Path("data/baselines/table.md").read_text() == table

    write_split("splits/train.jsonl", NAMES[:1])
    write_split("splits/validation.jsonl", NAMES[:1])
    run_stage("train", "tiny")
    assert len(list(empty_cache.glob("training/*/training.json"))) == 6 + 4  # The unfiltered arm is reused.
