"""Quality estimation: how good a translation is, judged without a reference.

A scorer is a module with `score(spec, model, pairs)` and `signature(spec, model)`, and a row below.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType

from bnqa.models.scorers import aligned, cometkiwi, labse
from bnqa.models.scorers.encoder import LABSE, Pair
from bnqa.params.scorer import ScorerSpec


@dataclass(frozen=True)
class Scorer:
    module: ModuleType
    model: str
    threshold: float
    wants_digits: bool = False
    """Whether a short translation's number words should be given to it as digits."""


SCORERS = {
    "aligned": Scorer(aligned, LABSE, 0.5, wants_digits=True),
    "labse": Scorer(labse, LABSE, 0.7),
    "cometkiwi": Scorer(cometkiwi, "Unbabel/wmt22-cometkiwi-da", 0.67),
}


def score_pairs(spec: ScorerSpec, pairs: Sequence[Pair]) -> list[float]:
    """The score of each (source, translation). Only distinct pairs that are not cached reach a model."""
    return SCORERS[spec.name].module.score(spec, scorer_model(spec), pairs) if pairs else []


def default_threshold(spec: ScorerSpec) -> float:
    return SCORERS[spec.name].threshold


def scorer_model(spec: ScorerSpec) -> str:
    return spec.model or SCORERS[spec.name].model


def scorer_signature(spec: ScorerSpec) -> str:
    """What decides the scores, in the manner of a sacreBLEU signature."""
    parts = {"scorer": spec.name, **SCORERS[spec.name].module.signature(spec, scorer_model(spec))}
    return "|".join(f"{name}:{value}" for name, value in parts.items())
