"""What the learned metrics share: the cache, precision, batches, and text longer than the window."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeVar

from bnqa.errors import BnqaError
from bnqa.models import hardware, hub
from bnqa.models.batches import Halving, filled
from bnqa.models.cache import cached
from bnqa.models.cluster import spread, spread_precision
from bnqa.progress import note

Row = tuple[str, ...]  # The texts that make up one segment.
Item = TypeVar("Item")

_TOKENS_A_BATCH = {"cpu": 768, "cuda": 8192}
_ROWS_A_COMMIT = {"cpu": 256, "cuda": 4096}


class Network(Protocol):
    window: int

    def length(self, row: Row) -> int:
        """The tokens that the row needs of the window."""

    def score(self, lengths: Mapping[Row, int]) -> dict[Row, float]:
        """Score rows that fit the window."""


Load = Callable[[str, str], Network]  # From a model and a precision.
_latest: dict[tuple[Load, str, str, str], Network] = {}


def model_signature(model: str, precision: str) -> dict[str, str]:
    return {
        "model": hub.short_name(model),
        "revision": hub.revision(model)[:12],
        "precision": spread_precision(precision, on_cpu="float32"),
    }


def cached_scores(metric: str, load: Load, model: str, precision: str, rows: Sequence[Row]) -> list[float]:
    """The score of each row. The network is loaded only if the cache lacks one."""
    signature = model_signature(model, precision)
    compute = spread(partial(_scores, load, model, signature["precision"]), model)
    return cached({"metric": metric, **signature}, rows, compute, f"Scoring with {signature['model']}")


def _scores(load: Load, model: str, precision: str, rows: list[Row]) -> Iterator[dict[Row, float]]:
    import torch

    network = _loaded(load, model, hub.revision(model), precision)
    # Like lengths go together, to fill the batches, and so do all translations of one text.
    waiting = iter(sorted(rows, key=lambda row: (len(row[0]), row)))
    divided = 0
    while chunk := list(islice(waiting, _ROWS_A_COMMIT[hardware.device()])):
        parts = {row: _fitting_parts(network, row) for row in chunk}
        with torch.inference_mode():
            scores = network.score({part: length for each in parts.values() for part, length in each})
        if not all(map(math.isfinite, scores.values())):
            raise BnqaError(f"{model} overflowed in {precision}. Set the precision to float32.")
        divided += sum(len(each) > 1 for each in parts.values())
        yield {row: _weighted_mean(each, scores) for row, each in parts.items()}
    if divided:
        note(f"{model} takes {network.window} tokens, so {divided} longer segments were scored in parts.")


def _loaded(load: Load, model: str, revision: str, precision: str) -> Network:
    """The latest network stays. It goes before the next one loads, as two may not fit in memory."""
    if (key := (load, model, revision, precision)) not in _latest:
        _latest.clear()
        _latest[key] = load(model, precision)
    return _latest[key]


def in_batches(lengths: Mapping[Item, int], forward: Callable[[Sequence[Item]], Any]) -> dict[Item, Any]:
    """What `forward` gives for each item. Batches hold items of like length, so little goes to padding."""
    halving: Halving[Item, Any] = Halving(forward, lengths.__getitem__)
    batches = filled(lengths, lengths.__getitem__, _TOKENS_A_BATCH[hardware.device()])
    return {item: result for batch in batches for item, result in zip(batch, halving(batch), strict=True)}


def make_ready(network: Any, encoder: Any, heads: Sequence[Any], precision: str) -> None:
    """Move a network to the device. Only its encoder loses precision, so that scores are not rounded."""
    import torch

    if precision == "int8":
        raise BnqaError("Systems are not compared in int8. Set the precision to auto, or to bfloat16.")
    encoder.to(getattr(torch, precision))
    for head in heads:
        head.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
    hardware.to_device(network.eval())


def halves(text: str) -> tuple[str, str]:
    """Cut near the middle: after a sentence if one ends in the middle third, or else at a space."""
    middle = len(text) // 2
    for boundary in (r"(?<=[.!?।॥])\s", r"\s"):
        places = [found.start() for found in re.finditer(boundary, text)]
        place = min(places, key=lambda place: abs(place - middle), default=0)
        if abs(place - middle) < len(text) // 6:
            return text[:place], text[place + 1 :]
    return text[:middle], text[middle:]


def _fitting_parts(network: Network, row: Row) -> list[tuple[Row, int]]:
    """The row, halved on every side until it fits. The libraries would drop its end, source and all."""
    length = network.length(row)
    if length <= network.window:
        return [(row, length)]
    return [part for half in zip(*map(halves, row), strict=True) for part in _fitting_parts(network, half)]


def _weighted_mean(parts: Sequence[tuple[Row, int]], scores: Mapping[Row, float]) -> float:
    return sum(scores[part] * length for part, length in parts) / sum(length for _, length in parts)
