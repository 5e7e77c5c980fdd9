"""The result cache's SQLite file: its rows, taking turns at it, and rebuilding it after damage.

A row's key is its signature's tag and then a hash of signature and input, so that the results of one job lie
together however large the file grows. The tag alone is the key of the signature itself. A value is JSON and a
checksum. Rows that bnqa 0.1 wrote have neither tag nor checksum.
"""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import orjson
from filelock import FileLock

from bnqa.errors import BnqaError
from bnqa.files import cache_folder, replacing
from bnqa.models.cache_salvage import surviving_rows
from bnqa.progress import note

Outcome = TypeVar("Outcome")
Row = tuple[bytes, bytes]

TAG_BYTES, HASH_BYTES = 8, 16
TABLE = "results (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID"
GARBLED = object()


def cache_path() -> Path:
    return cache_folder() / "results.sqlite"


def sealed(key: bytes, json: bytes) -> Row:
    return key, json + zlib.crc32(key + json).to_bytes(4)


def unsealed(key: bytes, value: bytes) -> Any:
    """The row's result, or GARBLED."""
    try:
        if len(key) == HASH_BYTES:
            return orjson.loads(value)
        json = value[:-4]
        return orjson.loads(json) if zlib.crc32(key + json).to_bytes(4) == value[-4:] else GARBLED
    except (TypeError, ValueError):
        return GARBLED


def insert(database: sqlite3.Connection, rows: Iterable[Row]) -> int:
    """Add the rows whose keys are new, and count them."""
    return database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows).rowcount


def with_cache(work: Callable[[sqlite3.Connection], Outcome]) -> Outcome:
    """Do the work as one transaction. If the file proves damaged, rebuild it and do the work again."""
    with _turn() as path:
        try:
            with _opened(path) as database:
                return work(database)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            note(f"{path}: the result cache is damaged ({error}). Saving what can be read.")
        _rebuild(path)
        with _opened(path) as database:
            return work(database)


def rebuild() -> None:
    with _turn() as path:
        if not path.exists():
            raise BnqaError(f"{path}: there is no result cache. Check BNQA_CACHE.")
        _rebuild(path)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "unsupported file format" in str(error)


@contextmanager
def _turn() -> Iterator[Path]:
    """No process has the file open outside its turn, so a rebuild can replace it while others run."""
    path = cache_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            yield path
    except (sqlite3.DatabaseError, OSError) as error:
        raise BnqaError(
            f"{path}: the result cache cannot be used ({error}). What it holds is kept. Make room on its "
            "disk, or set BNQA_CACHE to a folder that you can write to; if neither is the cause, "
            "run `bnqa cache repair`."
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, timeout=600)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA secure_delete = ON;"  # Or a rebuild would bring back results that were dropped as wrong.
            f"CREATE TABLE IF NOT EXISTS {TABLE}"
        )
        with database:
            yield database


def _rebuild(path: Path) -> None:
    aside = path.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 10**9}.sqlite")
    with replacing(path) as draft:
        with _opened(draft) as database:
            insert(database, (row for row in surviving_rows(path) if unsealed(*row) is not GARBLED))
            (saved,) = database.execute(
                f"SELECT count(*) FROM results WHERE length(key) > {TAG_BYTES}"
            ).fetchone()
        for suffix in ("-wal", "-shm", ""):
            if Path(f"{path}{suffix}").exists():
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    note(f"{saved:,} results were saved. Any others will be computed again. The old file is {aside}.")
