"""The events of watched pages: as a log, as a run's alerts, and as a notification."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from time import gmtime, strftime
from typing import Any

from outliers.phrases import counted, shortened
from outliers.reports.notifications import Level, Notification
from outliers.reports.terminal import Column, print_table
from outliers.watching.changes import Edit, Held
from outliers.watching.records import LoggedEvent, moment

_LEVELS: dict[str, Level] = {
    "changed": "info",
    "new": "info",
    "recovery": "ok",
    "outage": "broken",
    "topic": "broken",
}
_ORDER: tuple[Level, ...] = ("ok", "info", "warning", "broken")
_STYLES = {"ok": "green", "info": "", "warning": "yellow", "broken": "red"}
_SHOWN_DIFFERENCES = 5
_MAX_DETAILED_ALERTS = 3


def clock_time(time: float | None) -> str:
    return "" if time is None else strftime("%Y-%m-%d %H:%M", gmtime(time))


def watch_name(url: str, selector: str | None) -> str:
    return f"{url} [{selector}]" if selector else url


def entry_data(entry: LoggedEvent) -> dict[str, Any]:
    event = entry.event
    return {
        "id": entry.id,
        "time": moment(entry.time),
        "watch": entry.watch,
        "url": entry.url,
        "selector": entry.selector or None,
        "kind": event.kind,
        "alert": event.alert,
        "summary": event.summary,
        "edits": [asdict(edit) for edit in event.edits],
        "held": [asdict(held) for held in event.held],
    }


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
        details = [*filter(None, [summary]), *_edit_lines(entry), *held]
        rows += [(clock_time(entry.time), event.kind, watch_name(entry.url, entry.selector))]
        rows += [("", "", f"  {line}") for line in details]
        styles += [_STYLES[_level(entry)] if event.alert else "dim"]
        styles += ["" if event.alert else "dim"] * len(details)
    columns = [Column("time (UTC)", wrap=False), Column("event", wrap=False), Column("page")]
    print_table(columns, rows, styles)
    alerts = sum(entry.event.alert for entry in entries)
    quiet = f", and {counted(len(entries) - alerts, 'event')} without one" * (alerts < len(entries))
    print(f"\n{counted(alerts, 'alert')}{quiet}.")


def notification_of(entries: Sequence[LoggedEvent]) -> Notification:
    if len(entries) == 1:
        title = f"{entries[0].event.kind}: {watch_name(entries[0].url, entries[0].selector)}"
    else:
        kinds = Counter(entry.event.kind for entry in entries).most_common()
        title = "Watched pages: " + ", ".join(f"{count} {kind}" for kind, count in kinds)
    lines = []
    for entry in entries:
        name = watch_name(entry.url, entry.selector)
        lines.append(f"{entry.event.kind} {name}: {shortened(entry.event.summary, 150)}")
        if len(entries) <= _MAX_DETAILED_ALERTS:
            lines += _edit_lines(entry)
    level = max(map(_level, entries), key=_ORDER.index)
    return Notification(title, lines, level, {"events": [entry_data(entry) for entry in entries]})


def held_lines(held: Sequence[Held]) -> list[str]:
    """Give one example for each reason."""
    examples = {one.reason: one for one in reversed(held)}
    return [
        f"held back ({reason}): {_change(examples[reason])}"
        + (f" (and {count - 1} more)" if count > 1 else "")
        for reason, count in Counter(one.reason for one in held).items()
    ]


def _level(entry: LoggedEvent) -> Level:
    return _LEVELS.get(entry.event.kind, "warning")


def _edit_lines(entry: LoggedEvent) -> list[str]:
    event = entry.event
    if event.kind == "changed" and len(event.edits) == 1:
        return []  # The summary has quoted it.
    edits = sorted(event.edits, key=lambda edit: not edit.new)
    return _first_few([f"{edit.item}: " * bool(edit.item) + _change(edit) for edit in edits])


def _change(difference: Edit | Held) -> str:
    old, new = difference.old, difference.new
    if not (old and new):
        return f"{'+' if new else '-'} {shortened(new or old, 140)}"
    shared = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    start = old.rfind(" ", 0, max((min(len(old), len(new)) if shared is None else shared) - 25, 0))
    old, new = (f"…{text[start + 1 :]}" if start > 0 else text for text in (old, new))
    return f"{shortened(old, 70)} → {shortened(new, 70)}"


def _first_few(lines: list[str]) -> list[str]:
    if len(lines) <= _SHOWN_DIFFERENCES + 1:
        return lines
    return [*lines[:_SHOWN_DIFFERENCES], f"and {counted(len(lines) - _SHOWN_DIFFERENCES, 'other')}"]
