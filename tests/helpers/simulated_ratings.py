"""Corpora whose true threshold is known, and samples of them rated by chance."""

import numpy as np
import pandas as pd
from scipy.special import expit

from bnqa.translation.calibration.sample import strata, stratified
from bnqa.translation.calibration.threshold import fit_threshold

SIZE = 20_000

# How the scores lie, the chance that a segment with a given score is good, and the target.
SHAPES = {
    "even": (lambda random: random.uniform(0, 1, SIZE), lambda score: expit(10 * (score - 0.5)), 0.8),
    "crowded at the top": (
        lambda random: random.beta(12, 2, SIZE),
        lambda score: expit(12 * (score - 0.74)),
        0.85,
    ),
    "two humps": (
        lambda random: np.where(random.random(SIZE) < 0.2, random.beta(2, 5, SIZE), random.beta(9, 2, SIZE)),
        lambda score: 0.97 * expit(9 * (score - 0.5)),
        0.9,
    ),
    "weak, with ties": (
        lambda random: random.beta(5, 2, SIZE).round(1),
        lambda score: 0.45 + 0.5 * score,
        0.85,
    ),
}


def corpus(shape):
    """A segment that the second scorer rates far lower is worse, so a sample without weights misleads."""
    scores, chance, _ = SHAPES[shape]
    random = np.random.default_rng(0)
    score, doubt = scores(random), random.normal(0, 1, SIZE)
    flagged = random.random(SIZE) < 0.03
    table = pd.DataFrame({"source": range(SIZE), "score": score, "flagged": flagged, "repaired": False})
    table["chance"] = np.where(flagged, 0.1, chance(score) * np.where(doubt > 2, 0.5, 1))
    table["flags"] = [["loop"] * int(flag) for flag in flagged]
    table["stratum"] = strata(table, table["score"] - 0.7 * score.std() * doubt)
    return table.drop(columns="flags")


def true_threshold(table, target):
    levels = table[~table["flagged"]].groupby("score")["chance"].agg(["sum", "count"])[::-1].cumsum()
    return levels.index[levels["sum"] / levels["count"] >= target].min()


def coverage(shape, size, weighted, trials):
    """The share of intervals that hold the truth, their median width, and how many trials gave one."""
    table, target = corpus(shape), SHAPES[shape][2]
    truth, random, intervals = true_threshold(table, target), np.random.default_rng(size), []
    for seed in range(trials):
        rated = (
            stratified(table, size, seed)
            if weighted
            else table.sample(size, random_state=seed).assign(weight=1)
        )
        rated["rating"] = np.where(random.random(size) < rated["chance"], 90, 40)
        fit = fit_threshold(rated, target, seed)
        if fit["threshold"] is not None:
            intervals.append((fit["threshold_low"], fit["threshold_high"]))
    low, high = np.array(intervals).T
    return np.mean((low <= truth) & (truth <= high)), np.median(high - low), len(intervals)
