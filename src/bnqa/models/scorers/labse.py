"""The cosine of LaBSE's two sentence vectors, as in the BCoQA paper."""

from collections.abc import Iterator, Sequence
from functools import partial

from bnqa.models.cache import cached
from bnqa.models.cluster import spread
from bnqa.models.scorers.encoder import Pair, encode_pairs, encoder_signature
from bnqa.params.scorer import ScorerSpec


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return encoder_signature(model, spec.precision)


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    key = {"scorer": "labse", **signature(spec, model)}
    return cached(key, pairs, spread(partial(_cosines, model, key["precision"]), model), "Scoring")


def _cosines(model: str, precision: str, pairs: list[Pair]) -> Iterator[dict[Pair, float]]:
    for chunk in encode_pairs(model, precision, pairs, with_tokens=False):
        yield {
            pair: round(float(source.sentence @ translation.sentence), 4)
            for pair, (source, translation) in chunk.items()
        }
