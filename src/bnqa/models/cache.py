"""The result cache, so that no model call is paid for twice."""

import hashlib
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import orjson

from bnqa.models.cache_file import (
    GARBLED,
    HASH_BYTES,
    TAG_BYTES,
    Row,
    cache_path,
    insert,
    sealed,
    unsealed,
    with_cache,
)
from bnqa.progress import note, progress

Input = TypeVar("Input", bound=Hashable)
Signature = Mapping[str, Any]
Compute = Callable[[list[Input]], Iterable[Mapping[Input, Any]]]

_KEYS_A_QUERY = 900  # Under the variable limit of every SQLite build.
_PRECISIONS = ("float32", "float16", "bfloat16", "int8")
_is_bypassed = ContextVar("is_bypassed", default=False)


def cached(signature: Signature, inputs: Sequence[Input], compute: Compute[Input], label: str) -> list[Any]:
    """The result for each input, computing each distinct one that is not stored yet.

    `signature` holds all that decides a result besides the input. `compute` is called only if something
    is missing, so it is the place to load a model. It yields batches that map inputs to results, in any
    order, and each is committed at once. Inputs are strings or tuples; results are JSON values.
    """
    results = reusable(signature, inputs)
    if missing := list(dict.fromkeys(item for item in inputs if item not in results)):
        _point_to_other_precisions(signature, missing)
        with progress(None, label, len(missing)) as bar:
            for batch in compute(missing):
                if _is_bypassed.get():
                    results.update((item, orjson.loads(_json(batch[item]))) for item in batch)
                else:
                    results.update(_store(signature, batch))
                bar.update(len(batch))
    return [results[item] for item in inputs]


def stored(signature: Signature, inputs: Iterable[Input]) -> dict[Input, Any]:
    """The results that the cache already holds."""
    key = _key_maker(signature)
    return with_cache(partial(_read, {key(item): item for item in inputs}))


def reusable(signature: Signature, inputs: Iterable[Input]) -> dict[Input, Any]:
    """The stored results that may stand in for a model's work. Within `uncached` there are none."""
    return {} if _is_bypassed.get() else stored(signature, inputs)


def forget(signature: Signature, inputs: Iterable[Input]) -> None:
    """Drop results that have proved wrong."""
    keys = list(map(_key_maker(signature), inputs))
    with_cache(partial(_delete, keys + [key[TAG_BYTES:] for key in keys]))


def remembered(signature: Signature, compute: Callable[[], Any]) -> Any:
    """One value, computed the first time that it is asked for."""
    return (stored(signature, [""]) or _store(signature, {"": compute()}))[""]


@contextmanager
def uncached() -> Iterator[None]:
    """Within the block, `cached` computes every result and stores none, so that a trial reaches the model."""
    token = _is_bypassed.set(True)
    try:
        yield
    finally:
        _is_bypassed.reset(token)


def _store(signature: Signature, batch: Mapping[Input, Any]) -> dict[Input, Any]:
    """Commit a batch and give it back as a rerun will: through JSON, and yielding to a run that was first."""
    key = _key_maker(signature)
    items = {key(item): item for item in batch}
    rows = sorted(sealed(key, _json(batch[item])) for key, item in items.items())

    def commit(database: sqlite3.Connection) -> dict[Input, Any]:
        insert(database, [sealed(key("")[:TAG_BYTES], _described(signature))])
        earlier = _read(items, database) if insert(database, rows) < len(rows) else {}
        return {items[row[0]]: unsealed(*row) for row in rows} | earlier

    return with_cache(commit)


def _read(wanted: Mapping[bytes, Input], database: sqlite3.Connection) -> dict[Input, Any]:
    results: dict[Input, Any] = {}
    garbled = []
    for _ in ("tagged", "untagged"):
        for key, value in _select(database, sorted(wanted)):
            if (result := unsealed(key, value)) is GARBLED or key not in wanted:
                garbled.append(key)
            else:
                results[wanted[key]] = result
        wanted = {key[TAG_BYTES:]: item for key, item in wanted.items() if item not in results}
    if garbled:
        note(f"{cache_path()}: {len(garbled):,} results are garbled, and will be computed again.")
        _delete(garbled, database)
    return results


def _select(database: sqlite3.Connection, keys: list[bytes]) -> Iterator[Row]:
    for start in range(0, len(keys), _KEYS_A_QUERY):
        chunk = keys[start : start + _KEYS_A_QUERY]
        query = f"SELECT key, CAST(value AS BLOB) FROM results WHERE key IN ({','.join('?' * len(chunk))})"
        yield from database.execute(query, chunk)


def _delete(keys: list[bytes], database: sqlite3.Connection) -> None:
    database.executemany("DELETE FROM results WHERE key = ?", zip(keys))


def _point_to_other_precisions(signature: Signature, missing: list[Input]) -> None:
    """`auto` differs from a GPU to a laptop, where a merged cache would otherwise seem to hold nothing."""
    if (used := signature.get("precision")) not in _PRECISIONS:
        return
    sample = missing[:: len(missing) // 100 + 1]
    for other in _PRECISIONS:
        if other != used and 2 * len(stored({**signature, "precision": other}, sample)) > len(sample):
            note(
                f"Computing {len(missing):,} results in {used}. The cache has most or all of them in "
                f"{other}: to use those instead, set the precision to {other}."
            )


def _json(result: Any) -> bytes:
    return orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY)


def _described(signature: Signature) -> bytes:
    return orjson.dumps(dict(signature), option=orjson.OPT_SORT_KEYS)


def _key_maker(signature: Signature) -> Callable[[Any], bytes]:
    prefix = hashlib.sha256(_described(signature)).digest()
    tag = prefix[:TAG_BYTES]
    return lambda item: tag + hashlib.sha256(prefix + orjson.dumps(item)).digest()[:HASH_BYTES]
