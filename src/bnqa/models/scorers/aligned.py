"""Our scorer: a small head on LaBSE's token alignments."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from bnqa.files import sha256
from bnqa.models.cache import cached
from bnqa.models.scorers.encoder import Encoded, Pair, encode_pairs, encoder_signature
from bnqa.models.scorers.features import features
from bnqa.params.scorer import ScorerSpec

SHIPPED = Path(__file__).with_name("aligned.safetensors")


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return {**encoder_signature(model, spec.precision), "weights": sha256(Path(spec.weights or SHIPPED))[:12]}


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    def compute(missing: list[Pair]) -> Iterator[dict[Pair, float]]:
        from safetensors.numpy import load_file

        head = load_file(spec.weights or SHIPPED)

        def one(source: Encoded, translation: Encoded) -> float:
            if not source.tokens or not translation.tokens:
                return 0.0
            logits = head["weight"] @ features(source, translation) + head["bias"]
            return round(float(np.prod(1 / (1 + np.exp(-logits)))), 4)

        for chunk in encode_pairs(model, spec.precision, missing):
            yield {pair: one(*sides) for pair, sides in chunk.items()}

    return cached({"scorer": "aligned", **signature(spec, model)}, pairs, compute, "Scoring")
