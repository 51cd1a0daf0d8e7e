"""The events of watched pages: as a log, and as a run's alerts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from time import gmtime, strftime
from typing import Any

from outliers.phrases import counted, shortened
from outliers.reports.data import print_data
from outliers.reports.notifications import Level
from outliers.reports.terminal import Column, print_table
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.word_diffs import excerpts
from outliers.watching.records import LoggedEvent, moment

_LEVELS: dict[str, Level] = {
    "changed": "info",
    "new": "info",
    "recovery": "ok",
    "outage": "broken",
    "topic": "broken",
}
_STYLES = {"ok": "green", "info": "", "warning": "yellow", "broken": "red"}
_SHOWN_DIFFERENCES = 5
_CSV_COLUMNS = ("id", "time", "watch", "name", "url", "selector", "kind", "alert", "summary")


def clock_time(time: float | None) -> str:
    return "" if time is None else strftime("%Y-%m-%d %H:%M", gmtime(time))


def watch_name(url: str, selector: str | None, name: str = "") -> str:
    if name:
        return f"{name} ({url})"
    return f"{url} [{selector}]" if selector else url


def entry_name(entry: LoggedEvent) -> str:
    return watch_name(entry.url, entry.selector, entry.name)


def entry_data(entry: LoggedEvent) -> dict[str, Any]:
    event = entry.event
    return {
        "id": entry.id,
        "time": moment(entry.time),
        "watch": entry.watch,
        "name": entry.name or None,
        "url": entry.url,
        "selector": entry.selector or None,
        "kind": event.kind,
        "alert": event.alert,
        "summary": event.summary,
        "edits": [asdict(edit) for edit in event.edits],
        "held": [asdict(held) for held in event.held],
    }


def print_entry_data(entries: Sequence[LoggedEvent], form: str) -> None:
    rows = [entry_data(entry) | {"time": moment(entry.time).isoformat()} for entry in entries]
    print_data(form, {"events": rows}, rows, _CSV_COLUMNS)


def print_entries(entries: Sequence[LoggedEvent], *, with_held: bool) -> None:
    rows: list[tuple[str, str, str]] = []
    styles: list[str] = []
    for entry in entries:
        event = entry.event
        held = held_lines(event.held) if with_held else []
        # The lines of what was held back repeat its summary, though not a remark after it.
        summary = (
            event.summary.partition("; ")[2] if event.kind == "held" and held else event.summary
        )
        details = [*filter(None, [summary]), *edit_lines(entry), *held]
        rows += [(clock_time(entry.time), event.kind, entry_name(entry))]
        rows += [("", "", f"  {line}") for line in details]
        styles += [_STYLES[level_of(entry)] if event.alert else "dim"]
        styles += ["" if event.alert else "dim"] * len(details)
    columns = [Column("time (UTC)", wrap=False), Column("event", wrap=False), Column("page")]
    print_table(columns, rows, styles)


def print_count(entries: Sequence[LoggedEvent]) -> None:
    alerts = sum(entry.event.alert for entry in entries)
    quiet = f", and {counted(len(entries) - alerts, 'event')} without one" * (alerts < len(entries))
    print(f"\n{counted(alerts, 'alert')}{quiet}.")


def held_lines(held: Sequence[Held]) -> list[str]:
    """Give one example for each reason."""
    examples = {one.reason: one for one in reversed(held)}
    return [
        f"held back ({reason}): {_change(examples[reason])}"
        + (f" (and {count - 1} more)" if count > 1 else "")
        for reason, count in Counter(one.reason for one in held).items()
    ]


def level_of(entry: LoggedEvent) -> Level:
    return _LEVELS.get(entry.event.kind, "warning")


def edit_lines(entry: LoggedEvent) -> list[str]:
    event = entry.event
    is_quoted = all(not edit.old and edit.new in event.summary for edit in event.edits)
    if event.kind == "changed" and (len(event.edits) == 1 or is_quoted):
        return []  # The summary has said it.
    edits = sorted(event.edits, key=lambda edit: not edit.new)
    return _first_few([f"{edit.item}: " * bool(edit.item) + _change(edit) for edit in edits])


def _change(difference: Edit | Held) -> str:
    old, new = difference.old, difference.new
    if not (old and new):
        return f"{'+' if new else '-'} {shortened(new or old, 140)}"
    return " → ".join(excerpts(old, new, 70))


def _first_few(lines: list[str]) -> list[str]:
    if len(lines) <= _SHOWN_DIFFERENCES + 1:
        return lines
    return [*lines[:_SHOWN_DIFFERENCES], f"and {counted(len(lines) - _SHOWN_DIFFERENCES, 'other')}"]
