"""Fitting the aligned scorer's head to ratings, afresh or starting from other weights."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPClassifier

from bnqa.errors import BnqaError
from bnqa.files import sha256
from bnqa.formats.ratings import GOOD_RATING, read_ratings
from bnqa.models.scorers import scorer_model, scorer_signature
from bnqa.models.scorers.aligned import weights_path
from bnqa.models.scorers.digits import with_digits
from bnqa.models.scorers.encoder import Pair, encoder_signature
from bnqa.models.scorers.examples import match_examples
from bnqa.models.scorers.features import ALIGNMENT, pair_features
from bnqa.models.scorers.head import Array, Head, Match, Rating, Scaling, rating_terms, read_head
from bnqa.params.scorer import ScorerSpec
from bnqa.text.normalize import tidy

_FEWEST_TO_ADAPT, _FEWEST_AFRESH = 50, 500
_FEWEST_OF_A_CLASS = 10
_PENALTIES = (300, 1000, 3000, 10_000, 100_000)
_STANDARD_ERRORS = 1.645  # A gain this large comes by chance one time in twenty.
_ODDS_OF_A_MATCH = 10  # The examples are half wrong, and real translations seldom are.


def rated_pairs(paths: Sequence[Path], language: str) -> pd.DataFrame:
    """Each file's distinct pairs with their mean rating, and its standardized rank within the file.

    Ranks, because each file has its own raters, who use the scale in their own way.
    """
    tables: list[pd.DataFrame] = []
    for path in paths:
        ratings = read_ratings(path)
        for side in ("source", "translation"):
            ratings[side] = ratings[side].map({text: tidy(text, language) for text in set(ratings[side])})
        ratings["translation"] = [with_digits(*pair, language) for pair in _pairs(ratings)]
        table = ratings.groupby(["source", "translation"], as_index=False)[["rating", "weight"]].mean()
        if table.rating.nunique() < 2:
            raise BnqaError(f"{path}: every pair has the same rating. Add ratings of better and worse ones.")
        ranks = table.rating.rank()
        tables.append(table.assign(file=len(tables), rank=(ranks - ranks.mean()) / ranks.std()))
    return pd.concat(tables, ignore_index=True)


def rated_features(rated: pd.DataFrame, spec: ScorerSpec) -> Array:
    return _features(_pairs(rated), spec)


def train_head(paths: Sequence[Path], spec: ScorerSpec, language: str, from_scratch: bool) -> Head:
    """The head for these ratings. Its provenance tells how well it does on ratings held out.

    The starting weights stay, and `improved` is false, unless training clearly beats them there.
    """
    rated = rated_pairs(paths, language)
    sources, fewest = rated.source.nunique(), _FEWEST_AFRESH if from_scratch else _FEWEST_TO_ADAPT
    if sources < fewest:
        raise BnqaError(f"The ratings cover {sources} source texts, and this needs {fewest}. Rate more.")
    start = unrated_head(rated, spec) if from_scratch else read_head(weights_path(spec))
    features = rated_features(rated, spec)
    scores = {"trained": _held_out_scores(start, rated, features), "cosine": features[:, 0]}
    if not from_scratch:
        scores["before"] = start.scores(features)
    provenance: dict[str, Any] = {
        "encoder": encoder_signature(scorer_model(spec), spec.precision),
        "started_from": None if from_scratch else scorer_signature(spec),
        "ratings": [{"file": path.name, "sha256": sha256(path)} for path in paths],
        "pairs": len(rated),
        "held_out_spearman": {name: _spearman(rated, values) for name, values in scores.items()},
    }
    if not from_scratch:
        provenance["improved"] = _clearly_better(rated, scores["trained"], scores["before"])
    head = fit_ratings(start, rated, features) if provenance.get("improved", True) else start
    return replace(head, provenance=provenance)


def unrated_head(rated: pd.DataFrame, spec: ScorerSpec) -> Head:
    """A new head that tells matching texts from others, and has yet to learn from the ratings."""
    good = rated[rated.rating > GOOD_RATING]
    if len(good) < _FEWEST_AFRESH / 2:
        raise BnqaError(f"Only {len(good)} pairs are rated above {GOOD_RATING}. Leave out --from-scratch.")
    right, wrong = [], []
    for _, file in good.groupby("file"):
        examples = match_examples(scorer_model(spec), spec.precision, _pairs(file))
        right += examples[0]
        wrong += examples[1]
    match = _fit_match(_features(right + wrong, spec), np.arange(len(right + wrong)) < len(right))
    features = rated_features(rated, spec)
    scaling = Scaling.fit(features)
    weights = np.zeros(rating_terms(features[:1], scaling).shape[1])
    return Head({}, scaling, Rating(weights, slope=np.array(1.0), intercept=np.array(1.0)), match)


def fit_ratings(start: Head, rated: pd.DataFrame, features: Array) -> Head:
    """Ridge regression on what `start` gets wrong, so that few ratings move its weights only a little."""
    terms = rating_terms(features, start.scaling)
    centred = terms - pd.DataFrame(terms).groupby(rated.file.to_numpy()).transform("mean").to_numpy()
    errors = rated["rank"] - centred @ start.rating.weights
    weights = start.rating.weights + RidgeCV(_PENALTIES).fit(centred, errors).coef_
    rating = replace(start.rating, weights=weights)
    good = rated.rating > GOOD_RATING
    if min(good.sum(), (~good).sum()) >= _FEWEST_OF_A_CLASS:
        curve = LogisticRegression().fit((terms @ weights)[:, None], good, rated.weight / rated.weight.mean())
        if curve.coef_.item() > 0:  # Noise must not turn the scale upside down.
            rating = Rating(weights, slope=curve.coef_[0, 0], intercept=curve.intercept_[0])
    return replace(start, rating=rating)


def _fit_match(features: Array, matches: ArrayLike) -> Match:
    features = features[:, : len(ALIGNMENT)]
    mean, spread = features.mean(0), np.maximum(features.std(0), 1e-3)
    network = MLPClassifier(16, alpha=0.05, learning_rate_init=0.003, tol=1e-3, random_state=0)
    network.fit((features - mean) / spread, matches)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return Match(
        hidden=hidden / spread[:, None],  # Standardizing is folded into the layer.
        hidden_bias=hidden_bias - (mean / spread) @ hidden,
        output=output[:, 0],
        output_bias=output_bias[0] + np.log(_ODDS_OF_A_MATCH),
    )


def _held_out_scores(start: Head, rated: pd.DataFrame, features: Array) -> Array:
    scores = np.empty(len(rated))
    for seen, unseen in GroupKFold(5).split(rated, groups=rated.source):
        scores[unseen] = fit_ratings(start, rated.iloc[seen], features[seen]).scores(features[unseen])
    return scores


def _clearly_better(rated: pd.DataFrame, new: Array, old: Array) -> bool:
    """A paired test of the gain in Spearman's correlation, which is a sum of each source's part in it."""
    ranks = rated.assign(new=new, old=old).groupby("file")[["new", "old"]].rank(pct=True) - 0.5
    gains = (rated["rank"] * (ranks["new"] - ranks["old"])).groupby(rated.source).sum()
    return bool(gains.mean() > _STANDARD_ERRORS * gains.sem())


def _spearman(rated: pd.DataFrame, scores: Array) -> float:
    """The mean over files, whose ratings are not on one scale."""
    files = rated.assign(score=scores).groupby("file")
    return round(float(np.mean([file.score.corr(file.rating, method="spearman") for _, file in files])), 3)


def _pairs(rated: pd.DataFrame) -> list[Pair]:
    return list(zip(rated.source, rated.translation, strict=True))


def _features(pairs: Sequence[Pair], spec: ScorerSpec) -> Array:
    return pair_features(scorer_model(spec), spec.precision, pairs).astype(np.float64)
