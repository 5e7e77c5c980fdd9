from itertools import takewhile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.conversations.filter import Thresholds, apply_filter, rejects, resolve_thresholds
from bnqa.conversations.summary import sweep
from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.params.conversations import Filter
from bnqa.params.load import checked

FLAGGED = None
SCORE = st.sampled_from([0.9, 0.9, 0.9, 0.9, 0.6, 0.6, 0.2, FLAGGED])
# A story's scores, then for each turn those of its question, answer and further references.
CONVERSATION = st.tuples(
    st.lists(SCORE, min_size=1, max_size=2),
    st.lists(st.lists(SCORE, min_size=2, max_size=3), min_size=1, max_size=4),
)


def tables(conversations, split="train"):
    rows = []
    for name, (story, turns) in enumerate(conversations):
        rows += [(str(name), "story", 0, position, score) for position, score in enumerate(story)]
        for turn, (question, *answers) in enumerate(turns, 1):
            rows.append((str(name), "question", turn, 0, question))
            rows += [(str(name), "answer", turn, position, score) for position, score in enumerate(answers)]
    table = pd.DataFrame(
        {
            "id": f"{name}/{kind}{turn}.{position}",
            "conversation": name,
            "kind": kind,
            "turn": turn,
            "position": position,
        }
        | {
            "score": score or 0.99,
            "flags": [] if score else ["loop"],
            "translation": "t",
            "matches_evidence": True,
        }
        for name, kind, turn, position, score in rows
    )
    table = table.assign(source="s", fixed=False, repaired=False).join(table.add_prefix("first_"))
    return table, pd.DataFrame({"id": table["conversation"].unique(), "split": split, "rejected": ""})


def plainly_kept(conversations, policy, threshold):
    def passes(scores):
        return all(score is not FLAGGED and score >= threshold for score in scores)

    for name, (story, turns) in enumerate(conversations):
        good = list(takewhile(lambda turn: passes(turn[:2]), turns))
        if passes(story) and good and (policy == "prefix" or good == turns):
            yield from (f"{name}/story0.{position}" for position in range(len(story)))
            for turn, (_, *answers) in enumerate(good, 1):
                yield f"{name}/question{turn}.0"
                yield from (
                    f"{name}/answer{turn}.{place}" for place, score in enumerate(answers) if passes([score])
                )


@settings(max_examples=60)
@given(
    st.lists(CONVERSATION, min_size=1, max_size=4),
    st.sampled_from(["prefix", "conversation"]),
    st.sampled_from([0, 0.6, 0.8]),
)
def test_columns_agree_with_the_plain_rule(conversations, policy, threshold):
    segments, roster = tables(conversations)
    filtered = apply_filter(segments, roster, Filter(policy=policy), Thresholds(threshold, 1))
    kept = filtered.segments.query("kept")
    assert kept["id"].tolist() == list(plainly_kept(conversations, policy, threshold))

    dropped = rejects(filtered)
    assert sorted([*kept["id"], *dropped["id"]]) == sorted(segments["id"])
    assert set(dropped["reason"]) <= {"loop", "low_score"} and set(dropped["cause"]) <= set(dropped["id"])
    (point,) = (each for each in sweep(filtered) if (each["series"], each["x"]) == (policy, threshold))
    assert point["y"] == pytest.approx(100 * filtered.segments["kept"][filtered.is_turn].mean(), abs=0.06)


def test_a_lost_turn_names_the_first_failure():
    segments, roster = tables([([0.9], [[0.9, 0.9], [FLAGGED, 0.9], [0.9, 0.1]])])
    dropped = rejects(apply_filter(segments, roster, Filter(), Thresholds(0.5, 0.5)))
    assert dropped[["reason", "cause"]].to_numpy().tolist() == [["loop", "0/question2.0"]] * 4


def test_the_test_split_follows_only_its_own_settings():
    segments, roster = tables([([0.6], [[0.9, 0.9], [0.2, 0.9]])], "test")
    filtered = apply_filter(segments, roster, Filter(policy="conversation"), Thresholds(0.95, 0.5))
    assert filtered.segments["kept"].tolist() == [True, True, True, False, False]


def test_a_mismatch_with_the_evidence_fails_only_on_request():
    segments, roster = tables([([0.9], [[0.9, 0.9]])])
    segments["matches_evidence"] = pd.array([None, None, False], dtype="boolean")
    for required, reason in ((False, ""), (True, "evidence_mismatch")):
        filtered = apply_filter(
            segments, roster, Filter(require_evidence_match=required), Thresholds(0.5, 0.5)
        )
        assert set(filtered.segments["reason"]) == {reason}


@pytest.mark.parametrize(("setting", "kept"), [("", True), ("test_", False)])
def test_the_test_split_has_its_own_rule_for_evidence(setting, kept):
    segments, roster = tables([([0.9], [[0.9, 0.9]])], "test")
    settings = Filter(**{f"{setting}require_evidence_match": True})
    filtered = apply_filter(segments.assign(matches_evidence=False), roster, settings, Thresholds(0.5, 0.5))
    assert set(filtered.segments["kept"]) == {kept}


def test_thresholds_by_name(tmp_path):
    path = tmp_path / "calibration.json"
    assert resolve_thresholds(Filter(), 0.7, path) == Thresholds(0.7, 0.7)
    write_json(path, {"threshold": None, "reason": "only 3 ratings"})
    with pytest.raises(BnqaError, match="only 3 ratings"):
        resolve_thresholds(Filter(threshold="calibrated"), 0.7, path)


@pytest.mark.parametrize("value", [67, -0.1, "high", True])
def test_a_bad_threshold_is_named(value):
    with pytest.raises(BnqaError, match="`threshold` is"):
        checked(Filter, {"threshold": value}, "params.yaml")
