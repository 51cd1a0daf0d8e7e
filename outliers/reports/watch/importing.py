"""What `watch import` did with each job."""

from collections import Counter
from collections.abc import Sequence

from outliers.jobs.watch.importing import Imported
from outliers.phrases import counted
from outliers.reports.data import print_data
from outliers.reports.terminal import Column, print_table, remark

_CSV_COLUMNS = ("job", "watch", "outcome", "left_out")
_STYLES = {"whole": "", "in part": "yellow", "no": "red"}


def print_import(done: Sequence[Imported], settings: Sequence[str], form: str) -> None:
    """`settings` holds what was left out of the other tool's own settings."""
    if form != "table":
        jobs = [_job_data(one) for one in done]
        print_data(form, {"jobs": jobs, "left_out": settings}, jobs, _CSV_COLUMNS)
        for note in settings if form != "json" else ():
            remark(f"Left out of the settings: {note}")
        return
    rows: list[tuple[object, str, str, str]] = []
    styles = []
    for one in done:
        carried = _carried(one)
        rows += [(one.watch.id if one.watch else "", one.outcome, carried, one.label)]
        rows += [("", "", "", f"  {note}") for note in one.left_out]
        styles += [_STYLES[carried], *[""] * len(one.left_out)]
    if settings:
        rows += [("", "", "no", "settings"), *(("", "", "", f"  {note}") for note in settings)]
        styles += [_STYLES["no"], *[""] * len(settings)]
    columns = [
        Column("id", "right", False),
        Column("watch", wrap=False),
        Column("carried over", wrap=False),
    ]
    print_table([*columns, Column("job")], rows, styles)
    counts = Counter(map(_carried, done))
    print(
        f"\n{counted(len(done), 'job')}: {counts['whole']:,} carried over whole,"
        f" {counts['in part']:,} in part, {counts['no']:,} not at all."
    )


def _carried(one: Imported) -> str:
    return "no" if one.watch is None else "in part" if one.left_out else "whole"


def _job_data(one: Imported) -> dict[str, object]:
    return {
        "job": one.label,
        "watch": one.watch and one.watch.id,
        "outcome": one.outcome,
        "left_out": one.left_out,
    }
