"""Looking into the result cache, and carrying it from one machine to another."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from bnqa.errors import BnqaError
from bnqa.files import replacing
from bnqa.models.cache import remembered, stored
from bnqa.models.cache_file import (
    GARBLED,
    HASH_BYTES,
    TAG_BYTES,
    Row,
    cache_path,
    insert,
    is_damage,
    unsealed,
    with_cache,
)
from bnqa.progress import note, progress

_ROWS_A_TURN = 100_000  # So that a running job waits only a moment for the cache.
_ABOUT_THE_MACHINE = {"hub", "folder", "cluster"}  # Remembered values, which no model computed.


class Contents(NamedTuple):
    counts: list[tuple[dict[str, Any], int]]  # Each signature, with its number of results.
    undescribed: int
    revisions: dict[str, str]


class Merged(NamedTuple):
    added: int
    present: int
    garbled: int


def contents() -> Contents:
    def count(database: sqlite3.Connection) -> tuple[list[tuple[Any, int]], int]:
        tags = f"SELECT substr(key, 1, {TAG_BYTES}), count(*) FROM results WHERE length(key) > {HASH_BYTES}"
        counts = dict(database.execute(f"{tags} GROUP BY 1"))
        rows = database.execute(f"SELECT key, value FROM results WHERE length(key) = {TAG_BYTES}").fetchall()
        (total,) = database.execute("SELECT count(*) FROM results").fetchone()
        described = [(unsealed(tag, value), counts.get(tag, 0)) for tag, value in rows]
        return [entry for entry in described if entry[0] is not GARBLED], total - len(rows)

    described, total = with_cache(count)
    models = sorted(signature["hub"] for signature, _ in described if "hub" in signature)
    return Contents(
        [(signature, n) for signature, n in described if n and not _ABOUT_THE_MACHINE & signature.keys()],
        total - sum(n for _, n in described),
        {model: pin["commit"] for model in models for pin in stored({"hub": model}, [""]).values()},
    )


def export(target: Path) -> None:
    """One whole file, whatever is writing to the cache."""
    if not cache_path().exists():
        raise BnqaError(f"{cache_path()}: there is no result cache. Check BNQA_CACHE.")
    _refuse_the_cache_itself(target)

    def copy(database: sqlite3.Connection) -> None:
        with replacing(target) as draft:
            try:
                database.execute("VACUUM INTO ?", [str(draft)])
            except sqlite3.OperationalError as error:
                raise OSError(str(error)) from error

    with_cache(copy)


def merge(source: Path) -> Merged:
    """Add another cache's results. Where both have one, this cache keeps its own."""
    _refuse_the_cache_itself(source)
    if not source.is_file():
        raise BnqaError(f"{source}: there is no such file. Make one with `bnqa cache export`.")
    added = total = garbled = 0
    models: dict[bytes, str] = {}
    try:
        with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as other:
            rows = other.execute("SELECT key, value FROM results WHERE typeof(key) = 'blob' ORDER BY key")
            if [column[1] for column in other.execute("PRAGMA table_info(results)")] != ["key", "value"]:
                raise sqlite3.OperationalError("its table has other columns")
            with progress(None, "Merging") as bar:
                while batch := rows.fetchmany(_ROWS_A_TURN):
                    sound = [row for row in batch if unsealed(*row) is not GARBLED]
                    added += _add(sound)
                    _reconcile_pins(sound, models, source)
                    total += sum(len(key) > TAG_BYTES for key, _ in sound)
                    garbled += len(batch) - len(sound)
                    bar.update(len(batch))
    except sqlite3.DatabaseError as error:
        if is_damage(error) and error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise BnqaError(
                f"{source}: it is damaged or cut short ({error}), and only {added:,} results were added. "
                "Copy it again, and merge again."
            ) from error
        raise BnqaError(
            f"{source}: not a result cache ({error}). Make one with `bnqa cache export`."
        ) from error
    return Merged(added, total - added, garbled)


def _add(rows: list[Row]) -> int:
    def add(database: sqlite3.Connection) -> int:
        insert(database, (row for row in rows if len(row[0]) == TAG_BYTES))
        # A tagged row would hide this cache's own untagged result for the same input.
        return database.executemany(
            "INSERT OR IGNORE INTO results SELECT ?, ? "
            "WHERE NOT EXISTS (SELECT 1 FROM results WHERE key = ?)",
            ((key, value, key[-HASH_BYTES:]) for key, value in rows if len(key) > TAG_BYTES),
        ).rowcount

    return with_cache(add)


def _reconcile_pins(rows: list[Row], models: dict[bytes, str], source: Path) -> None:
    """Say where a model's name means other weights there, and make those weights nameable with no network."""
    for key, value in rows:
        if len(key) == TAG_BYTES and "hub" in (signature := unsealed(key, value)):
            models[key] = signature["hub"]
        elif value.startswith(b'{"commit":'):
            theirs, model = unsealed(key, value), models.get(key[:TAG_BYTES])
            ours = _own_pin(key, model)
            if ours and ours["commit"] != theirs["commit"]:
                name = model.partition("@")[0] if model else "MODEL"
                if model:
                    remembered({"hub": f"{name}@{theirs['commit']}"}, theirs.copy)
                note(
                    f"{model or 'A model'} stays at {ours['commit'][:8]} here, but is at "
                    f"{theirs['commit'][:8]} in {source}. To use its results from there, name it as "
                    f"{name}@{theirs['commit']}."
                )


def _own_pin(key: bytes, model: str | None) -> Any:
    if model:
        return stored({"hub": model}, [""]).get("")
    # An untagged row does not say whose it is, but this cache's row for that model ends in the same hash.
    query = (
        "SELECT key, value FROM results WHERE key = ?1 OR key IN (SELECT CAST(key || ?1 AS BLOB) FROM tags)"
    )
    tags = f"WITH tags AS (SELECT key FROM results WHERE length(key) = {TAG_BYTES})"
    rows = with_cache(
        lambda database: database.execute(f"{tags} {query} ORDER BY length(key)", [key]).fetchall()
    )
    return next((pin for row in reversed(rows) if (pin := unsealed(*row)) is not GARBLED), None)


def _refuse_the_cache_itself(path: Path) -> None:
    if path.resolve() == cache_path().resolve():
        raise BnqaError(f"{path}: this is the cache in use. Name another file.")
