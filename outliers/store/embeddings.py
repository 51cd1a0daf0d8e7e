"""The cache of embeddings. It is disposable, so a fault in it only costs time."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress

from outliers.files import cache_folder


def cached_embeddings(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), closing(_connect()) as connection:
        for key in keys:
            found.update(connection.execute("SELECT key, vector FROM vectors WHERE key = ?", [key]))
    return found


def save_embeddings(vectors: Mapping[bytes, bytes]) -> None:
    with suppress(sqlite3.Error, OSError), closing(_connect()) as connection, connection:
        connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())


def _connect() -> sqlite3.Connection:
    cache_folder().mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(cache_folder() / "embeddings.sqlite")
    connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    return connection
