"""Progress and notes, on standard error so that output stays clean."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """A bar that appears only once work proves long, and updates rarely in a log file."""
    interval = 0.2 if sys.stderr.isatty() else 20
    return tqdm(items, desc=label, total=total, delay=2, mininterval=interval, maxinterval=30)


def note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
