"""CometKiwi, or any other COMET model that needs no reference."""

from collections.abc import Sequence
from pathlib import Path

from bnqa.models import hub
from bnqa.models.scorers.encoder import Pair
from bnqa.params.scorer import ScorerSpec


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return {"model": Path(model).name, "revision": hub.revision(model)[:12], "precision": spec.precision}


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    from bnqa.models.metrics.comet import comet_scores

    sources, translations = zip(*pairs, strict=True)
    return comet_scores(model, sources, translations, precision=spec.precision)
