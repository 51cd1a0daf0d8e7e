"""Each page's visits, stored versions and prices."""

import sqlite3
import zlib
from collections.abc import Iterable

from outliers.errors import OutliersError
from outliers.store.database import detecting_damage, transaction
from outliers.watching.changes.offers import Price
from outliers.watching.records import DAY, Copy, PricePoint, StoredVersion, VisitRecord

MAX_VISIT_AGE = 400 * DAY
"""Only `watch stats` looks further back than a day, and this shows it a whole year."""


class Visits:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def add(self, page: int, visit: VisitRecord) -> None:
        self._run("INSERT INTO visits VALUES (NULL, ?, ?, ?, ?)", (page, *visit))

    def forget_old(self, now: float) -> None:
        self._run("DELETE FROM visits WHERE time < ?", [now - MAX_VISIT_AGE])

    def of(self, page: int, since: float = 0) -> list[VisitRecord]:
        query = "SELECT time, mark, changed FROM visits WHERE page = ? AND +time >= ? ORDER BY id"
        rows = self._run(query, (page, since))
        return [VisitRecord(time, mark, bool(changed)) for time, mark, changed in rows]

    def count(self, after: float, until: float) -> int:
        query = "SELECT count(*) FROM visits WHERE time > ? AND time <= ?"
        return self._run(query, (after, until)).fetchone()[0]


class Versions:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._run = connection.execute

    def add(self, page: int, time: float, content_type: str, body: bytes) -> int | None:
        self._run("DELETE FROM copies WHERE page = ?", [page])
        return self._run(
            "INSERT INTO versions (page, time, content_type, body) VALUES (?, ?, ?, ?)",
            (page, time, content_type, zlib.compress(body)),
        ).lastrowid

    def save_copy(self, page: int, time: float, content_type: str, body: bytes) -> None:
        """Keep a body that differs from the newest version only in noise, until the next one."""
        self._run(
            "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?)",
            (page, time, content_type, zlib.compress(body)),
        )

    def latest_copy(self, page: int) -> Copy | None:
        """Return the body that was last read, which the next one is judged against."""
        columns = "SELECT time, content_type, body"
        for rows in ("copies WHERE page = ?", "versions WHERE page = ? ORDER BY id DESC LIMIT 1"):
            if row := self._run(f"{columns} FROM {rows}", [page]).fetchone():
                return Copy(row[0], row[1], _body(row[2]))
        return None

    def times(self, page: int) -> dict[int, float]:
        """Return the time of each of a page's versions by its id, oldest first."""
        return dict(self._run("SELECT id, time FROM versions WHERE page = ? ORDER BY id", [page]))

    def get(self, version: int) -> StoredVersion:
        query = "SELECT time, content_type, body FROM versions WHERE id = ?"
        if (row := self._run(query, [version]).fetchone()) is None:
            raise OutliersError(f"version {version} was deleted a moment ago; try again")
        return StoredVersion(version, row[0], row[1], _body(row[2]))

    def of(self, page: int) -> list[StoredVersion]:
        return [self.get(version) for version in self.times(page)]

    def delete(self, page: int, versions: Iterable[int]) -> int:
        """Delete some of a page's versions, and return how many compressed bytes they held.

        The newest always stays, and so do the events that told of the others.
        """
        with transaction(self._connection):
            doomed = set(versions).intersection(list(self.times(page))[:-1])
            freed = 0
            for version in doomed:
                query = "SELECT length(body) FROM versions WHERE id = ?"
                freed += self._run(query, [version]).fetchone()[0]
                self._run("DELETE FROM versions WHERE id = ?", [version])
        return freed


class Prices:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def add(self, page: int, point: PricePoint) -> None:
        row = (page, point.time, *point.price, point.alerted)
        self._run("INSERT INTO prices VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def of(self, page: int) -> list[PricePoint]:
        query = "SELECT time, amount, text, alerted FROM prices WHERE page = ? ORDER BY id"
        rows = self._run(query, [page])
        return [PricePoint(time, Price(*price), bool(alerted)) for time, *price, alerted in rows]

    def since_alert(self, page: int) -> list[Price]:
        """Return the prices from the last one that met a condition, oldest first."""
        query = (
            "SELECT amount, text FROM prices WHERE page = :page AND id >="
            " (SELECT coalesce(max(id), 0) FROM prices WHERE page = :page AND alerted) ORDER BY id"
        )
        return [Price(*row) for row in self._run(query, {"page": page})]

    def forget(self, page: int) -> None:
        self._run("DELETE FROM prices WHERE page = ?", [page])


@detecting_damage()
def _body(stored: bytes) -> bytes:
    return zlib.decompress(stored)
