"""The result cache, so that no model call is paid for twice."""

import hashlib
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import orjson
from filelock import FileLock

from bnqa.errors import BnqaError
from bnqa.files import cache_folder
from bnqa.progress import progress

Input = TypeVar("Input", bound=Hashable)
Signature = Mapping[str, Any]

_KEYS_A_QUERY = 900  # Under the variable limit of every SQLite build.


def cached(
    signature: Signature,
    inputs: Sequence[Input],
    compute: Callable[[list[Input]], Iterable[Mapping[Input, Any]]],
    label: str,
) -> list[Any]:
    """The result for each input, computing each distinct one that is not stored yet.

    `signature` holds all that decides a result besides the input. `compute` is called only if something
    is missing, so it is the place to load a model. It yields batches that map inputs to results, in any
    order, and each is committed at once. Inputs are strings or tuples; results are JSON values.
    """
    results = stored(signature, inputs)
    missing = [item for item in dict.fromkeys(inputs) if item not in results]
    if missing:
        key = _key_maker(signature)
        with _database() as database, progress(None, label, len(missing)) as bar:
            for batch in compute(missing):
                values = {
                    item: orjson.dumps(batch[item], option=orjson.OPT_SERIALIZE_NUMPY) for item in batch
                }
                with database:
                    rows = ((key(item), value) for item, value in values.items())
                    database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
                # Through JSON, so that a first run returns just what a rerun will.
                results.update((item, orjson.loads(value)) for item, value in values.items())
                bar.update(len(batch))
    return [results[item] for item in inputs]


def stored(signature: Signature, inputs: Iterable[Input]) -> dict[Input, Any]:
    """The results that the cache already holds."""
    key = _key_maker(signature)
    wanted = {key(item): item for item in set(inputs)}
    keys = sorted(wanted)
    results: dict[Input, Any] = {}
    with _database() as database:
        for start in range(0, len(keys), _KEYS_A_QUERY):
            chunk = keys[start : start + _KEYS_A_QUERY]
            query = f"SELECT key, value FROM results WHERE key IN ({','.join('?' * len(chunk))})"
            results.update(
                (wanted[found], orjson.loads(value)) for found, value in database.execute(query, chunk)
            )
    return results


def forget(signature: Signature, inputs: Iterable[Input]) -> None:
    """Drop results that have proved wrong."""
    key = _key_maker(signature)
    with _database() as database, database:
        database.executemany("DELETE FROM results WHERE key = ?", ((key(item),) for item in inputs))


def remembered(signature: Signature, compute: Callable[[], Any]) -> Any:
    """One value, computed the first time that it is asked for."""
    return cached(signature, [""], lambda _: [{"": compute()}], "Preparing")[0]


def _key_maker(signature: Signature) -> Callable[[Any], bytes]:
    prefix = hashlib.sha256(orjson.dumps(dict(signature), option=orjson.OPT_SORT_KEYS)).digest()
    return lambda item: hashlib.sha256(prefix + orjson.dumps(item)).digest()[:16]


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "results.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=600)) as database:
            with FileLock(path.with_suffix(".lock")):  # Entering WAL mode fails, not waits, on a busy file.
                database.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                    "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID"
                )
            yield database
    except sqlite3.DatabaseError as error:
        raise BnqaError(
            f"{path}: the result cache cannot be used ({error}). If the disk is full, make room. "
            "If the file is damaged, move it away, and its results will be computed again."
        ) from error
