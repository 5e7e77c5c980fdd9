"""The processes of a Ray cluster that translate and score, and handing out parts of the work to them."""

import logging
import os
import socket
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayActorError, RayError, RayTaskError

from bnqa.errors import BnqaError
from bnqa.files import code_digest
from bnqa.models import hardware, hub
from bnqa.models.cache import Compute
from bnqa.progress import collected_notes, note

_MOST_CORES = 4  # A worker's threads share one copy of a model, but its Python work has only one core.
_LARGEST_PART = {False: 512, True: 8192}  # Inputs, without and with a GPU. A lost worker costs one part.
_PARTS_A_WORKER = 4  # At least, so that a slow node holds nobody up for long.
_MOST_LOSSES = 3
_PATIENCE = 60  # Seconds.
_INSTALL = "Install the same version of bnqa, Ray and Python on every node."


class Worker:
    """Runs on a node, and lives as long as the driver's connection, so that it loads each model once."""

    def __init__(self, cores: int, folder: Path) -> None:
        os.environ["OMP_NUM_THREADS"] = str(cores)  # Ray leaves a value that the node was started with.
        with suppress(OSError):  # For models named by a relative path.
            os.chdir(folder)

    def describe(self) -> tuple[str, list[str]]:
        return _code(), hardware.gpu_precisions()

    def work(
        self, compute: Compute[Any], pins: list[hub.Pin], part: list[Any]
    ) -> tuple[Mapping[Any, Any], list[str], str | None]:
        """The results, notes for the user, and the fault that ended the work early, if any did."""
        results: dict[Any, Any] = {}
        with collected_notes() as notes:
            try:
                for pin in pins:
                    hub.follow(pin)
                for batch in compute(part):
                    results.update(batch)
            except (BnqaError, OSError) as error:
                return results, notes, f"On the worker at {socket.gethostname()}: {error}"
        return results, notes, None


class Workers:
    """One worker for each GPU of the cluster, or with no GPUs, one for every few cores."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._owns_connection = not ray.is_initialized()
        if self._owns_connection:
            _connect(address)
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        self._has_gpus = any(node.get("GPU", 0) >= 1 for node in nodes)
        self._cores, self._count = _layout(nodes, self._has_gpus)
        self._starting: dict[Any, Any] = {}
        self._idle: list[Any] = []
        self._busy: dict[Any, tuple[Any, int]] = {}
        self._failed_starts = 0
        self._gpu_precisions: list[str] | None = None

    def gpu_precisions(self) -> list[str]:
        """What the first worker to start can compute on its GPU. Those that differ get no work."""
        self._start_workers()
        while self._gpu_precisions is None:
            self._admit(self._next_event())
        return self._gpu_precisions

    def run(
        self, compute: Compute[Any], pins: list[hub.Pin], inputs: list[Any]
    ) -> Iterator[Mapping[Any, Any]]:
        """Each part's results as they arrive. The part of a worker that is lost goes to another."""
        self._start_workers()
        parts = _parts(inputs, self._count, _LARGEST_PART[self._has_gpus])
        waiting, losses = deque(range(len(parts))), Counter[int]()
        try:
            while waiting or self._busy:
                while waiting and self._idle:
                    worker, number = self._idle.pop(0), waiting.popleft()
                    self._busy[worker.work.remote(compute, pins, parts[number])] = worker, number
                if (event := self._next_event()) in self._starting:
                    self._admit(event)
                    continue
                worker, number = self._busy.pop(event)
                try:
                    results, notes, fault = ray.get(event)
                except (RayActorError, ray.exceptions.OutOfMemoryError) as error:
                    losses[number] += 1
                    self._replace(worker, losses[number], error)
                    waiting.appendleft(number)
                    continue
                self._idle.append(worker)
                for message in notes:
                    note(message)
                yield results
                if fault:
                    raise BnqaError(fault)
        except RayTaskError:
            raise  # A defect, which keeps its traceback.
        except (RayError, ConnectionError) as error:
            raise BnqaError(
                f"The cluster at {self.address} failed ({_gist(error)}). Rerun once it is up."
            ) from error
        finally:
            while self._busy:
                ray.kill(self._busy.popitem()[1][0])

    def close(self) -> None:
        if self._owns_connection:
            ray.shutdown()
        else:
            for worker in (*self._idle, *self._starting.values()):
                ray.kill(worker)

    def _start_workers(self) -> None:
        """A worker gets no part until it has answered, so one that waits for a busy node delays nothing."""
        kind = ray.remote(num_cpus=self._cores, num_gpus=int(self._has_gpus))(Worker)
        for _ in range(self._count - len(self._starting) - len(self._idle) - len(self._busy)):
            worker = kind.remote(self._cores, Path.cwd())
            self._starting[worker.describe.remote()] = worker

    def _next_event(self) -> Any:
        while not (done := ray.wait([*self._starting, *self._busy], timeout=_PATIENCE)[0]):
            if not self._busy:
                note(f"Waiting for a free node in the cluster at {self.address}. See `ray status`.")
        return done[0]

    def _admit(self, answer: Any) -> None:
        worker = self._starting.pop(answer)
        try:
            code, gpu_precisions = ray.get(answer)
        except RayError as error:
            self._failed_starts += 1
            if self._failed_starts >= _MOST_LOSSES * self._count:
                raise BnqaError(
                    f"Workers at {self.address} do not start ({_gist(error)}). {_INSTALL}"
                ) from error
            self._start_workers()
            return
        if code != _code():
            raise BnqaError(f"A worker at {self.address} runs other code than this machine. {_INSTALL}")
        if self._gpu_precisions is None:
            self._gpu_precisions = gpu_precisions
        if gpu_precisions != self._gpu_precisions:
            raise BnqaError(
                f"The GPUs at {self.address} differ in the precisions that they have, so their results would "
                "differ. Start the nodes with the older ones with --num-gpus 0."
            )
        self._failed_starts = 0
        self._idle.append(worker)

    def _replace(self, worker: Any, losses: int, error: Exception) -> None:
        ray.kill(worker)
        if losses >= _MOST_LOSSES:
            raise BnqaError(
                f"{losses} workers at {self.address} died on the same part ({_gist(error)}). "
                "If memory ran out, start the nodes with a lower --num-cpus. Finished parts are cached."
            ) from error
        note(f"A worker at {self.address} was lost. Its part goes to another.")
        self._start_workers()


def _connect(address: str) -> None:
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ImportError, RuntimeError, ValueError, RayError) as error:
        raise BnqaError(
            f"Ray could not connect to {address} ({_gist(error)}). From a machine that is not one of the "
            f"cluster's nodes, use ray://HOST:10001. {_INSTALL}"
        ) from error


def _layout(nodes: Sequence[Mapping[str, float]], has_gpus: bool) -> tuple[int, int]:
    """The cores of each worker, and the number of workers."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    if has_gpus:
        cores = min(cpus // gpus for cpus, gpus in sizes if gpus)
        return min(cores, _MOST_CORES), sum(gpus for _, gpus in sizes)
    # The most cores in use, and then the fewest copies of the model.
    counts = {cores: sum(cpus // cores for cpus, _ in sizes) for cores in range(_MOST_CORES, 0, -1)}
    cores = max(counts, key=lambda cores: cores * counts[cores])
    return cores, max(counts[cores], 1)  # A cluster that scales from nothing needs a request to do so.


def _parts(inputs: list[Any], workers: int, largest: int) -> list[list[Any]]:
    """Texts of like length go together, as do pairs with one source, and the longest go first."""
    size = min(largest, len(inputs) // (workers * _PARTS_A_WORKER) + 1)
    texts = [str(item[0] if isinstance(item, tuple) else item) for item in inputs]
    order = sorted(range(len(inputs)), key=lambda at: (-len(texts[at]), texts[at]))
    return [[inputs[at] for at in order[start : start + size]] for start in range(0, len(order), size)]


def _code() -> str:
    return code_digest("models", "params", "text")


def _gist(error: Exception) -> str:
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return next((line for line in reversed(lines) if "Error: " in line), lines[0])[:200]
