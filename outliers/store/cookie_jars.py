"""The cookies that sites have set, kept from visit to visit."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from outliers.sources.http.cookies import Cookie, Cookies
from outliers.store.database import packed_json, unpacked_json


class Jar(NamedTuple):
    seed: str
    """A digest of the cookies that the user gave. When those change, the jar starts afresh."""
    cookies: Cookies


class CookieJars:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def get(self, key: str) -> Jar | None:
        row = self._run("SELECT seed, cookies FROM cookie_jars WHERE key = ?", [key]).fetchone()
        return row and Jar(row[0], tuple(Cookie(*one) for one in unpacked_json(row[1])))

    def save(self, key: str, jar: Jar) -> None:
        row = (key, jar.seed, packed_json(jar.cookies))
        self._run("INSERT OR REPLACE INTO cookie_jars VALUES (?, ?, ?)", row)

    def keep_only(self, keys: Collection[str]) -> None:
        for (key,) in self._run("SELECT key FROM cookie_jars").fetchall():
            if key not in keys:
                self._run("DELETE FROM cookie_jars WHERE key = ?", [key])
