"""CometKiwi, or any other COMET model that needs no reference."""

from collections.abc import Sequence

from bnqa.errors import BnqaError
from bnqa.models.cluster import spread_precision
from bnqa.models.metrics.comet import Comet
from bnqa.models.metrics.kiwi_int8 import Int8Kiwi, unfitness
from bnqa.models.metrics.running import cached_scores, model_signature
from bnqa.models.scorers.encoder import Pair
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import note_once


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return model_signature(model, _precision(spec, model))


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    precision = _precision(spec, model)
    return cached_scores("Comet", Int8Kiwi if precision == "int8" else Comet, model, precision, pairs)


def _precision(spec: ScorerSpec, model: str) -> str:
    precision = spread_precision(spec.precision)
    if precision != "int8" or not (reason := unfitness(model)):
        return precision
    if spec.precision == "int8":
        raise BnqaError(f"{model} is not reliable in int8: {reason}. Set the precision to auto.")
    note_once(f"{model} runs in float32, since {reason}.")
    return "float32"
