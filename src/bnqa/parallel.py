"""Spreading a long stream of work over all cores, with the results of doing it in order on one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_CHARACTERS = 1_000_000
BATCHES_BEFORE_WORKERS = 20  # Less than this is done sooner than workers start.


def map_batches(
    function: Callable[[list[Item]], Result],
    items: Iterable[Item],
    size_of: Callable[[Item], int],
    slowness: int = 1,
) -> Iterator[Result]:
    """The function's result for each batch of items, in order. Only a few batches are in memory at once.

    Work that is `slowness` times slower than cleaning text goes to workers that much sooner.
    """
    batches = _batches(items, size_of)
    yield from map(function, islice(batches, BATCHES_BEFORE_WORKERS // slowness))
    pending: deque[Future[Result]] = deque()
    for batch in batches:
        import loky  # Unlike multiprocessing, it is safe beside threads and needs no guard in users' scripts.

        pending.append(loky.get_reusable_executor().submit(function, batch))
        if len(pending) > 2 * loky.cpu_count():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
