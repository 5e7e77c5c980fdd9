"""Intervals and paired tests, for items that come in clusters such as questions on one passage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtr, stdtrit


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float
    count: int

    def percent(self, name: str) -> dict[str, float]:
        """The keys under which metrics files hold this, from 0 to 100."""
        shares = {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}
        return {key: round(100 * share, 2) for key, share in shares.items()}


@dataclass(frozen=True)
class Difference(Estimate):
    """A mean paired difference, with the two-sided p-value of its being zero."""

    p: float


def mean_score(scores: ArrayLike, clusters: ArrayLike | None = None) -> Estimate:
    """The mean of scores from 0 to 1, with Korn and Graubard's interval.

    That is the exact binomial interval at the sample size which the clustered error implies, so it
    stays inside 0 to 1, and does not shrink to a point when every answer is right.
    """
    values = np.asarray(scores, dtype=float)
    mean = float(values.mean())
    error, groups = _clustered_error(values, clusters)
    if groups < 2:
        return Estimate(mean, 0.0, 1.0, len(values))
    if error < 1e-12:
        size = float(groups)
    else:
        few_clusters = (stdtrit(len(values) - 1, 0.975) / stdtrit(groups - 1, 0.975)) ** 2
        size = mean * (1 - mean) / error**2 * few_clusters
    right, wrong = size * mean, size * (1 - mean)
    low = betaincinv(right, wrong + 1, 0.025) if right > 0 else 0.0
    high = betaincinv(right + 1, wrong, 0.975) if wrong > 0 else 1.0
    return Estimate(mean, float(low), float(high), len(values))


def paired_difference(first: ArrayLike, second: ArrayLike, clusters: ArrayLike | None = None) -> Difference:
    """A paired t-test of first minus second. With clusters, its error is cluster-robust."""
    gaps = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    mean = float(gaps.mean())
    error, groups = _clustered_error(gaps, clusters)
    if groups < 2:
        return Difference(mean, -np.inf, np.inf, len(gaps), 1.0)
    if error < 1e-12:  # Every cluster moved alike, so all that can be tested is the sign.
        return Difference(mean, mean, mean, len(gaps), 2.0 ** (1 - groups) if mean else 1.0)
    margin = float(stdtrit(groups - 1, 0.975)) * error
    p = float(2 * stdtr(groups - 1, -abs(mean) / error))
    return Difference(mean, mean - margin, mean + margin, len(gaps), p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for their number, by Holm's step-down method."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected.tolist()


def _clustered_error(values: NDArray[np.float64], clusters: ArrayLike | None) -> tuple[float, int]:
    """The standard error of the mean, and the number of clusters."""
    residuals = values - values.mean()
    if clusters is not None:
        residuals = np.bincount(np.unique(clusters, return_inverse=True)[1], weights=residuals)
    groups = len(residuals)
    return float(np.sqrt(groups / max(groups - 1, 1) * (residuals**2).sum()) / len(values)), groups
