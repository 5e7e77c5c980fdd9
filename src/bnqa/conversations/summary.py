"""What repair gained and what the filter cost, as metrics and a sweep."""

from collections.abc import Iterator
from typing import Any, get_args

import numpy as np
import pandas as pd

from bnqa.conversations.filter import Filtered
from bnqa.conversations.parts import compact
from bnqa.conversations.policies import POLICIES
from bnqa.conversations.splits import SPLITS
from bnqa.params.conversations import Filter
from bnqa.stats import mean_score
from bnqa.text.answers import AnswerType

ANSWER_TYPES = get_args(AnswerType)
_DEPTHS = {"turns_1_to_3": 3, "turns_4_to_6": 6, "turns_7_to_10": 10, "turns_from_11": np.inf}
_SWEEP = np.arange(51) / 50


def repair_outcomes(segments: pd.DataFrame) -> pd.DataFrame:
    """What the metrics and the method need of repaired segments, which is none of their text."""
    columns = ["conversation", "fixed", "form", "repaired", "origin"]
    columns += [f"{prefix}{name}" for prefix in ("first_", "") for name in ("score", "matches_evidence")]
    flagged = {f"{prefix}flagged": segments[f"{prefix}flags"].map(len) > 0 for prefix in ("first_", "")}
    return compact(segments[columns].assign(**flagged))


def repair_metrics(segments: pd.DataFrame) -> dict[str, Any]:
    """From `repair_outcomes`."""
    translated = segments[~segments["fixed"]]
    checked = segments[segments["matches_evidence"].notna()]
    summary: dict[str, Any] = {"segments": len(translated), "repaired": int(translated["repaired"].sum())}
    summary["origins"] = _counts(translated.loc[translated["repaired"], "origin"])
    for when, prefix in (("before", "first_"), ("after", "")):
        summary[when] = {
            "mean_score": round(float(translated[f"{prefix}score"].mean()), 4),
            "flagged": int(translated[f"{prefix}flagged"].sum()),
        }
        if len(checked):
            rate = mean_score(checked[f"{prefix}matches_evidence"], checked["conversation"].cat.codes)
            summary[when] |= rate.percent("evidence_match")
    return summary | {"answers_checked_against_evidence": len(checked)}


def filter_metrics(filtered: Filtered, roster: pd.DataFrame, settings: Filter) -> dict[str, Any]:
    """Totals and reasons cover all splits. Policies and mixes cover the two that `threshold` governs."""
    segments = filtered.segments
    turns = segments[filtered.is_turn]
    kept = turns[turns["kept"]]
    unused = roster[roster["rejected"] != ""]
    governed = turns[turns["split"] != "test"]
    depth = pd.cut(governed["turn"], [0, *_DEPTHS.values()], labels=list(_DEPTHS))
    lost = turns[~turns["kept"]]
    return {
        "threshold": filtered.thresholds.main,
        "test_threshold": filtered.thresholds.test,
        "policy": settings.policy,
        "conversations": _balance(len(roster) - len(unused), kept["conversation"].nunique()),
        "turns": _balance(len(turns), len(kept)),
        "segments": _balance(len(segments), int(segments["kept"].sum())),
        "never_translated": _counts(unused["rejected"]),
        "splits": {name: _split_counts(kept[kept["split"] == name]) for name in SPLITS},
        "turns_kept_percent_by_policy": {
            name: _percent((limits >= filtered.thresholds.main).mean())
            for name, limits in _governed_survival(filtered).items()
        },
        "turns_lost_by_reason": _counts(lost["reason"]),
        "turns_lost_by_failing_part": _counts(lost["cause_kind"]),
        "answer_type_percent": _shift(governed["answer_type"], governed["kept"], ANSWER_TYPES),
        "turn_depth_percent": _shift(depth, governed["kept"], tuple(_DEPTHS)),
    }


def sweep(filtered: Filtered) -> Iterator[dict[str, Any]]:
    """The percentage of training and validation turns kept at each threshold, for each policy."""
    for name, limits in _governed_survival(filtered).items():
        lost = np.searchsorted(np.sort(limits), _SWEEP)
        for threshold, count in zip(_SWEEP.tolist(), lost, strict=True):
            yield {"series": name.replace("_", " "), "x": threshold, "y": _percent(1 - count / len(limits))}


def _governed_survival(filtered: Filtered) -> dict[str, np.ndarray]:
    governed = (filtered.segments["split"] != "test").to_numpy()[filtered.is_turn]
    names = filtered.survival if filtered.segments["repaired"].any() else POLICIES
    return {name: filtered.survival[name][governed] for name in names}


def _split_counts(turns: pd.DataFrame) -> dict[str, int]:
    types = turns["answer_type"].value_counts()
    sizes = {"conversations_kept": turns["conversation"].nunique(), "turns_kept": len(turns)}
    return sizes | {name: int(types.get(name, 0)) for name in ANSWER_TYPES}


def _shift(labels: pd.Series, kept: pd.Series, names: tuple[str, ...]) -> dict[str, dict[str, float]]:
    before, after = (part.value_counts(normalize=True) for part in (labels, labels[kept]))
    return {
        name: {"before": _percent(before.get(name, 0)), "after": _percent(after.get(name, 0))}
        for name in names
    }


def _balance(total: int, kept: int) -> dict[str, float]:
    return {"in": total, "kept": kept, "rejected": total - kept, "kept_percent": _percent(kept / total)}


def _counts(labels: pd.Series) -> dict[str, int]:
    return {str(label): int(count) for label, count in labels.value_counts().sort_index().items() if count}


def _percent(share: float) -> float:
    return round(100 * float(share), 1)
