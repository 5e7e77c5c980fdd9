"""Running batches through a model: side by side on a CPU's cores, and in halves where memory runs out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Generic, TypeVar

from bnqa.errors import BnqaError

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], batches: Iterable[Item], workers: int) -> Iterator[Result]:
    """Each batch's result as it is ready. Workers of one thread each beat one worker with all the threads."""
    if workers == 1:
        yield from map(work, batches)
        return
    import torch

    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
    try:
        for done in as_completed([pool.submit(work, batch) for batch in batches]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)  # So that Ctrl-C need not wait for the queue.
        torch.set_num_threads(threads)


def filled(items: Iterable[Item], size_of: Callable[[Item], int], budget: int) -> list[list[Item]]:
    """Batches of about `budget`. The longest go first, so workers end together and memory fails early."""
    batches: list[list[Item]] = []
    for item in sorted(items, key=size_of, reverse=True):
        if not batches or len(batches[-1]) * size_of(batches[-1][0]) >= budget:
            batches.append([])
        batches[-1].append(item)
    return batches


class Halving(Generic[Item, Result]):
    """`work`, given a batch in halves when memory has proved too small for one of its size."""

    def __init__(
        self,
        work: Callable[[Sequence[Item]], Iterable[Result]],
        size_of: Callable[[Item], int],
        room: float = float("inf"),
    ) -> None:
        self._work, self._size_of, self._room = work, size_of, room

    def __call__(self, batch: Sequence[Item]) -> list[Result]:
        size = len(batch) * max(map(self._size_of, batch))
        if len(batch) == 1 or size <= self._room:
            try:
                return list(self._work(batch))
            except RuntimeError as error:
                on_cpu = "can't allocate memory" in str(error)
                if not on_cpu and "out of memory" not in str(error):
                    raise
                if len(batch) == 1 and on_cpu:
                    raise MemoryError from error
                if len(batch) == 1:
                    raise BnqaError(
                        "Too little GPU memory for one text. Free some, use a smaller model, "
                        "or set CUDA_VISIBLE_DEVICES to nothing to use the CPU."
                    ) from error
                self._room = size * 3 // 4
        half = len(batch) // 2
        return self(batch[:half]) + self(batch[half:])
