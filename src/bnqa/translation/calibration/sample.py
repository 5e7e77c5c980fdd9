"""Drawing segments for people to rate, with the weights that make them stand for all segments."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bnqa.errors import BnqaError
from bnqa.formats.pairs import PAIR
from bnqa.params.calibration import Calibrate
from bnqa.params.conversations import Estimate
from bnqa.translation.calibration.scores import second_scores, tidied, with_scores

# How far a segment's percentile under the first scorer is from that under the second.
_GAPS = (-1, -0.4, -0.15, 0.15, 0.4, 1)
_AGREEMENT = ("much_lower", "lower", "agree", "higher", "much_higher")


class Sample(NamedTuple):
    sheet: pd.DataFrame  # What raters see, which is no score.
    strata: dict[str, dict[str, int]]
    pool: pd.DataFrame
    second: pd.Series  # The second scorer's scores of the pool.


def ratable(segments: pd.DataFrame) -> pd.DataFrame:
    """The segments that a model translated."""
    has_text = (segments["source"].str.strip() != "") & (segments["translation"].str.strip() != "")
    return segments[has_text & ~segments["fixed"]]


def draw_sample(
    segments: pd.DataFrame,
    settings: Calibrate,
    estimate: Estimate,
    language: str,
    seed: int,
    read_rows: Callable[[pd.Index], pd.DataFrame] | None = None,
) -> Sample:
    """Draw from `ratable` segments. Those that come without `score` and `flags` get them.

    With `read_rows`, the segments need no text: it is asked for the few rows that are drawn.
    """
    if segments.empty:
        raise BnqaError("No segment has both a source and a translation to rate. Check the translations.")
    size = min(max(settings.pool_size, settings.sample_size), len(segments))
    pool = segments.sample(size, random_state=seed)
    pool = tidied(read_rows(pool.index) if read_rows else pool, language)
    if "score" not in pool:
        pool = with_scores(pool, estimate, language)
    second = second_scores(pool.assign(language=language), estimate.scorer, settings.second_scorer)
    pool = pool.assign(stratum=strata(pool, second))
    drawn = stratified(pool, settings.sample_size, seed)
    # Nobody rates "Why?" twice: a pair drawn again adds its weight.
    weights = drawn.groupby(PAIR)["weight"].transform("sum") * len(segments) / len(pool)
    sheet = drawn.assign(weight=weights.round(4), rater="", rating="").drop_duplicates(PAIR)
    counts = {
        name: {"pool": len(rows), "drawn": int((drawn["stratum"] == name).sum())}
        for name, rows in pool.groupby("stratum")
    }
    return Sample(sheet[["id", "kind", "repaired", "weight", *PAIR, "rater", "rating"]], counts, pool, second)


def strata(pool: pd.DataFrame, second: pd.Series) -> pd.Series:
    """Scorers have their own scales, so agreement is between percentiles."""
    gap = pool["score"].rank(pct=True) - second.rank(pct=True)
    agreement = pd.cut(gap, _GAPS, labels=_AGREEMENT).astype(str)
    return agreement.mask(pool["repaired"], "repaired").mask(pool["flags"].map(len) > 0, "flagged")


def stratified(pool: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """Rows of each `stratum`, with their `weight`, in random order so that any first part is a sample too.

    A stratum's share follows the root of its size: rare ones are seen, and no weight grows huge.
    """
    sizes = pool["stratum"].value_counts().sort_index()
    taken = np.ones(len(sizes), dtype=int)
    available = sizes.to_numpy()
    for _ in range(min(size, len(pool)) - len(sizes)):
        taken[np.argmax(np.where(taken < available, np.sqrt(available) / (taken + 0.5), 0))] += 1
    random = np.random.default_rng(seed)
    parts = [
        rows.sample(count, random_state=random).assign(weight=len(rows) / count)
        for (_, rows), count in zip(pool.groupby("stratum"), taken, strict=True)
    ]
    return pd.concat(parts).sample(frac=1, random_state=random)
