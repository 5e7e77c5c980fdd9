"""How far scorers agree with people, and people with each other. Every figure takes sampling weights."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from bnqa.formats.ratings import GOOD_RATING

Floats = NDArray[np.float64]
CORRELATIONS = ("pearson", "spearman", "kendall")


def effective_size(weights: Floats) -> float:
    """How many equally weighted items would tell as much (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def correlations(first: ArrayLike, second: ArrayLike, weights: ArrayLike) -> dict[str, Any]:
    """Pearson, Spearman and Kendall's tau-b, each with a 95% interval and a two-sided p-value."""
    x, y, w = (np.asarray(values, dtype=float) for values in (first, second, weights))
    size = effective_size(w)
    if size < 5 or not np.ptp(x) or not np.ptp(y):
        return {"count": len(x), "reason": "too few segments, or no variation"}
    pearson, spearman = _pearson(x, y, w), _pearson(_ranks(x, w), _ranks(y, w), w)
    kendall, kendall_p = _kendall(x, y, w)
    # The variances of Fisher's z are those of Fieller, Hartley and Pearson (1957).
    return {
        "count": len(x),
        **_described("pearson", pearson, 1 / (size - 3), _t_test(pearson, size)),
        **_described("spearman", spearman, 1.06 / (size - 3), _t_test(spearman, size)),
        **_described("kendall", kendall, 0.437 / (size - 4), kendall_p),
    }


def distribution(values: ArrayLike, weights: ArrayLike, top: float = 1) -> dict[str, Any]:
    """Moments, quartiles, and the percentage in each tenth of the scale. The outer tenths are open."""
    order = np.argsort(values, kind="stable")
    x, w = np.asarray(values, dtype=float)[order], np.asarray(weights, dtype=float)[order]
    middles = np.cumsum(w) - w / 2
    quantiles = np.interp(np.linspace(middles[0], middles[-1], 5), middles, x)
    figures = {
        "mean": np.average(x, weights=w),
        "std": np.sqrt(np.cov(x, aweights=w)) if len(x) > 1 else 0,
        **dict(zip(("min", "q25", "median", "q75", "max"), quantiles, strict=True)),
    }
    edges = np.arange(11) * top / 10
    shares = np.bincount(np.searchsorted(edges[1:-1], x), w, minlength=10) / w.sum()
    return {
        "count": len(x),
        **{name: round(float(value), 4) for name, value in figures.items()},
        "percent": {f"{edges[n]:g}-{edges[n + 1]:g}": round(100 * float(shares[n]), 2) for n in range(10)},
    }


def rater_agreement(ratings: pd.Series, weights: pd.Series) -> dict[str, Any]:
    """From each segment's list of ratings: Krippendorff's interval alpha, and how often two raters put
    a segment on the same side of 70."""
    shared = ratings.map(len) > 1
    lists, w = [np.array(given) for given in ratings[shared]], weights[shared].to_numpy(float)
    if len(lists) < 2 or not np.ptp(np.concatenate(lists)):
        return {"count": len(lists), "reason": "too few segments were rated twice, or no variation"}
    counts = np.array([len(given) for given in lists])
    within = np.average([given.var(ddof=1) for given in lists], weights=w * counts)
    overall = np.cov(np.concatenate(lists), aweights=np.repeat(w, counts))
    good = np.array([(given > GOOD_RATING).sum() for given in lists])
    split = 2 * good * (counts - good) / (counts * (counts - 1))
    return {
        "count": len(lists),
        "alpha": round(float(1 - within / overall), 4),
        "same_verdict": round(100 * float(1 - np.average(split, weights=w)), 2),
    }


def _pearson(x: Floats, y: Floats, weights: Floats) -> float:
    covariance = np.cov(x, y, aweights=weights)
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


def _ranks(values: Floats, weights: Floats) -> Floats:
    """The rank that each value would have among all segments. Ties share the middle one."""
    places = np.unique(values, return_inverse=True)[1]
    mass = np.bincount(places, weights)
    return (np.cumsum(mass) - mass / 2)[places]


def _kendall(x: Floats, y: Floats, weights: Floats) -> tuple[float, float]:
    if not np.ptp(weights):
        tau, p = stats.kendalltau(x, y)
        return float(tau), float(p)
    tau = stats.weightedtau(x, y, np.arange(len(x)), weights.tolist().__getitem__, additive=False).statistic
    size = effective_size(weights)
    error = np.sqrt((4 * size + 10) / (9 * size * (size - 1)))
    return float(tau), float(2 * stats.norm.sf(abs(tau) / error))


def _t_test(correlation: float, size: float) -> float:
    t = abs(correlation) * np.sqrt((size - 2) / max(1 - correlation**2, 1e-300))
    return float(2 * stats.t.sf(t, size - 2))


def _described(name: str, value: float, variance: float, p: float) -> dict[str, float]:
    z, margin = np.arctanh(np.clip(value, -1 + 1e-12, 1 - 1e-12)), 1.96 * np.sqrt(variance)
    return {
        name: round(value, 4),
        f"{name}_low": round(float(np.tanh(z - margin)), 4),
        f"{name}_high": round(float(np.tanh(z + margin)), 4),
        f"{name}_p": float(f"{p:.3g}"),
    }
