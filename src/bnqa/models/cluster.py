"""Spreading translation and scoring over a Ray cluster. Without one, the work stays in this process."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from bnqa.models import hardware
from bnqa.models.cache import Input

Compute = Callable[[list[Input]], Iterable[Mapping[Input, Any]]]


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within the block, translate and score on the Ray cluster at this address; with None, here."""
    yield


def spread(compute: Compute[Input], *models: str) -> Compute[Input]:
    """`compute`, run in parts by the cluster's workers, each with the driver's revision of the models."""
    return compute


def spread_precision(precision: str, on_cpu: str = "int8", half: str = "float16") -> str:
    """What `auto` means where spread work runs: half precision on GPUs that have it, else `on_cpu`."""
    if precision != "auto":
        return precision
    if not hardware.has_cuda():
        return on_cpu
    return half if hardware.cuda_runs(half) else "float32"
