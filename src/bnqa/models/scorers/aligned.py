"""Our scorer: a small head on LaBSE's token alignments."""

from collections.abc import Sequence
from pathlib import Path

from bnqa.files import sha256
from bnqa.models.scorers.encoder import Pair, encoder_signature
from bnqa.models.scorers.features import pair_features
from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.params.scorer import ScorerSpec


def weights_path(spec: ScorerSpec) -> Path:
    return Path(spec.weights).expanduser() if spec.weights else SHIPPED


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return {**encoder_signature(model, spec.precision), "weights": sha256(weights_path(spec))[:12]}


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    head = read_head(weights_path(spec))
    return head.scores(pair_features(model, spec.precision, pairs)).tolist()
