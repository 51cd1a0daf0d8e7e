"""The log of events, and the outbox of those that someone has yet to be told of."""

import heapq
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain

from outliers.store.database import packed_json, unpacked_json
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.records import Event, LoggedEvent

TERMINAL = ""
"""The target that stands for a run's own output."""

MAX_HELD_EVENTS = 50
"""A noisy page is held back at every visit, so only its latest such entries stay."""

_ENTRIES = (
    "SELECT events.id, time, watch, pages.url, selector, version, kind, summary, alert,"
    " differences, name"
    " FROM events JOIN pages ON pages.id = page JOIN watches ON watches.id = watch"
)
_WAITING = f"{_ENTRIES} JOIN outbox ON event = events.id WHERE target = ?"


class Events:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def add(self, page: int, time: float, event: Event, version: int | None = None) -> int:
        summary = event.summary.encode(errors="replace").decode()
        added = self._run(
            "INSERT INTO events (page, time, kind, alert, summary, version, differences)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (page, time, event.kind, event.alert, summary, version, _differences(event)),
        ).lastrowid
        if event.kind == "held":
            self._run(
                "DELETE FROM events WHERE id IN (SELECT id FROM events"
                " WHERE page = ? AND kind = 'held' ORDER BY id DESC LIMIT -1 OFFSET ?)",
                (page, MAX_HELD_EVENTS),
            )
        assert added is not None
        return added

    def latest(
        self, pages: Sequence[int] | None, *, since: float, alerts_only: bool, limit: int | None
    ) -> list[LoggedEvent]:
        """Return the last entries of some pages or of all, oldest first."""
        query = f"{_ENTRIES} WHERE time >= ? AND alert >= ? {{}} ORDER BY events.id DESC LIMIT ?"
        rows: Iterable[tuple]
        if pages is None:
            rows = self._run(query.format(""), (since, alerts_only, limit or -1))
        else:
            # A query for each page, as a site has more pages than a query may have variables.
            query = query.format("AND page = ?")
            found = (self._run(query, (since, alerts_only, page, limit or -1)) for page in pages)
            rows = chain.from_iterable(found)
        return list(_entries(sorted(heapq.nlargest(limit, rows) if limit else rows)))

    def of_version(self, page: int, version: int) -> LoggedEvent | None:
        """Return the entry that tells why a version was stored."""
        rows = self._run(f"{_ENTRIES} WHERE page = ? AND version = ?", (page, version))
        return next(_entries(rows.fetchall()), None)


class Outbox:
    """An alert enters in the transaction that records it, and leaves once it has been delivered."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def add(self, event: int, targets: Iterable[str], *, from_run: bool) -> None:
        for target in targets:
            self._run(
                "INSERT OR IGNORE INTO outbox (target, event, from_run) VALUES (?, ?, ?)",
                (target, event, from_run),
            )

    def counts(self) -> dict[str, int]:
        return dict(self._run("SELECT target, count(*) FROM outbox GROUP BY target"))

    def waiting(self, target: str, limit: int = -1) -> list[LoggedEvent]:
        """Return the alerts that the target has not refused, oldest first."""
        query = f"{_WAITING} AND NOT refusals ORDER BY event LIMIT ?"
        return list(_entries(self._run(query, (target, limit))))

    def to_retry(self, target: str, now: float) -> list[LoggedEvent]:
        query = f"{_WAITING} AND refusals AND retry_at <= ? ORDER BY event"
        return list(_entries(self._run(query, (target, now))))

    def undelivered(self) -> dict[int, int]:
        """Return how many alerts of each watch some notification URL has yet to take."""
        rows = self._run(
            "SELECT watch, count(DISTINCT event) FROM outbox JOIN events ON events.id = event"
            " JOIN pages ON pages.id = page WHERE target != ? GROUP BY watch",
            [TERMINAL],
        )
        return dict(rows)

    def refusals(self, target: str, event: int) -> int:
        query = "SELECT coalesce(max(refusals), 0) FROM outbox WHERE target = ? AND event = ?"
        return self._run(query, (target, event)).fetchone()[0]

    def set_aside(self, target: str, event: int, until: float) -> None:
        """Keep a refused alert out of the others' way."""
        self._run(
            "UPDATE outbox SET refusals = refusals + 1, retry_at = ?"
            " WHERE target = ? AND event = ?",
            (until, target, event),
        )

    def mark_delivered(self, target: str, entries: Iterable[LoggedEvent]) -> None:
        for entry in entries:
            self._remove(target, entry.id)

    def readdress(self, targets: Sequence[str], watch: int | None = None) -> None:
        """Hand to `targets` what waits for the earlier targets of a watch, or else of a run."""
        rows = self._run(
            "SELECT target, event FROM outbox JOIN events ON events.id = event"
            " JOIN pages ON pages.id = page WHERE from_run = ? AND coalesce(watch = ?, 1)",
            (watch is None, watch),
        ).fetchall()
        for target, event in rows:
            if target != TERMINAL and target not in targets:
                self._remove(target, event)
                self.add(event, targets, from_run=watch is None)

    def _remove(self, target: str, event: int) -> None:
        self._run("DELETE FROM outbox WHERE target = ? AND event = ?", (target, event))


def _differences(event: Event) -> bytes:
    return packed_json({"edits": [*map(asdict, event.edits)], "held": [*map(asdict, event.held)]})


def _entries(rows: Iterable[tuple]) -> Iterator[LoggedEvent]:
    for *where, version, kind, summary, alert, differences, name in rows:
        number, time, watch, url, selector = where
        found = unpacked_json(differences)
        edits = tuple(Edit(**edit) for edit in found["edits"])
        held = tuple(Held(**one) for one in found["held"])
        event = Event(kind, summary, bool(alert), edits, held)
        yield LoggedEvent(number, time, watch, url, selector, event, version, name)
