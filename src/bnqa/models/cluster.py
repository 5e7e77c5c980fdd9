"""Spreading translation and scoring over a Ray cluster. Without one, the work stays in this process."""

import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from bnqa.errors import BnqaError
from bnqa.models import hardware, hub
from bnqa.models.cache import Compute, Input, forget, remembered

if TYPE_CHECKING:
    from bnqa.models.workers import Workers

_ADDRESS = re.compile(r"(?:ray://)?\[?([\w.:-]+?)\]?:(\d{1,5})")
_PATIENCE = 5  # Seconds. Ray itself tries for minutes.


class _Cluster:
    """It connects, and imports Ray, only once some result is not cached."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.connected: Workers | None = None

    @cached_property
    def gpu_precisions(self) -> list[str]:
        """Remembered, since cache keys depend on it, and a cached run must not need the cluster."""
        return remembered({"cluster": self.address}, lambda: self._connect().gpu_precisions())

    def workers(self) -> "Workers":
        workers = self._connect()
        if workers.gpu_precisions() != self.gpu_precisions:
            forget({"cluster": self.address}, [""])
            raise BnqaError(
                f"The cluster at {self.address} has other hardware than when it was last used, which changes "
                "what `precision: auto` means. Rerun to use the new hardware's, or first name a precision."
            )
        return workers

    def _connect(self) -> "Workers":
        if not self.connected:
            check_cluster(self.address)
            from bnqa.models.workers import Workers

            self.connected = Workers(self.address)
        return self.connected


_clusters: list[_Cluster] = []


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within the block, translate and score on the Ray cluster at this address. None changes nothing."""
    if not address:
        yield
        return
    _clusters.append(cluster := _Cluster(address))
    try:
        yield
    finally:
        _clusters.pop()
        if cluster.connected:
            cluster.connected.close()


def check_cluster(address: str) -> None:
    """Refuse at once if Ray is not installed, or nothing listens at the address."""
    if not (found := _ADDRESS.fullmatch(address)):
        raise BnqaError(
            f"{address} is not a cluster's address. Give HOST:6379 on one of its nodes, "
            "or ray://HOST:10001 on another machine."
        )
    if not find_spec("ray"):
        raise BnqaError(
            "A cluster needs Ray. Install bnqa's `ray` extra, or run `pip install 'ray[client]'`."
        )
    try:
        socket.create_connection((found[1], int(found[2])), _PATIENCE).close()
    except (OSError, OverflowError, UnicodeError) as error:
        raise BnqaError(
            f"The cluster at {address} cannot be reached ({error}). Start it with `ray start --head`, "
            "correct the address, or leave the address out to work on this machine."
        ) from error


def spread(compute: Compute[Input], *models: str) -> Compute[Input]:
    """`compute`, run in parts by the cluster's workers, each with this machine's revision of the models.

    `compute` is pickled and called once for each part, so it should keep its model loaded between calls.
    """
    if not _clusters:
        return compute
    cluster = _clusters[-1]

    def on_workers(inputs: list[Input]) -> Iterator[Mapping[Input, Any]]:
        workers = cluster.workers()
        return workers.run(compute, [hub.pin_of(model) for model in models], inputs)

    return on_workers


def spread_precision(precision: str, on_cpu: str = "int8", half: str = "float16") -> str:
    """What `auto` means where spread work runs."""
    on_gpu = (lambda: _clusters[-1].gpu_precisions) if _clusters else None
    return hardware.resolve_precision(precision, on_cpu, half, on_gpu)
