"""Intervals for systems' scores, and paired tests of their differences."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from bnqa.params.comparison import Scoring
from bnqa.progress import progress
from bnqa.stats import holm, paired_difference
from bnqa.translation.metrics import Floats, Measured

_TIE = 1e-9


def resample(measured: Measured, resamples: int, seed: int) -> Floats:
    """Scores by system and resample. Every system gets the same draws: sacreBLEU's, for this seed."""
    random = np.random.default_rng(seed)
    size = measured.segment_scores.shape[1]
    draws = (np.bincount(random.choice(size, size), minlength=size) for _ in range(resamples))
    scores = [measured.scores(counts.astype(float)) for counts in progress(draws, "Resampling", resamples)]
    return np.array(scores).T


def with_interval(name: str, value: float, resampled: Floats) -> dict[str, float]:
    """A figure and its 95% percentile interval, under the keys that reports use."""
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return {name: round(value, 4), f"{name}_low": round(low, 4), f"{name}_high": round(high, 4)}


def compare_pairs(
    systems: Sequence[str], measured: Measured, resampled: Floats, settings: Scoring
) -> list[dict[str, Any]]:
    """Both tests for each pair of systems, and the better one by the chosen test, if there is one."""
    scores, by_segment = measured.scores(), measured.segment_scores
    pairs = list(combinations(range(len(systems)), 2))
    gaps = [scores[first] - scores[second] for first, second in pairs]
    redrawn = [resampled[first] - resampled[second] for first, second in pairs]
    t_tests = [paired_difference(by_segment[first], by_segment[second]) for first, second in pairs]
    p_values = {
        "bootstrap": [_bootstrap_p(*each, by_segment.shape[1]) for each in zip(gaps, redrawn, strict=True)],
        "t_test": [test.p for test in t_tests],
    }
    # sacreBLEU's p-value is in effect one-sided, towards whichever system leads, so a pair counts twice.
    corrected = {
        "bootstrap": holm([2 * p for p in p_values["bootstrap"]]),
        "t_test": holm(p_values["t_test"]),
    }
    # The t-test is of mean segment scores, which for BLEU and chrF++ need not rank as corpus scores do.
    chosen, leads = (
        ("bootstrap", gaps) if settings.test == "bootstrap" else ("t_test", [t.value for t in t_tests])
    )

    rows = []
    for place, (first, second) in enumerate(pairs):
        row: dict[str, Any] = {"first": systems[first], "second": systems[second]}
        row |= with_interval("difference", gaps[place], redrawn[place])
        for test in p_values:
            row[f"{test}_p"] = float(f"{p_values[test][place]:.4g}")
            row[f"{test}_p_corrected"] = float(f"{corrected[test][place]:.4g}")
        leader = systems[first if leads[place] > 0 else second]
        rows.append(row | {"better": leader if corrected[chosen][place] < settings.alpha else None})
    return rows


def _bootstrap_p(gap: float, redrawn: Floats, segments: int) -> float:
    """sacreBLEU's p-value, except where no draw can differ: it calls a system better than its own copy."""
    if abs(gap) < _TIE:
        return 1.0
    sizes = np.abs(redrawn)
    p = (np.count_nonzero(sizes - sizes.mean() > abs(gap)) + 1) / (len(sizes) + 1)
    return max(p, 2.0 ** (1 - segments)) if np.ptp(redrawn) < _TIE else p  # Then only the sign is evidence.
