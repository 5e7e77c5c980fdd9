import json
import subprocess
import sys
from pathlib import Path

import pytest

from bnqa.errors import BnqaError
from bnqa.validation import judge
from bnqa.validation.gate import Gate, validate

SCORED = [{"id": f"s{number}", "score": number / 100} for number in range(30)]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def conversation(name, story, split):
    turns = {"questions": [{"question": "কে?"}], "answers": [{"answer": "সে"}]}
    return {"id": name, "story": story, "split": split, **turns}


def test_checks_across_rows_see_every_part():
    gate = Gate("splits", "splits")
    gate.add([conversation("a", "এক", "train"), conversation("b", "দুই", "train")])
    gate.add([])
    gate.add([conversation("c", "তিন", "test"), conversation("a", "চার", "test")])
    gate.add([conversation("d", " দুই", "test")])
    with pytest.raises(BnqaError) as caught:
        gate.check()
    assert str(caught.value).split("\n")[1:-1] == [
        "  - No id is repeated. Not so in rows 1 (a), 4 (a).",
        "  - No story is in two splits. Not so in rows 2 (b), 5 (d).",
    ]


def test_many_failing_rows_are_counted():
    with pytest.raises(BnqaError, match=r"rows 1 \(s0\), .* 20 \(s19\) and 10 more\."):
        validate("scores", [row | {"score": 2} for row in SCORED], "scores")


def own_suite(*expectations):
    Path("expectations").mkdir(exist_ok=True)
    Path("expectations/scores.json").write_text(json.dumps({"expectations": expectations}))


def test_a_faulty_suite_is_named_and_the_next_is_judged():
    own_suite({"type": "expect_the_unexpected", "kwargs": {}})
    with pytest.raises(BnqaError, match=r"scores\.json: not a valid suite"):
        validate("scores", SCORED, "scores")
    own_suite({"type": "expect_column_to_exist", "kwargs": {"column": "score"}})
    assert validate("scores", SCORED, "scores") == 1


@pytest.mark.slow
def test_an_expectation_that_needs_statistics_and_charts_gets_them():
    def divergence(weights):
        partition = {"bins": [0, 0.15, 0.3], "weights": weights}
        kwargs = {"column": "score", "partition_object": partition, "threshold": 0.1}
        return {"type": "expect_column_kl_divergence_to_be_less_than", "kwargs": kwargs}

    own_suite(divergence([0.5, 0.5]))
    assert validate("scores", SCORED, "scores") == 1
    own_suite(divergence([0.99, 0.01]))
    with pytest.raises(BnqaError, match="kl_divergence"):
        validate("scores", SCORED, "scores")
    assert any("vega" in page.read_text() for page in Path("reports").rglob("*.html"))


@pytest.mark.slow
def test_a_judge_that_dies_passes_nothing_and_is_replaced(monkeypatch):
    judge.start().kill()
    judge.start().wait()
    with monkeypatch.context() as patch:
        patch.setattr(judge.start(), "poll", lambda: None)  # As if it had died while judging.
        with pytest.raises(BnqaError, match="stopped before it had judged"):
            validate("scores", SCORED, "scores")
    assert validate("scores", SCORED, "scores") == 5


@pytest.mark.slow
def test_the_judge_ends_with_a_killed_caller():
    code = "import os; from bnqa.validation import judge; judge.start(); os.kill(os.getpid(), 9)"
    # The judge shares the caller's standard error, so that ends only when both have.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (-9, b"")
