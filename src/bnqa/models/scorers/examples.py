"""What ratings lack, made from well-rated pairs: short phrases, wrong sentences and halved ones."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from bnqa.models.cache import remembered
from bnqa.models.scorers.encoder import Encoded, Pair, encode_pairs, encoder_signature
from bnqa.models.scorers.features import VERSION, Side

_PAIRS_USED = 1000
_PARAPHRASE = 0.75  # Sources with a higher cosine may share a translation.


def match_examples(model: str, precision: str, good: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Pairs that say the same thing, and pairs that do not."""
    pairs = random.Random(0).sample(sorted(set(good)), min(len(set(good)), _PAIRS_USED))
    signature = {"examples": pairs, "features": VERSION, **encoder_signature(model, precision)}
    right, wrong = remembered(signature, lambda: _make(model, precision, pairs))
    return [tuple(pair) for pair in right], [tuple(pair) for pair in wrong]


def _make(model: str, precision: str, pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    chance = random.Random(0)
    phrases: list[Pair] = []
    wrong: list[Pair] = []
    for chunk in encode_pairs(model, precision, pairs):
        phrases += filter(None, (_phrase(*sides, chance) for sides in chunk.values()))
        wrong += _on_the_same_subject(chunk)
    phrases = sorted(set(phrases))
    wrong += [*_mismatched(phrases, chance), *_mismatched(pairs[: len(pairs) // 2], chance)]
    wrong += filter(None, (_halved(pair, chance) for pair in pairs[: len(pairs) // 4]))
    return pairs + phrases, wrong


def _phrase(source: Encoded, translation: Encoded, chance: random.Random) -> Pair | None:
    """One to five source words with the stretch of the translation that aligns with them and no others."""
    first, second = Side.of(source), Side.of(translation)
    similarity = np.maximum.reduceat(first.centred @ second.centred.T, first.word_starts, axis=0)
    similarity = np.maximum.reduceat(similarity, second.word_starts, axis=1)
    forward, backward = similarity.argmax(1), similarity.argmax(0)
    links = {at: int(partner) for at, partner in enumerate(forward) if backward[partner] == at}
    size = chance.choice([1, 1, 2, 2, 3, 4, 5])
    for start in chance.sample(range(len(forward)), len(forward)):
        inside = [links[at] for at in range(start, start + size) if at in links]
        if 2 * len(inside) < size:
            continue
        low, high = min(inside), max(inside) + 1
        if high - low <= size + 1 and sum(low <= partner < high for partner in links.values()) == len(inside):
            return " ".join(_words(first)[start : start + size]), " ".join(_words(second)[low:high])
    return None


def _words(side: Side) -> list[str]:
    return " ".join(side.tokens).replace(" ##", "").split()


def _on_the_same_subject(chunk: dict[Pair, tuple[Encoded, Encoded]]) -> Iterator[Pair]:
    """Each source with the translation of the most similar other source, as a slipped line would be."""
    pairs = list(chunk)
    sources = np.array([source.sentence for source, _ in chunk.values()])
    for (source, _), cosines in zip(pairs, sources @ sources.T, strict=True):
        if (cosines < _PARAPHRASE).any():
            yield source, pairs[np.where(cosines < _PARAPHRASE, cosines, -1).argmax()][1]


def _mismatched(pairs: list[Pair], chance: random.Random) -> list[Pair]:
    others = chance.sample(pairs, len(pairs))
    return [(pair[0], other[1]) for pair, other in zip(pairs, others, strict=True) if pair[0] != other[0]]


def _halved(pair: Pair, chance: random.Random) -> Pair | None:
    words = pair[1].split()
    kept = round(len(words) * chance.uniform(0.25, 0.55))
    return (pair[0], " ".join(chance.choice([words[:kept], words[-kept:]]))) if len(words) >= 10 else None
