"""A repair's change record, as text, as JSON and as a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from outliers.files import PathLike
from outliers.phrases import counted, shortened
from outliers.reports.data import print_data
from outliers.reports.terminal import plain
from outliers.scrapers.repairing import Fix, Fixes

_RECORD = "(each record)"
_SHOWN_VALUES = 3
_CSV_COLUMNS = ("field", "status", "old_selector", "selector", "reason")


def summary_of(fixes: Fixes) -> str:
    counts = Counter(fix.status for fix in fixes.values())
    parts = [f"{counts[one]} {one}" for one in ("intact", "repaired", "unresolved") if counts[one]]
    return f"{counted(len(fixes), 'field')}: {', '.join(parts)}"


def print_change_record(fixes: Fixes, *, pages: Sequence[str]) -> None:
    """`pages` names the new pages, in the order in which the repair was given them."""
    for name, fix in _entries(fixes):
        print(plain(f"{name}: {fix.status}"))
        previous = ""
        for label, text in _lines(fix, pages):
            print(f"  {label * (label != previous):<11}{plain(text)}")
            previous = label
        print()
    print(f"{summary_of(fixes)}.")


def _entries(fixes: Fixes) -> list[tuple[str, Fix]]:
    return [*([(_RECORD, fixes.each)] if fixes.each else []), *fixes.items()]


def _lines(fix: Fix, pages: Sequence[str]) -> Iterator[tuple[str, str]]:
    if fix.status != "intact":
        yield "was", with_values(fix.old_selector, fix.old_values)
    if fix.selector:
        yield (
            "selector" if fix.status == "intact" else "now",
            with_values(fix.selector, fix.values),
        )
    if fix.status != "intact":
        yield "why", fix.reason
    if fix.status != "unresolved" or not fix.old_values:
        return
    for seen in fix.sightings:
        page = f" on {pages[seen.page - 1]}" if len(pages) > 1 else ""
        yield "now at", f"{seen.path}{page}  ->  {shortened(seen.context, 100)!r}"
    if not fix.sightings:
        yield "now at", "the old values were not found"
    for candidate in fix.candidates:
        shown = with_values(candidate.selector, candidate.values)
        yield "candidates", f"{candidate.score:>4.0%}  {shown}"


def with_values(selector: str, values: Sequence[str]) -> str:
    if not values:
        return selector
    width = 60 if len(values) == 1 else 28
    shown = [repr(shortened(value, width)) for value in values[:_SHOWN_VALUES]]
    return f"{selector}  ->  {', '.join(shown)}" + ", …" * (len(values) > _SHOWN_VALUES)


def print_repair_data(fixes: Fixes, form: str, *, pages: Sequence[str]) -> None:
    def as_json(fix: Fix) -> dict[str, Any]:
        data = asdict(fix)
        for seen in data["sightings"]:
            seen["id"] = pages[seen.pop("page") - 1]
        return data

    fields = {name: as_json(fix) for name, fix in fixes.items()}
    each = as_json(fixes.each) if fixes.each else None
    whole = {"pages": list(pages), "fields": fields, "each": each, "records": fixes.records}
    rows = ({"field": name, **as_json(fix)} for name, fix in _entries(fixes))
    print_data(form, whole, rows, _CSV_COLUMNS)


def write_repair_page(fixes: Fixes, path: PathLike, *, pages: Sequence[str]) -> None:
    from outliers.reports.pages import write_page

    urgency = ("unresolved", "repaired", "intact")
    entries = sorted(_entries(fixes), key=lambda entry: urgency.index(entry[1].status))
    write_page(path, "repair.html", summary=summary_of(fixes), entries=entries, pages=pages)
