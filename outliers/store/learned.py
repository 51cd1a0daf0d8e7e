"""What visits have taught: a page's last reading and schedule, and a site's links and posts."""

import sqlite3
from collections.abc import Container, Iterable, Sequence

from outliers.store.database import packed, packed_json, unpacked, unpacked_json
from outliers.watching.health import Health
from outliers.watching.rates import GapHistory
from outliers.watching.records import LastReading
from outliers.watching.schedule import RateEstimate


class Learned:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._run = connection.execute

    def reading(self, page: int) -> LastReading | None:
        query = "SELECT digest, headers, memory FROM readings WHERE page = ?"
        if (row := self._run(query, [page]).fetchone()) is None:
            return None
        return LastReading(digest=row[0], headers=unpacked_json(row[1]), memory=unpacked(row[2]))

    def save_reading(self, page: int, reading: LastReading) -> None:
        self._run(
            "INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)",
            (page, reading.digest, packed_json(reading.headers), packed(reading.memory)),
        )

    def forget_validators(self, page: int) -> None:
        """Make the next request for a page unconditional."""
        self._run("UPDATE readings SET headers = ? WHERE page = ?", (packed_json({}), page))

    def forget_digest(self, page: int) -> None:
        """Have the next body judged, even if its bytes are the last one's."""
        self._run("UPDATE readings SET digest = '' WHERE page = ?", [page])

    def schedule_state(self, page: int) -> tuple[Health, RateEstimate]:
        row = self._run("SELECT health, rhythm FROM habits WHERE page = ?", [page]).fetchone()
        if row is None:
            return Health(), RateEstimate()
        health, rhythm = map(unpacked_json, row)
        evidence = {name: _evidence(*rhythm[name]) for name in ("recent", "lasting")}
        return Health(health["failures"], tuple(health["told"])), RateEstimate(**rhythm | evidence)

    def save_schedule_state(
        self, page: int, health: Health, rhythm: RateEstimate, gap: float
    ) -> None:
        self._run(
            "INSERT OR REPLACE INTO habits VALUES (?, ?, ?, ?)",
            (page, gap, packed_json(health._asdict()), packed_json(rhythm._asdict())),
        )

    def wanted_gaps(self) -> Iterable[tuple[float, float, float]]:
        """Return the wanted, least and greatest gap of each page that is still visited."""
        return self._run(
            "SELECT coalesce(gap, usual_gap), least_gap, greatest_gap"
            " FROM pages JOIN watches ON watches.id = watch LEFT JOIN habits ON page = pages.id"
            " WHERE +due IS NOT NULL AND NOT paused"  # The table's order beats the index's.
        )

    def calendar(self, host: str) -> list[list[float]] | None:
        row = self._run("SELECT tallies FROM calendars WHERE host = ?", [host]).fetchone()
        return unpacked_json(row[0]) if row else None

    def save_calendar(self, host: str, tallies: list[list[float]]) -> None:
        self._run("INSERT OR REPLACE INTO calendars VALUES (?, ?)", (host, packed_json(tallies)))

    def links(self, page: int) -> list[str]:
        row = self._run("SELECT urls FROM links WHERE page = ?", [page]).fetchone()
        return unpacked(row[0]).split() if row else []

    def site_links(self, watch: int) -> dict[str, list[str]]:
        query = "SELECT url, urls FROM pages JOIN links ON page = id WHERE watch = ?"
        return {url: unpacked(urls).split() for url, urls in self._run(query, [watch])}

    def save_links(self, page: int, urls: Sequence[str]) -> None:
        self._run("INSERT OR REPLACE INTO links VALUES (?, ?)", (page, packed("\n".join(urls))))

    def fingerprints(self, watch: int) -> Container[str]:
        return _Fingerprints(self._connection, watch)

    def add_fingerprints(self, watch: int, fingerprints: Iterable[str]) -> None:
        self._connection.executemany(
            "INSERT OR IGNORE INTO fingerprints VALUES (?, ?)",
            ((watch, fingerprint) for fingerprint in fingerprints),
        )


class _Fingerprints:
    """A site's fingerprints, looked up one at a time, since a large forum has millions."""

    def __init__(self, connection: sqlite3.Connection, watch: int) -> None:
        self._connection, self._watch = connection, watch

    def __contains__(self, fingerprint: object) -> bool:
        query = "SELECT 1 FROM fingerprints WHERE watch = ? AND fingerprint = ?"
        return self._connection.execute(query, (self._watch, fingerprint)).fetchone() is not None


def _evidence(changed: list[list[float]], quiet: float) -> GapHistory:
    return GapHistory(tuple((gap, weight) for gap, weight in changed), quiet)
