"""What docs/api.md does not show. Its examples run in pipeline/test_workflows.py."""

import numpy as np
import pandas as pd
import pytest
from helpers.conversations import recorded

import bnqa
from bnqa import api


def test_the_package_offers_the_whole_api():
    assert bnqa.__all__ == api.__all__
    assert all(getattr(bnqa, name) is getattr(api, name) for name in api.__all__)


def test_a_series_or_a_generator_gives_a_list():
    texts = ["উত্\u200dসব", ""]
    assert bnqa.normalize(pd.Series(texts)) == bnqa.normalize(iter(texts)) == ["উৎসব", ""]


def test_a_system_may_name_its_file_by_a_path(tmp_path):
    recorded(tmp_path / "mine.parquet", {"A feast.": "উত্\u200dসব।"})
    assert bnqa.translate("A feast.", {"name": "recorded", "model": tmp_path / "mine.parquet"}) == "উৎসব।"


@pytest.mark.parametrize("given", [b"text", {"a", "b"}, pd.DataFrame({"a": ["b"]}), ["a", None], 3])
def test_what_would_be_misread_as_texts_is_refused(given):
    with pytest.raises(TypeError, match="must be a str or a list"):
        bnqa.normalize(given)


def test_a_threshold_may_come_from_numpy():
    assert bnqa.estimate_quality([], [], threshold=np.float32(0.5)) == []


GOLD = {
    "id": "a",
    "story": "গল্প।",
    "questions": [{"turn_id": 1, "question": "কী?"}],
    "answers": [{"turn_id": 1, "answer": "গল্প"}],
}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bnqa.translate("Hi", "t5-smal"), "Use one of"),
        (lambda: bnqa.estimate_quality(["a", "b"], ["a"]), "Give one for each"),
        (lambda: bnqa.estimate_quality("a", "b", threshold=80), "such as 0.8"),
        (lambda: bnqa.score_answers([GOLD], [{"id": "b", "turn_id": 1, "answer": ""}]), "^`predictions`: "),
        (lambda: bnqa.load_split("train"), "dvc pull"),
        (lambda: bnqa.load_split("train", rev="v1"), "not a git repository"),
        (lambda: bnqa.load_benchmark("absent"), "absent cannot be opened"),
    ],
)
def test_a_mistake_is_named(call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(bnqa.BnqaError, match=message):
        call()
