"""What the learned metrics share: the cache, precision, batches, and text longer than the window."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from bnqa.errors import BnqaError
from bnqa.models import hardware, hub
from bnqa.models.cache import cached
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


def model_signature(model: str, precision: str) -> dict[str, str]:
    if precision == "int8":  # With PyTorch's int8 layers, XLM-R's scores kept a Pearson of only 0.2.
        raise BnqaError(f"{model} is not reliable in int8. Set the precision to auto, or to bfloat16.")
    return {
        "model": Path(model.partition("@")[0]).name,
        "revision": hub.revision(model)[:12],
        "precision": hardware.resolve_precision(precision, on_cpu="float32"),
    }


def cached_scores(
    load: Callable[[str, str], Network], model: str, precision: str, rows: Sequence[Row]
) -> list[float]:
    """The score of each row. The network is loaded only if the cache lacks one."""
    signature = model_signature(model, precision)

    def compute(missing: list[Row]) -> Iterator[dict[Row, float]]:
        import torch

        network = load(model, signature["precision"])
        # Like lengths go together, to fill the batches, and so do all translations of one text.
        waiting = iter(sorted(missing, key=lambda row: (len(row[0]), row)))
        divided = 0
        while chunk := list(islice(waiting, _ROWS_A_COMMIT[hardware.device()])):
            parts = {row: _fitting_parts(network, row) for row in chunk}
            with torch.inference_mode():
                scores = network.score({part: length for each in parts.values() for part, length in each})
            if not all(map(math.isfinite, scores.values())):
                raise BnqaError(
                    f"{model} overflowed in {signature['precision']}. Set the precision to float32."
                )
            divided += sum(len(each) > 1 for each in parts.values())
            yield {row: _weighted_mean(each, scores) for row, each in parts.items()}
        if divided:
            note(f"{model} takes {network.window} tokens, so {divided} longer segments were scored in parts.")

    return cached({"metric": load.__name__, **signature}, rows, compute, f"Scoring with {signature['model']}")


def in_batches(lengths: Mapping[Item, int], forward: Callable[[list[Item]], Any]) -> dict[Item, Any]:
    """What `forward` gives for each item. Batches hold items of like length, so little goes to padding."""
    waiting = sorted(lengths, key=lengths.__getitem__, reverse=True)
    results: dict[Item, Any] = {}
    while waiting:
        size = max(1, _TOKENS_A_BATCH[hardware.device()] // lengths[waiting[0]])
        batch, waiting = waiting[:size], waiting[size:]
        results.update(zip(batch, forward(batch), strict=True))
    return results


def make_ready(network: Any, encoder: Any, head: Any, precision: str) -> None:
    """Move a network to the device. Only its encoder loses precision, so that scores are not rounded."""
    import torch

    encoder.to(getattr(torch, precision))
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
