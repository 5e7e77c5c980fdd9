"""Progress and notes, on standard error so that output stays clean."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from tqdm import tqdm

_collectors: list[list[str]] = []


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """A bar that appears only once work proves long, and updates rarely in a log file."""
    interval = 0.2 if sys.stderr.isatty() else 20
    return tqdm(items, desc=label, total=total, delay=2, mininterval=interval, maxinterval=30, leave=None)


def note(message: str) -> None:
    if _collectors:
        _collectors[-1].append(message)
    else:
        tqdm.write(message, file=sys.stderr)


note_once = cache(note)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """Gather notes in place of showing them, as on a worker whose output nobody sees."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()
