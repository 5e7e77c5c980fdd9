"""What the aligned scorer sees of a pair: chiefly, how well each word finds a partner on the other side.

No feature knows a language, so that a head trained on some languages carries over to others.
"""

import base64
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bnqa.models.cache import cached
from bnqa.models.cluster import spread
from bnqa.models.scorers.encoder import Encoded, Floats, Pair, encode_pairs, encoder_signature, unit
from bnqa.text.normalize import ascii_digits

VERSION = "1"  # Raise it when a feature changes: cached features and trained weights are then stale.

_MATCHES = ("mean", "worst", "worst_3", "low", "high", "word_mean", "word_worst", "second", "loss")
_OF_A_SIDE = (
    *(f"{view}_{name}" for view in ("plain", "centred") for name in _MATCHES),
    *("unmatched", "tokens", "words"),
)
ALIGNMENT = ("cosine", *(f"{side}_{name}" for side in ("source", "translation") for name in _OF_A_SIDE))
NAMES = (*ALIGNMENT, "source_punctuation", "translation_punctuation", "source_capitals", "mixed_scripts")


@dataclass(frozen=True)
class Side:
    """A text's tokens without punctuation, which would align perfectly and hide what does not."""

    tokens: list[str]
    word_starts: NDArray[np.intp]
    punctuation: float
    plain: Floats
    centred: Floats
    """Without what the whole sentence shares, which leaves what sets a token apart."""

    @classmethod
    def of(cls, text: Encoded) -> "Side":
        places = [place for place, token in enumerate(text.tokens) if not _is_punctuation(token)]
        places = places or list(range(len(text.tokens)))
        tokens, states = [text.tokens[place] for place in places], text.states[places]
        return cls(
            tokens=tokens,
            word_starts=np.flatnonzero([True, *(not token.startswith("##") for token in tokens[1:])]),
            punctuation=1 - len(places) / len(text.tokens),
            plain=unit(states),
            # A little less than the mean, so that a lone token stays itself.
            centred=unit(states - states.sum(0) / np.float32(len(states) + 0.2)),
        )


def pair_features(model: str, precision: str, pairs: Sequence[Pair]) -> NDArray[np.float16]:
    """A row of `NAMES` for each pair. These are what is cached, so that other weights cost no encoding."""
    signature = {"features": VERSION, **encoder_signature(model, precision)}
    compute = spread(partial(_packed_features, model, signature["precision"]), model)
    # The encoder matches 1971 with 1971 far better than with ১৯৭১.
    plain = [(ascii_digits(source), ascii_digits(translation)) for source, translation in pairs]
    rows = b"".join(map(base64.b64decode, cached(signature, plain, compute, "Scoring")))
    return np.frombuffer(rows, dtype="<f2").reshape(len(pairs), len(NAMES))


def _packed_features(model: str, precision: str, pairs: list[Pair]) -> Iterator[dict[Pair, str]]:
    for chunk in encode_pairs(model, precision, pairs):
        yield {
            pair: base64.b64encode(features(*sides).astype("<f2").tobytes()).decode()
            for pair, sides in chunk.items()
        }


def features(source: Encoded, translation: Encoded) -> Floats:
    """The values of `NAMES`. They are all zero if a side is empty."""
    if not source.tokens or not translation.tokens:
        return np.zeros(len(NAMES), dtype=np.float32)
    first, second = Side.of(source), Side.of(translation)
    plain, centred = first.plain @ second.plain.T, first.centred @ second.centred.T
    values = [
        source.sentence @ translation.sentence,
        *_of_a_side(first, plain, centred),
        *_of_a_side(second, plain.T, centred.T),
        first.punctuation,
        second.punctuation,
        sum(token[0].isupper() for token in first.tokens[1:]) / len(first.tokens),  # Names are hard.
        _mixed_scripts(second),
    ]
    return np.array(values, dtype=np.float32)


def _of_a_side(side: Side, plain: Floats, centred: Floats) -> list[float]:
    words = np.maximum.reduceat(centred.max(1), side.word_starts)
    return [
        *_matches(plain, side.word_starts),
        *_matches(centred, side.word_starts),
        np.log1p(np.maximum(0.5 - words, 0).sum()),
        np.log(len(side.tokens)),
        np.log(len(words)),
    ]


def _matches(similarity: Floats, word_starts: NDArray[np.intp]) -> list[float]:
    """`_MATCHES`, from the similarity of each token (a row) to each token of the other side."""
    ranked = np.sort(similarity, axis=1)
    tokens, words = np.sort(ranked[:, -1]), np.maximum.reduceat(ranked[:, -1], word_starts)
    return [
        tokens.mean(),
        tokens[0],
        tokens[:3].mean(),
        tokens[len(tokens) // 5],
        tokens[3 * len(tokens) // 4 :].mean(),
        words.mean(),
        words.min(),
        ranked[:, -2:][:, 0].mean(),
        np.log1p((1 - words).sum()),
    ]


def _mixed_scripts(side: Side) -> float:
    """Zero if all words are in Latin letters or none is. The root makes the first stray word count most."""
    initials = [token[0] for token in side.tokens if token[0].isalpha()]
    latin = sum(initial <= "ɏ" for initial in initials)
    return (min(latin, len(initials) - latin) / max(len(initials), 1)) ** 0.5


def _is_punctuation(token: str) -> bool:
    return len(token) == 1 and unicodedata.category(token)[0] in "PS"
