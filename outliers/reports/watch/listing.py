"""`watch list`. Headers and notification URLs are secrets, so it shows neither."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from outliers.phrases import counted, listed
from outliers.reports.data import print_data, write_csv
from outliers.reports.terminal import Column, print_aligned, print_table
from outliers.reports.watch.events import clock_time, watch_name
from outliers.watching.records import Watch, WatchedPage, moment

Listing = Iterable[tuple[Watch, Sequence[WatchedPage]]]

_COLUMNS = [
    Column("id", "right", wrap=False),
    Column("status", wrap=False),
    Column("last version", wrap=False),
    Column("next visit (UTC)", wrap=False),
    Column("page"),
]
_MAX_COLOURED_ROWS = 1000  # Laying out more for a terminal takes seconds.
_STYLES = {"ok": "", "waiting": "", "left": "dim", "alias": "dim", "paused": "dim"}
_CSV_COLUMNS = ("id", "name", "url", "selector", "tags", "status", "last_version", "next_visit")


def print_listing(listing: Listing, form: str, *, every_page: bool) -> None:
    if form in ("json", "jsonl"):
        watches = [_watch_data(watch, pages) for watch, pages in listing]
        print_data(form, {"watches": watches}, watches, ())
        return
    if form == "csv":
        parts = (
            (w, part)
            for w, pages in listing
            for part in ([[p] for p in pages] if every_page else [pages])
        )
        write_csv(_CSV_COLUMNS, (_cells(watch, pages) for watch, pages in parts))
        return
    if every_page:
        rows = [_row(watch, [page], page.url) for watch, pages in listing for page in pages]
    else:
        rows = [_row(watch, pages, _title(watch, pages)) for watch, pages in listing]
    if len(rows) > _MAX_COLOURED_ROWS:
        print_aligned(_COLUMNS, rows)
    else:
        print_table(_COLUMNS, rows, [_STYLES.get(row[1], "yellow") for row in rows])
    statuses = Counter(row[1] for row in rows).most_common()
    total = counted(len(rows), *(["page"] if every_page else ["watch", "watches"]))
    print(f"\n{total}: {listed([f'{count:,} {name}' for name, count in statuses], len(statuses))}.")


def status_of(watch: Watch, page: WatchedPage) -> str:
    return "paused" if watch.rules.paused else page.status


def _row(watch: Watch, pages: Sequence[WatchedPage], name: str) -> tuple[int, str, str, str, str]:
    rules = watch.rules
    changed = max((page.changed for page in pages if page.changed is not None), default=None)
    due = min(
        (page.due for page in pages if page.due is not None and not rules.paused), default=None
    )
    name = " ".join(
        [watch_name(name, rules.selector, rules.name), *(f"#{tag}" for tag in rules.tags)]
    )
    return watch.id, status_of(watch, pages[0]), clock_time(changed), clock_time(due), name


def _cells(watch: Watch, pages: Sequence[WatchedPage]) -> dict[str, object]:
    rules = watch.rules
    _, status, changed, due, _ = _row(watch, pages, "")
    cells = (
        watch.id,
        rules.name,
        pages[0].url,
        rules.selector,
        ", ".join(rules.tags),
        status,
        changed,
        due,
    )
    return dict(zip(_CSV_COLUMNS, cells, strict=True))


def _title(watch: Watch, pages: Sequence[WatchedPage]) -> str:
    if watch.rules.window is None:
        return watch.url
    inside = [page for page in pages if page.depth is not None]
    limit = ", its limit" if len(inside) >= watch.rules.window.max_pages else ""
    own = sum(page.status != "alias" for page in inside)
    return f"{watch.url} (a site, {counted(own, 'page')}{limit})"


def _watch_data(watch: Watch, pages: Sequence[WatchedPage]) -> dict[str, Any]:
    rules = watch.rules
    return {
        "id": watch.id,
        "name": rules.name or None,
        "tags": rules.tags,
        "paused": rules.paused,
        "url": watch.url,
        "selector": rules.selector or None,
        "ignore": rules.ignore,
        "crawl": rules.window and asdict(rules.window),
        "every_seconds": rules.intervals.usual,
        "min_interval_seconds": rules.intervals.minimum,
        "max_interval_seconds": rules.intervals.maximum,
        "pages": [
            {
                "url": page.url,
                "status": page.status,
                "depth": page.depth,
                "last_visit": page.visited and moment(page.visited),
                "last_version": page.changed and moment(page.changed),
                "next_visit": moment(page.due) if page.due and not rules.paused else None,
            }
            for page in pages
        ],
    }
