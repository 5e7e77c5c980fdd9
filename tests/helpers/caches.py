"""Result caches as bnqa 0.1 wrote them."""

import hashlib
import sqlite3
from contextlib import closing

import orjson


def write_first_release_cache(path, signature, results):
    prefix = hashlib.sha256(orjson.dumps(signature, option=orjson.OPT_SORT_KEYS)).digest()
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "PRAGMA journal_mode = WAL;"
            "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID"
        )
        for item, result in results.items():
            key = hashlib.sha256(prefix + orjson.dumps(item)).digest()[:16]
            database.execute("INSERT INTO results VALUES (?, ?)", (key, orjson.dumps(result)))
