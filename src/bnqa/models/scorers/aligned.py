"""Our scorer: a small head on LaBSE's token alignments."""

from collections.abc import Sequence
from pathlib import Path

from bnqa.files import sha256
from bnqa.models.hub import short_name
from bnqa.models.scorers.encoder import Pair, encoder_signature
from bnqa.models.scorers.features import pair_features
from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import note_once


def weights_path(spec: ScorerSpec) -> Path:
    return Path(spec.weights).expanduser() if spec.weights else SHIPPED


def signature(spec: ScorerSpec, model: str) -> dict[str, str]:
    return {**encoder_signature(model, spec.precision), "weights": sha256(weights_path(spec))[:12]}


def score(spec: ScorerSpec, model: str, pairs: Sequence[Pair]) -> list[float]:
    head = read_head(weights_path(spec))
    trained_on, used = head.provenance.get("encoder", {}).get("model"), short_name(model)
    if trained_on and trained_on.lower() != used.lower():
        note_once(
            f"These weights were trained on {trained_on}. Unless {used} is a copy of it, the scores mean "
            "nothing: train weights for it with `bnqa train-scorer --from-scratch --model`."
        )
    return head.scores(pair_features(model, spec.precision, pairs)).tolist()
