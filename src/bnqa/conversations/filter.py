"""Applying the thresholds to stored scores. No model is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bnqa.conversations.parts import compact, joined
from bnqa.conversations.policies import POLICIES, Dependencies, Floats, faults, margins
from bnqa.conversations.splits import SPLITS
from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.params.conversations import Filter
from bnqa.translation.calibration.verdict import verdict

# What the metrics and the card count.
_COUNTED = [
    *("conversation", "split", "kind", "turn", "form", "refusal", "origin", "answer_type", "repaired"),
    *("matches_evidence", "score", "kept", "reason", "cause_kind"),
]
_REJECTS = [
    "id",
    "conversation",
    "split",
    "kind",
    "turn",
    "source",
    "translation",
    "score",
    "reason",
    "cause",
]


@dataclass(frozen=True)
class Thresholds:
    main: float
    test: float
    calibration: str = ""  # What `main` was fitted on, and how surely.


@dataclass(frozen=True)
class Filtered:
    # With `split`, `kept`, and for the others `reason` and the segment that is its `cause`.
    segments: pd.DataFrame
    is_turn: NDArray[np.bool_]
    # By policy, with and without repair: the highest threshold that keeps each turn.
    survival: dict[str, Floats]
    thresholds: Thresholds


def resolve_thresholds(settings: Filter, default: float, calibration: Path) -> Thresholds:
    test = default if settings.test_threshold == "default" else settings.test_threshold
    if settings.threshold != "calibrated":
        return Thresholds(default if settings.threshold == "default" else settings.threshold, test)
    fitted = read_json(calibration)
    if fitted.get("threshold") is None:
        reason = str(fitted.get("reason", "it has no threshold")).rstrip(".")
        raise BnqaError(
            f"`filter.threshold` is `calibrated`, but {calibration} says: {reason}. "
            "Add ratings, or set `filter.threshold` to a number or to `default`."
        )
    return Thresholds(fitted["threshold"], test, verdict(fitted))


def apply_filter(
    segments: pd.DataFrame, roster: pd.DataFrame, settings: Filter, thresholds: Thresholds
) -> Filtered:
    split = segments["conversation"].map(roster.set_index("id")["split"])
    in_test = (split == "test").to_numpy()
    threshold = np.where(in_test, thresholds.test, thresholds.main)
    must_match = np.where(in_test, settings.test_require_evidence_match, settings.require_evidence_match)
    ties = Dependencies(segments)

    fault = faults(segments, must_match)
    margin = margins(segments["score"], fault, segments["fixed"])
    survival = {policy: ties.survival(margin, policy) for policy in POLICIES}
    kept = np.where(in_test, survival[settings.test_policy], survival[settings.policy]) >= threshold

    fails = margin < threshold
    cause = np.where(fails & ties.is_extra, np.arange(len(segments)), ties.first_failure(fails))
    table = segments.assign(
        split=split,
        kept=kept,
        fails=fails,
        reason=np.where(kept, "", fault.replace("", "low_score").to_numpy()[cause]),
        cause=np.where(kept, "", segments["id"].to_numpy()[cause]),
        cause_kind=np.where(kept, "", segments["kind"].to_numpy()[cause]),
    )

    first_fault = faults(segments, must_match, "first_")
    first_margin = margins(segments["first_score"], first_fault, segments["fixed"])
    by_turn = {str(policy): limits[ties.is_turn] for policy, limits in survival.items()}
    for policy in POLICIES:
        by_turn[f"{policy}_without_repair"] = ties.survival(first_margin, policy)[ties.is_turn]
    return Filtered(table, ties.is_turn, by_turn, thresholds)


def without_text(part: Filtered) -> Filtered:
    return replace(part, segments=compact(part.segments[_COUNTED]))


def whole(parts: Sequence[Filtered]) -> Filtered:
    """Parts that are `without_text`, as one."""
    return Filtered(
        joined([part.segments for part in parts]),
        np.concatenate([part.is_turn for part in parts]),
        {name: np.concatenate([part.survival[name] for part in parts]) for name in parts[0].survival},
        parts[0].thresholds,
    )


def refuse_empty_splits(filtered: Filtered) -> None:
    turns = filtered.segments[filtered.is_turn]
    for name in SPLITS:
        split = turns[turns["split"] == name]
        if not split["kept"].any():
            key, value = (
                ("test_threshold", filtered.thresholds.test)
                if name == "test"
                else ("threshold", filtered.thresholds.main)
            )
            reason = split["reason"].mode()[0]
            raise BnqaError(
                f"Nothing of the {name} split's {split['conversation'].nunique()} conversations is kept at "
                f"`filter.{key}` {value:g}, mostly for {reason}. "
                + ("Lower it, add" if reason == "low_score" else "That fails at any threshold. Add")
                + " conversations, or give `repair.systems` another translator."
            )


def never_translated(roster: pd.DataFrame) -> pd.DataFrame:
    """A row of rejects for each conversation that did not get as far as segments."""
    unused = roster[roster["rejected"] != ""]
    return unused.assign(
        conversation=unused["id"], kind="conversation", turn=0, source="", translation="", score=np.nan
    ).assign(reason=unused["rejected"], cause=unused["id"])[_REJECTS]


def rejects(filtered: Filtered) -> pd.DataFrame:
    return filtered.segments.loc[~filtered.segments["kept"], _REJECTS]
