"""The lowest threshold at which a given share of the kept segments is good, and how sure that is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv

from bnqa.formats.ratings import GOOD_RATING
from bnqa.stats import Estimate
from bnqa.translation.calibration.agreement import Floats, effective_size

FEWEST_RATED, FEWEST_KEPT = 50, 20
RESAMPLES, FOLDS = 1000, 10
_RESAMPLES_AT_ONCE = 100
_ROUNDING = 1e-9  # So that 45 good ones of 50 reach 90% under any weights.


@dataclass(frozen=True)
class Ranking:
    """Rated segments from the highest score down. A threshold keeps a first part of them."""

    scores: Floats
    good: NDArray[np.bool_]
    weights: Floats
    sources: NDArray[np.intp]  # Translations of one source are resampled, and held out, together.

    @classmethod
    def of(cls, rated: pd.DataFrame) -> "Ranking":
        rows = rated.sort_values(["score", "source"], ascending=False, kind="stable")
        return cls(
            rows["score"].to_numpy(float),
            rows["rating"].to_numpy() > GOOD_RATING,
            rows["weight"].to_numpy(float),
            pd.factorize(rows["source"])[0],
        )

    def only(self, rows: NDArray[np.bool_]) -> "Ranking":
        return Ranking(self.scores[rows], self.good[rows], self.weights[rows], self.sources[rows])

    @property
    def cuts(self) -> NDArray[np.bool_]:
        """The rows that can be the last one kept, since equal scores stay together."""
        return np.diff(self.scores, append=-np.inf) < 0

    def precisions(self) -> Floats:
        """The share of good segments down to each row, or 0 where no threshold may be set."""
        allowed = self.cuts & (np.arange(1, len(self.scores) + 1) >= FEWEST_KEPT)
        return np.where(allowed, np.cumsum(self.weights * self.good) / np.cumsum(self.weights), 0)

    def threshold(self, target: float) -> float | None:
        reached = self.scores[self.precisions() >= target - _ROUNDING]
        return float(reached[-1]) if len(reached) else None

    def interval(self, target: float, seed: int) -> tuple[float, float]:
        """The threshold's 95% interval, by the Bayesian bootstrap. An end that is open is infinite.

        A plain bootstrap is too sure when few kept segments are bad. So the low end imagines one more good
        segment and the high end one more bad one, which is what makes the Clopper-Pearson interval exact.
        """
        random, cuts = np.random.default_rng(seed), self.cuts
        surplus = self.weights * (self.good - target)  # The target is reached where these sum to 0 or more.
        imagined = (np.cumsum(self.weights**2) / np.cumsum(self.weights))[cuts]
        hopeful, wary = [], []
        for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
            draws = random.standard_exponential((_RESAMPLES_AT_ONCE, self.sources.max() + 2))
            sums = np.cumsum(draws[:, self.sources] * surplus, axis=1)[:, cuts]
            extra = draws[:, -1:] * imagined
            hopeful.append(_levels_kept(sums + extra * (1 - target) >= 0))
            wary.append(_levels_kept(sums - extra * target >= 0))
        levels = np.concatenate([[np.inf], self.scores[cuts], [-np.inf]])
        most = np.quantile(np.concatenate(hopeful), 0.975, method="higher")
        fewest = np.quantile(np.concatenate(wary), 0.025, method="lower")
        # The true threshold can be anywhere above the first score that is dropped.
        return float(levels[most + 1]), float(levels[fewest])

    def held_out(self, target: float, seed: int) -> "Ranking":
        """The segments that are kept by a threshold fitted without them."""
        folds = np.random.default_rng(seed).permutation(self.sources.max() + 1)[self.sources] % FOLDS
        fitted = [self.only(folds != fold).threshold(target) for fold in range(FOLDS)]
        limits = np.array([np.inf if threshold is None else threshold for threshold in fitted])
        return self.only(self.scores >= limits[folds])

    def precision(self) -> Estimate:
        share, size = float(np.average(self.good, weights=self.weights)), effective_size(self.weights)
        good, bad = size * share, size * (1 - share)
        low = betaincinv(good, bad + 1, 0.025) if self.good.any() else 0
        high = 1 if self.good.all() else betaincinv(good + 1, bad, 0.975)
        return Estimate(share, float(low), float(high), len(self.good))


def fit_threshold(rated: pd.DataFrame, target: float, seed: int) -> dict[str, Any]:
    """The threshold with its figures, or None with a `reason`. Flagged segments are never kept."""
    ranking = Ranking.of(rated[~rated["flagged"]])
    if len(ranking.scores) < FEWEST_RATED:
        flagged = int(rated["flagged"].sum())
        besides = f" ({flagged} more are flagged, and so never kept)" if flagged else ""
        reason = (
            f"too few ratings: {len(ranking.scores)} segments{besides}, and a threshold needs {FEWEST_RATED}"
        )
        return {"threshold": None, "reason": reason}
    threshold = ranking.threshold(target)
    if threshold is None:
        reason = (
            f"{100 * target:g}% is out of reach: of {FEWEST_KEPT} or more kept segments, "
            f"at best {ranking.precisions().max():.1%} are rated above {GOOD_RATING}"
        )
        return {"threshold": None, "reason": reason}
    low, high = ranking.interval(target, seed)
    kept, held_out = ranking.only(ranking.scores >= threshold), ranking.held_out(target, seed)
    fit: dict[str, Any] = {
        "threshold": threshold,
        "threshold_low": min(low if np.isfinite(low) else 0.0, threshold),
        "threshold_high": max(high if np.isfinite(high) else 1.0, threshold),
        "kept": round(100 * float(kept.weights.sum() / rated["weight"].sum()), 2),
        "precision": round(100 * kept.precision().value, 2),
    }
    if len(held_out.scores):
        fit |= {**held_out.precision().percent("held_out_precision"), "held_out_count": len(held_out.scores)}
    if not np.isfinite(high):
        fit["warning"] = "too few ratings to be sure that any threshold reaches the target"
    elif len(kept.scores) == len(ranking.scores):
        fit["warning"] = "the target is met with no threshold, so this is just the lowest rated score"
    return fit


def _levels_kept(reached: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each resample, how many distinct scores its lowest sufficient threshold keeps."""
    return np.where(reached.any(axis=1), reached.shape[1] - reached[:, ::-1].argmax(axis=1), 0)
