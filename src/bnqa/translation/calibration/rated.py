"""From files of single ratings to one table of rated and scored segments."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from bnqa.formats.pairs import PAIR, read_scores
from bnqa.formats.ratings import read_ratings
from bnqa.models.scorers import scorer_signature
from bnqa.params.conversations import Estimate
from bnqa.params.scorer import ScorerSpec
from bnqa.text import languages
from bnqa.translation.calibration.scores import language_of, second_scores, tidied, with_scores
from bnqa.translation.checks import flags


class Rated(NamedTuple):
    segments: pd.DataFrame  # With `ratings`, their mean `rating`, `weight`, `score` and `flagged`.
    scores: dict[str, pd.Series]  # By scorer, the one that the threshold is for first.
    signature: str


def load_ratings(
    path: Path, language: str | None, likely: str, score_column: str | None = None
) -> pd.DataFrame:
    """A file's ratings, normalized and with their `language`, and with `score` if a column gives it."""
    ratings = read_ratings(path)
    if score_column:
        ratings = ratings.join(read_scores(path, score_column).rename("score"), on=PAIR)
    code = languages.language(language or language_of(ratings["translation"], likely, path)).code
    return tidied(ratings, code).assign(language=code)


def rated_segments(files: Mapping[str, pd.DataFrame], estimate: Estimate, second: ScorerSpec | None) -> Rated:
    """Pool the files. Each counts by its number of segments, whatever the scale of its weights."""
    ratings = pd.concat(
        table.assign(weight=table["weight"] / table.groupby(PAIR)["weight"].mean().mean())
        for table in files.values()
    )
    how = {"rating": "mean", "weight": "mean", "kind": "max", "repaired": "max", "score": "mean"}
    grouped = ratings.groupby(["language", *PAIR])
    segments = grouped.agg({name: how[name] for name in how if name in ratings})
    segments = segments.assign(ratings=grouped["rating"].agg(list)).reset_index()
    if "score" in segments:
        texts = segments[[*PAIR, "language"]].itertuples(index=False)
        flagged = [estimate.checks and bool(flags(*text)) for text in texts]
        return Rated(segments.assign(flagged=flagged), {"given": segments["score"]}, "scorer:given")
    segments = pd.concat(with_scores(rows, estimate, code) for code, rows in segments.groupby("language"))
    other = second_scores(segments, estimate.scorer, second)
    return Rated(
        segments.assign(flagged=segments["flags"].map(bool)),
        {estimate.scorer.name: segments["score"], str(other.name): other},
        scorer_signature(estimate.scorer),
    )
