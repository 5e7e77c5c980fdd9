"""Scores by gold position, with intervals, and whether the differences between positions are real."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from bnqa.long_context.grid import CLOSED_BOOK, GOLD_ONLY
from bnqa.long_context.prompts import without_label
from bnqa.params.reading import Metric
from bnqa.stats import holm, mean_score, paired_difference
from bnqa.text import languages
from bnqa.text.answers import exact_match, f1, holds_answer, inflected_match
from bnqa.text.words import script_share

Metrics = dict[str, Any]

METRICS: dict[Metric, Callable[[str, str, str], float]] = {
    "em": exact_match,
    "f1": f1,
    "inflected": inflected_match,
    "contains": holds_answer,
}
ODDITIES = ["empty", "filtered", "cut_off", "english"]
CONTROLS = {"closed_book": CLOSED_BOOK, "gold_only": GOLD_ONLY}

_COMPARISONS = (("first", "middle"), ("last", "middle"), ("first", "last"))
_SIGNIFICANCE = 0.05


def scored(answers: pd.DataFrame) -> pd.DataFrame:
    """The answers, with a column for each metric and for each way in which a reply can be odd."""
    trials = zip(answers["reply"], answers["answers"].map(tuple), answers["language"], strict=True)
    judged = pd.DataFrame([_judge(*trial) for trial in trials], index=answers.index)
    filtered = answers["finish"] == "filtered"
    judged["empty"] &= ~filtered
    return answers.join(judged).assign(filtered=filtered, cut_off=answers["finish"] == "length")


def position_metrics(scores: pd.DataFrame, metric: Metric) -> Metrics:
    """Every cell and test, for all questions and for the hard ones. No reply leaves a denominator."""
    hard = scores[scores["hard"]]
    return {
        "signature": scores["signature"].iloc[0],
        "metric": metric,
        "replies": {"total": len(scores), **_oddities(scores)},
        **_subset(scores, metric),
        "unasked": int(scores["unasked"].iloc[0]),
        **({"hard": _subset(hard, metric)} if len(hard) else {}),
    }


def position_effect(scores: pd.DataFrame, metric: Metric) -> Metrics:
    """Holm-corrected paired tests of the first, middle and last position, and the shape they show.

    Over several context sizes, a question's score at each of the three is its mean over the sizes.
    """
    places = pd.concat([_three_places(rows, metric) for _, rows in scores.groupby("documents")])
    tests = {}
    for one, other in _COMPARISONS:
        if one in places and other in places:
            pairs = places[[one, other]].dropna().groupby(["item", "passage_id"]).mean()
            passages = pairs.index.get_level_values("passage_id")
            if passages.nunique() > 1:
                tests[one, other] = paired_difference(pairs[one], pairs[other], passages)
    if not tests:
        return {"shape": "untested"}
    corrected = dict(zip(tests, holm([test.p for test in tests.values()]), strict=True))
    wins = {
        pair if tests[pair].value > 0 else pair[::-1] for pair in tests if corrected[pair] < _SIGNIFICANCE
    }
    return {
        "shape": _shape(wins),
        "p": _rounded(min(corrected.values())),
        **{
            "_minus_".join(pair): {**test.percent("difference"), "p": _rounded(corrected[pair])}
            for pair, test in tests.items()
        },
    }


@lru_cache(maxsize=1 << 16)
def _judge(reply: str, references: tuple[str, ...], language: str) -> Mapping[str, float | bool]:
    answer = without_label(reply)
    # A reply in Latin letters is at fault only if no reference is written in them.
    own_script = languages.language(language).script != "Latin"
    expects_own = own_script and all(script_share(reference, "en") <= 0.5 for reference in references)
    return {
        **{
            name: float(max(score(answer, one, language) for one in references))
            for name, score in METRICS.items()
        },
        "empty": not answer.strip(),
        "english": expects_own and script_share(answer, "en") > 0.5,
    }


def _subset(scores: pd.DataFrame, metric: Metric) -> Metrics:
    questions = scores["item"].nunique()
    result: Metrics = {"questions": questions, "passages": scores["passage_id"].nunique()}
    for name, cell in CONTROLS.items():
        if len(rows := scores[scores["documents"] == cell.documents]):
            result[name] = _cell(rows)
    in_grid = scores[scores["documents"] > GOLD_ONLY.documents]
    for size, rows in in_grid.groupby("documents"):
        result[f"documents_{size}"] = {
            **{f"position_{position}": _cell(cell) for position, cell in rows.groupby("position")},
            "too_few_documents": questions - rows["item"].nunique(),
            "effect": position_effect(rows, metric),
        }
    return result | ({"effect": position_effect(in_grid, metric)} if len(in_grid) else {})


def _cell(rows: pd.DataFrame) -> Metrics:
    passages = pd.factorize(rows["passage_id"])[0]
    cell: Metrics = {}
    for name in METRICS:
        cell |= mean_score(rows[name], passages).percent(name)
    return {**cell, "count": len(rows), **_oddities(rows)}


def _oddities(rows: pd.DataFrame) -> dict[str, int]:
    return {name: int(rows[name].sum()) for name in ODDITIES}


def _three_places(rows: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """One context size's scores, with a row for each question and the columns first, middle and last."""
    table = rows.pivot(index=["item", "passage_id"], columns="position", values=metric)
    first, *later = table.columns
    places = {"first": first, **({"last": later.pop()} if later else {})}
    if later:
        centre = (rows["documents"].iloc[0] + 1) / 2
        places["middle"] = min(later, key=lambda position: abs(position - centre))
    return pd.DataFrame({name: table[position] for name, position in places.items()})


def _shape(wins: set[tuple[str, str]]) -> str:
    """Name the curve, given each (better, worse) pair of places that differ."""
    if wins >= {("first", "middle"), ("last", "middle")}:
        return "lost_in_the_middle"
    if wins >= {("middle", "first"), ("middle", "last")}:
        return "best_in_the_middle"
    falls = wins & {("first", "middle"), ("first", "last"), ("middle", "last")}
    if wins == falls:
        return "primacy" if wins else "flat"
    return "mixed" if falls else "recency"


def _rounded(p: float) -> float:
    return float(f"{p:.3g}")
