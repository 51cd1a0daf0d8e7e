"""A verdict on a scraper's run: as a table, as JSON, for Nagios, and as a page."""

from collections.abc import Iterator
from dataclasses import asdict

from outliers.files import PathLike
from outliers.phrases import counted, shortened
from outliers.reports.data import print_data
from outliers.reports.nagios import Metric, print_nagios
from outliers.reports.notifications import Notification
from outliers.reports.terminal import Column, plain, print_table, remark
from outliers.scrapers.verifying.verdicts import STATUSES, FieldVerdict, OddRow, Verdict
from outliers.scrapers.verifying.wording import percent

_STYLES = {"ok": "", "warning": "yellow", "broken": "red"}
_OPENINGS = {"ok": "OK", "warning": "Warning", "broken": "Broken"}
_SHOWN_ROWS_A_FIELD = 3
_MIN_USUAL_SHARE = 0.8
_CSV_COLUMNS = ("field", "status", "reason", "judged", "good_fill", "new_fill")


def headline(verdict: Verdict) -> str:
    is_of_the_run = verdict.status != "ok" and not any(field_reasons(verdict))
    if not verdict.new_records or is_of_the_run:  # The reason speaks of the records already.
        return verdict.reason
    count = counted(verdict.new_records, "record")
    if verdict.status == "ok" and verdict.new_records < _MIN_USUAL_SHARE * verdict.good_records:
        count += f", against {verdict.good_records:,} in the last good run"
    return f"{verdict.reason} ({count})"


def field_reasons(verdict: Verdict) -> Iterator[str]:
    return (f"{name}: {field.reason}" for name, field in _fields(verdict) if field.status != "ok")


def verdict_notification(verdict: Verdict, subject: str) -> Notification:
    data = {"status": verdict.status, "fields": {n: f.status for n, f in verdict.fields.items()}}
    title = f"{subject}: {headline(verdict)}"
    return Notification(title, list(field_reasons(verdict)), verdict.status, data)


def print_verdict(verdict: Verdict, form: str, every_row: bool) -> None:
    summary = plain(f"{_OPENINGS[verdict.status]}: {headline(verdict)}.")
    if form == "table":
        _print_tables(verdict, every_row)
        print(summary)
        return
    rows = ({"field": name, **asdict(field)} for name, field in _fields(verdict))
    print_data(form, asdict(verdict), rows, _CSV_COLUMNS)
    if form != "json":
        remark(summary)  # A run may be broken as a whole, with every field ok.


def _print_tables(verdict: Verdict, every_row: bool) -> None:
    if verdict.new_records and (fields := _fields(verdict)):
        print_table(
            [Column("field"), Column("status", wrap=False), Column("reason")],
            [(name, field.status, field.reason) for name, field in fields],
            [_STYLES[field.status] for _, field in fields],
        )
        print()
    if rows := list(verdict.odd_rows) if every_row else _first_rows(verdict):
        print_table(
            [Column("row", "right", wrap=False), *map(Column, ("field", "odd value", "reason"))],
            [(odd.row, odd.field, shortened(odd.value, 50), odd.reason) for odd in rows],
        )
        if len(rows) < len(verdict.odd_rows):
            print(f"--all shows {len(verdict.odd_rows) - len(rows):,} more.")
        print()


def print_verdict_for_nagios(verdict: Verdict, strict: bool, remarks: list[str]) -> int:
    """Return the exit code."""
    statuses = [field.status for field in verdict.fields.values()]
    broken, doubtful, most = statuses.count("broken"), statuses.count("warning"), len(statuses)
    metrics = [
        Metric("records", verdict.new_records),
        Metric("broken_fields", broken, critical=0, most=most),
        Metric("warning_fields", doubtful, warning=0, critical=0 if strict else None, most=most),
    ]
    state = "broken" if strict and verdict.status == "warning" else verdict.status
    return print_nagios(state, headline(verdict), metrics, [*field_reasons(verdict), *remarks])


def write_verdict_page(path: PathLike, verdict: Verdict, new: str, good: str) -> None:
    from outliers.reports.pages import write_page

    fields = _fields(verdict)
    write_page(
        path,
        "verification.html",
        verdict=verdict,
        fields=fields,
        odd_rows={name: _rows_of(verdict, name) for name, _ in fields},
        new=new,
        good=good,
        percent=percent,
    )


def _fields(verdict: Verdict) -> list[tuple[str, FieldVerdict]]:
    """Worst first."""
    return sorted(verdict.fields.items(), key=lambda item: -STATUSES.index(item[1].status))


def _rows_of(verdict: Verdict, name: str) -> list[OddRow]:
    return [odd for odd in verdict.odd_rows if odd.field == name]


def _first_rows(verdict: Verdict) -> list[OddRow]:
    """Beside a fault, the stray values of healthy fields would only distract."""
    fields = _fields(verdict)
    names = [name for name, field in fields if field.status != "ok"] or verdict.fields
    return [odd for name in names for odd in _rows_of(verdict, name)[:_SHOWN_ROWS_A_FIELD]]
