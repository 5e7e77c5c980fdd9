"""Every batch of a run, settled beforehand, so that a resumed run sees just what an unbroken one does."""

from collections.abc import Sequence

import numpy as np

_BATCHES_A_POOL = 50


def plan_epoch(
    lengths: Sequence[int], batch_size: int, seed: Sequence[int], by_length: bool
) -> list[list[int]]:
    """Shuffled batches of example numbers. `by_length` sorts within pools, which leaves little padding."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(lengths)).tolist()
    if by_length:
        pools = chunks(order, batch_size * _BATCHES_A_POOL)
        order = [number for pool in pools for number in sorted(pool, key=lengths.__getitem__)]
    batches = chunks(order, batch_size)
    return [batches[at] for at in random.permutation(len(batches))]


def chunks(numbers: Sequence[int], size: int) -> list[list[int]]:
    return [list(numbers[start : start + size]) for start in range(0, len(numbers), size)]
