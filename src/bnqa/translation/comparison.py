"""Comparing translation systems on test sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from bnqa.errors import BnqaError
from bnqa.params.comparison import Scoring
from bnqa.progress import note
from bnqa.text.normalize import tidy
from bnqa.translation.metrics import METRICS, Measured, Texts, bleu, measure
from bnqa.translation.significance import compare_pairs, resample, with_interval

Record = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    """The results on one test set."""

    report: Record  # What the JSON file holds.
    segments: list[Record]  # Each system's translation of each segment, with its scores.


def compare(
    test_sets: Mapping[str, Texts], settings: Scoring, language: str, seed: int
) -> dict[str, Comparison]:
    """Score the same systems on each test set, and test every pair. The texts come as they were written."""
    normalized = {name: _normalized(name, texts, language) for name, texts in test_sets.items()}
    # All test sets go through a metric together, so that its model loads once.
    joined = _joined([texts for texts, _ in normalized.values()])
    _check_resamples(len(joined.translations), settings)
    measured = {metric: measure(metric, joined, settings) for metric in dict.fromkeys(settings.metrics)}

    comparisons, start = {}, 0
    for name, (texts, lines) in normalized.items():
        own = {str(metric): each.part(slice(start, start + len(lines))) for metric, each in measured.items()}
        start += len(lines)
        report = {
            "language": language,
            "segments": len(lines),
            "blank_lines": len(test_sets[name].sources) - len(lines),
            "signatures": {metric: each.signature for metric, each in own.items()},
            "significance": {
                **settings.model_dump(include={"test", "alpha", "resamples"}),
                "correction": "holm",
                "seed": seed,
            },
            **_scores_and_pairs(texts, test_sets[name], own, settings, seed),
            "differences": _largest_differences(texts, lines, own, settings.examples),
        }
        comparisons[name] = Comparison(report, _segments(texts, lines, own))
    return comparisons


def summary(comparisons: Mapping[str, Comparison]) -> Record:
    """The figures worth tracking from run to run. A win is a system beaten significantly."""
    figures: Record = {}
    for name, comparison in comparisons.items():
        report = comparison.report
        systems = {
            system: {key: round(value, 2) for key, value in scores.items()}
            for system, scores in report["systems"].items()
        }
        for system, scores in systems.items():
            won = [pair["metric"] for pair in report["pairs"] if pair["better"] == system]
            scores |= {f"{metric}_wins": won.count(metric) for metric in report["signatures"]}
        figures[name] = {"segments": report["segments"], "systems": systems}
    return figures


def _normalized(name: str, texts: Texts, language: str) -> tuple[Texts, list[int]]:
    """The texts in normal form without the lines that are blank on every side, and their line numbers."""
    sides = [("the reference", texts.references), *texts.translations.items()]
    for side, lines in sides:
        if len(lines) != len(texts.sources):
            raise BnqaError(f"{name}: the source has {len(texts.sources)} lines and {side} has {len(lines)}.")
    columns = [[tidy(line, "en") for line in texts.sources]]
    columns += [[tidy(line, language) for line in lines] for _, lines in sides]
    if not any(columns[1]):
        raise BnqaError(f"{name}: every reference is empty. Give the human translations as the reference.")
    rows = {number: row for number, row in enumerate(zip(*columns, strict=True), 1) if any(row)}
    sources, references, *translations = zip(*rows.values(), strict=True)
    if "" in references:
        first = list(rows)[references.index("")]
        note(
            f"{name}: {references.count('')} references are empty, from line {first}. Are the files aligned?"
        )
    return Texts(sources, references, dict(zip(texts.translations, translations, strict=True))), list(rows)


def _joined(sets: Sequence[Texts]) -> Texts:
    return Texts(
        [line for texts in sets for line in texts.sources],
        [line for texts in sets for line in texts.references],
        {
            name: [line for texts in sets for line in texts.translations[name]]
            for name in sets[0].translations
        },
    )


def _check_resamples(systems: int, settings: Scoring) -> None:
    pairs = comb(systems, 2)
    if settings.test == "bootstrap" and 2 * pairs / (settings.resamples + 1) >= settings.alpha:
        note(
            f"With {pairs} pairs and {settings.resamples} resamples, no corrected p-value can be under "
            f"{settings.alpha}. Raise resamples to {round(10 * pairs / settings.alpha)}."
        )


def _scores_and_pairs(
    texts: Texts, as_given: Texts, measured: Mapping[str, Measured], settings: Scoring, seed: int
) -> Record:
    systems: dict[str, Record] = {system: {} for system in texts.translations}
    pairs = []
    for metric, each in measured.items():
        resampled = resample(each, settings.resamples, seed)
        for scores, score, draws in zip(systems.values(), each.scores(), resampled, strict=True):
            scores |= with_interval(metric, score, draws)
        pairs += [{"metric": metric} | row for row in compare_pairs(list(systems), each, resampled, settings)]
    for system, score in zip(systems, bleu(as_given).scores(), strict=True):
        # A learned metric can give a fair score to an empty line or an untranslated one, so count them.
        rows = list(zip(texts.sources, texts.references, texts.translations[system], strict=True))
        systems[system] |= {
            "bleu_as_given": round(score, 4),
            "empty": sum(not translation for *_, translation in rows),
            "copied": sum(
                "" != translation == source != reference for source, reference, translation in rows
            ),
        }
    return {"systems": systems, "pairs": pairs}


def _largest_differences(
    texts: Texts, lines: Sequence[int], measured: Mapping[str, Measured], count: int
) -> list[Record]:
    metric = max(measured, key=list(METRICS).index)
    scores = dict(zip(texts.translations, measured[metric].segment_scores, strict=True))
    rows = []
    for first, second in combinations(texts.translations, 2):
        gaps = np.abs(scores[first] - scores[second])
        rows += [
            {
                "metric": metric,
                "first": first,
                "second": second,
                "line": lines[place],
                "first_score": round(float(scores[first][place]), 4),
                "second_score": round(float(scores[second][place]), 4),
                "source": texts.sources[place],
                "reference": texts.references[place],
                "first_translation": texts.translations[first][place],
                "second_translation": texts.translations[second][place],
            }
            for place in np.argsort(-gaps, kind="stable")[:count]
            if gaps[place]
        ]
    return rows


def _segments(texts: Texts, lines: Sequence[int], measured: Mapping[str, Measured]) -> list[Record]:
    scores = {metric: each.segment_scores.round(4).tolist() for metric, each in measured.items()}
    return [
        {
            "line": line,
            "system": system,
            **{metric: values[number][place] for metric, values in scores.items()},
            "source": texts.sources[place],
            "reference": texts.references[place],
            "translation": translations[place],
        }
        for place, line in enumerate(lines)
        for number, (system, translations) in enumerate(texts.translations.items())
    ]
