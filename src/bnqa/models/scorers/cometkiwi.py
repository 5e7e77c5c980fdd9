"""CometKiwi, or any other COMET model that needs no reference."""

from collections.abc import Sequence

from bnqa.models.metrics.comet import comet_scores
from bnqa.models.metrics.running import model_signature
from bnqa.models.scorers.encoder import Pair
from bnqa.params.scorer import ScorerSpec


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return model_signature(model, spec.precision)


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    sources, translations = zip(*pairs, strict=True)
    return comet_scores(model, sources, translations, precision=spec.precision)
