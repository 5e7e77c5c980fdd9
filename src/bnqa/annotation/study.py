"""What both tasks share: anonymous ids, the page that a person sees, and the file that keeps their work."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from filelock import FileLock, Timeout

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_objects


class Text(NamedTuple):
    label: str
    text: str
    language: str


class Page(NamedTuple):
    key: str  # Names what is asked, so that a second click or an old tab cannot answer something else.
    done: int
    total: int
    texts: Sequence[Text] = ()  # None once the person has finished.


def person_id(typed: str) -> str:
    """The id that a person typed, or a new one. Only ids of our making pass, so no name is ever stored."""
    name = typed.strip().lower() or f"p-{secrets.token_hex(3)}"
    if not re.fullmatch("p-[0-9a-f]{6}", name):
        raise BnqaError("An id looks like p-3fa91c. Check yours, or leave the box empty to get a new one.")
    return name


def key_of(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()[:16]


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Two apps on one file would not see each other's work, and would overwrite each other's export."""
    path = path.resolve()
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout as error:
        raise BnqaError(
            f"{path}: another `bnqa annotate` is saving to it. One takes several people at once: "
            "use its address, stop it, or give --out another name."
        ) from error
    with held:
        yield


class Journal:
    """JSON Lines that only grow. A record is on the disk before the person sees the next page."""

    def __init__(self, path: Path, fields: Sequence[str]) -> None:
        self.path = path
        self.earlier = read_objects(path) if path.exists() else []
        for number, record in enumerate(self.earlier, 1):
            if missing := [field for field in fields if field not in record]:
                raise BnqaError(
                    f"{path}, record {number}: has no {missing[0]}, so it is not from this task. "
                    "Give --out another name."
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:  # Also finds an unwritable place before anyone starts.
            if self.earlier and not path.read_bytes().endswith(b"\n"):
                file.write(b"\n")

    def append(self, record: dict[str, Any]) -> None:
        try:
            size = self.path.stat().st_size
            try:
                with self.path.open("ab") as file:
                    file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                os.truncate(self.path, size)  # Half a line would spoil the next one.
                raise
        except OSError as error:
            raise BnqaError(f"Not saved ({error.strerror}). Tell the organizer, then try again.") from error
