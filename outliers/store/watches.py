"""What is watched: the user's watches, and the pages of each."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import groupby

from outliers.store.database import packed_json, unpacked_json
from outliers.watching.records import Conditions, Intervals, Watch, WatchedPage, WatchRules, Window
from outliers.watching.variables import escaped

_RULES = "selector, usual_gap, least_gap, greatest_gap, name, paused, rules"
_NOT_PAUSED = (
    "pages.id NOT IN"
    " (SELECT pages.id FROM watches CROSS JOIN pages ON watch = watches.id WHERE paused)"
)
_PAGES = f"SELECT {', '.join(WatchedPage._fields)} FROM pages"


class Watches:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def get(self, watch: int) -> Watch | None:
        return next(self._where("id = ?", watch), None)

    def at(self, url: str) -> list[Watch]:
        return list(self._where("url = ?", url))

    def named(self, name: str) -> Watch | None:
        return next(self._where("name = ? AND name != ''", name), None)

    def all(self) -> list[Watch]:
        return list(self._where("1"))

    def count(self) -> int:
        return self._run("SELECT count(*) FROM watches").fetchone()[0]

    def with_pages(self) -> Iterator[tuple[Watch, list[WatchedPage]]]:
        """Yield each watch with its pages, holding no more than one site in memory."""
        columns = ", ".join(f"pages.{name}" for name in WatchedPage._fields)
        rows = self._run(
            f"SELECT watches.id, watches.url, {_RULES}, {columns}"
            " FROM watches CROSS JOIN pages ON watch = watches.id ORDER BY watches.id"
        )
        for (watch, url, *rules), group in groupby(rows, key=lambda row: row[:9]):
            yield (
                Watch(watch, url, _rules_from(*rules)),
                sorted(WatchedPage._make(row[9:]) for row in group),
            )

    def add(self, url: str, rules: WatchRules) -> Watch:
        watch = self._run(
            f"INSERT INTO watches (url, is_site, {_RULES}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (url, rules.window is not None, *_row_of(rules)),
        ).lastrowid
        assert watch is not None
        return Watch(watch, url, rules)

    def set_rules(self, watch: int, rules: WatchRules) -> None:
        columns = _RULES.replace(",", " = ?,")
        self._run(f"UPDATE watches SET {columns} = ? WHERE id = ?", (*_row_of(rules), watch))

    def move(self, watch: int, url: str) -> None:
        """Give the watch of one page another address."""
        self._run("UPDATE watches SET url = ? WHERE id = ?", (url, watch))
        self._run("UPDATE pages SET url = ?, final_url = NULL WHERE watch = ?", (url, watch))

    def remove(self, watch: int) -> None:
        """Delete a watch with all of its pages, versions and events."""
        self._run("DELETE FROM watches WHERE id = ?", [watch])

    def with_moved_links(self) -> list[Watch]:
        return list(self._where("links_moved AND NOT paused"))

    def set_links_moved(self, watch: int, moved: bool) -> None:
        self._run("UPDATE watches SET links_moved = ? WHERE id = ?", (moved, watch))

    def _where(self, condition: str, *values: object) -> Iterator[Watch]:
        query = f"SELECT id, url, {_RULES} FROM watches WHERE {condition} ORDER BY id"
        for watch, url, *rules in self._run(query, values).fetchall():
            yield Watch(watch, url, _rules_from(*rules))


class StoredPages:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def get(self, page: int) -> WatchedPage | None:
        return next(iter(self._where("id = ?", page)), None)

    def at(self, url: str) -> list[WatchedPage]:
        return self._where("url = ? ORDER BY id", url)

    def find(self, watch: int, url: str) -> WatchedPage | None:
        return next(iter(self._where("watch = ? AND url = ?", watch, url)), None)

    def among(self, watch: int, urls: Sequence[str]) -> list[WatchedPage]:
        return self._where(f"watch = ? AND url IN ({', '.join('?' * len(urls))})", watch, *urls)

    def leading_to(self, watch: int, url: str) -> list[WatchedPage]:
        # The plus sign keeps SQLite from reading every page of the site.
        return self._where("(url = ? OR final_url = ?) AND +watch = ?", url, url, watch)

    def of(self, watch: int) -> list[WatchedPage]:
        return self._where("watch = ? ORDER BY id", watch)

    def all(self) -> list[WatchedPage]:
        return self._where("1 ORDER BY id")

    def due(self, by: float) -> list[int]:
        """Return the ids of the pages to visit, the longest overdue first, from the index alone."""
        query = f"SELECT id FROM pages WHERE due <= ? AND {_NOT_PAUSED} ORDER BY due"
        return [page for (page,) in self._run(query, [by])]

    def nearly_due(self, now: float, seconds: float, share: float) -> list[int]:
        """Return those due within some seconds and within a share of their least interval."""
        rows = self._run(
            "SELECT pages.id FROM pages JOIN watches ON watches.id = watch"
            " WHERE due > :now AND due <= :now + :seconds"
            " AND due <= :now + :share * least_gap AND NOT paused ORDER BY due",
            {"now": now, "seconds": seconds, "share": share},
        )
        return [page for (page,) in rows]

    def next_due(self) -> float | None:
        query = f"SELECT min(due) FROM pages WHERE due IS NOT NULL AND {_NOT_PAUSED}"
        return self._run(query).fetchone()[0]

    def add(self, watch: int, url: str, due: float) -> WatchedPage:
        page = self._run(
            "INSERT INTO pages (watch, url, due) VALUES (?, ?, ?)", (watch, url, due)
        ).lastrowid
        return self._where("id = ?", page)[0]

    def bring_forward(self, page: int, due: float) -> None:
        self._run("UPDATE pages SET due = ? WHERE id = ? AND due > ?", (due, page, due))

    def save(self, page: WatchedPage) -> None:
        columns = ", ".join(f"{name} = ?" for name in WatchedPage._fields[3:])
        self._run(f"UPDATE pages SET {columns} WHERE id = ?", (*page[3:], page.id))

    def _where(self, condition: str, *values: object) -> list[WatchedPage]:
        return list(map(WatchedPage._make, self._run(f"{_PAGES} WHERE {condition}", values)))


def _row_of(rules: WatchRules) -> tuple[object, ...]:
    """What queries need has columns of its own, as SQLite before 3.38 may lack JSON."""
    rest = asdict(rules)
    selector, intervals, name, paused = map(rest.pop, ("selector", "intervals", "name", "paused"))
    return selector, *intervals.values(), name, paused, packed_json(rest)


@lru_cache  # The watches of one list share their rules.
def _rules_from(
    selector: str, usual: float, least: float, greatest: float, name: str, paused: int, rest: bytes
) -> WatchRules:
    values = _with_tuples(unpacked_json(rest))
    if "conditions" not in values:  # Version 1 wrote it, when `${NAME}` was plain text.
        values["headers"] = {header: escaped(text) for header, text in values["headers"].items()}
        values["notify"] = tuple(map(escaped, values["notify"]))
    window, conditions = values.pop("window"), values.pop("conditions", None)
    return WatchRules(
        selector=selector,
        intervals=Intervals(usual, least, greatest),
        name=name,
        paused=bool(paused),
        window=window and Window(**_with_tuples(window)),
        conditions=conditions and Conditions(**_with_tuples(conditions)),
        **values,
    )


def _with_tuples(values: dict) -> dict:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
