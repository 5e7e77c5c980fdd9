"""The aligned scorer's weights, and the arithmetic from features to a score.

The score comes from the product of two chances: that the texts say the same thing at all, and that people
would then rate the translation above 70. Rated translations are almost never a wrong sentence, so
ratings alone cannot teach the first.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.plain import read_json
from bnqa.models.scorers.features import ALIGNMENT, NAMES, VERSION

SHIPPED = Path(__file__).with_name("aligned.json")

Array = NDArray[np.float64]

_SOURCE_WORDS = NAMES.index("source_words")
_SHORT_WORDS, _LONG_WORDS = 2, 7
_ROWS_AT_ONCE = 20_000
_STRETCH = 1.25  # Of the log odds. 0.5 stays even odds, and a typical good sentence lands above 0.9.


@dataclass(frozen=True)
class Scaling:
    """Standardizes features, holding each to the range that training saw."""

    low: Array
    high: Array
    mean: Array
    spread: Array

    @classmethod
    def fit(cls, features: Array) -> "Scaling":
        low, high = np.quantile(features, [0.005, 0.995], axis=0)
        held = features.clip(low, high)
        return cls(low, high, held.mean(0), np.maximum(held.std(0), 1e-3))

    def __call__(self, features: Array) -> Array:
        return (features.clip(self.low, self.high) - self.mean) / self.spread


@dataclass(frozen=True)
class Match:
    """The chance that two texts say the same thing: a network with one hidden layer."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def __call__(self, features: Array) -> Array:
        hidden = np.maximum(features[:, : len(ALIGNMENT)] @ self.hidden + self.hidden_bias, 0)
        return _logistic(hidden @ self.output + self.output_bias)


@dataclass(frozen=True)
class Rating:
    """The chance of a rating above 70: a linear rank, and a logistic curve over it."""

    weights: Array
    slope: Array
    intercept: Array

    def __call__(self, terms: Array) -> Array:
        return _logistic(self.slope * (terms @ self.weights) + self.intercept)


def rating_terms(features: Array, scaling: Scaling) -> Array:
    """Each feature twice, for sentences and for short phrases, fading from one to the other.

    What holds for the first does not for the second: a correct name has no words to align. The
    second set is scaled down, so that it takes many ratings of short phrases to move their scores.
    """
    words = np.exp(features[:, [_SOURCE_WORDS]])
    long = ((words - _SHORT_WORDS) / (_LONG_WORDS - _SHORT_WORDS)).clip(0, 1)
    scaled = scaling(features)
    return np.hstack([long * scaled, 0.25 * (1 - long) * scaled, 3 * (1 - long)])


@dataclass(frozen=True)
class Head:
    provenance: dict[str, Any]
    scaling: Scaling
    rating: Rating
    match: Match

    def scores(self, features: NDArray[np.floating[Any]]) -> Array:
        blocks = np.array_split(features, len(features) // _ROWS_AT_ONCE + 1)
        return np.concatenate([self._scores(block.astype(np.float64)) for block in blocks]).round(4)

    def _scores(self, features: Array) -> Array:
        has_text = features.any(axis=1)
        chance = has_text * self.match(features) * self.rating(rating_terms(features, self.scaling))
        return chance**_STRETCH / (chance**_STRETCH + (1 - chance) ** _STRETCH)


_PARTS = {"scaling": Scaling, "rating": Rating, "match": Match}


def write_head(path: Path, head: Head) -> None:
    parts = {
        name: {
            field.name: np.round(getattr(getattr(head, name), field.name), 6).tolist()
            for field in fields(kind)
        }
        for name, kind in _PARTS.items()
    }
    write_json(path, {"version": VERSION, "provenance": head.provenance, "features": NAMES, **parts})


def read_head(path: Path) -> Head:
    content = read_json(path)
    try:
        parts = {
            name: kind(**{key: np.array(value, dtype=np.float64) for key, value in content[name].items()})
            for name, kind in _PARTS.items()
        }
        head = Head(dict(content["provenance"]), **parts)
        if content["version"] == VERSION and np.isfinite(head.scores(np.ones((1, len(NAMES))))).all():
            return head
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise BnqaError(
        f"{path}: not weights for this version of the scorer. Make them with `bnqa train-scorer`."
    )


def _logistic(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)
