"""`watch stats` as tables, which the terminal and the HTML report share, and as JSON."""

import heapq
from collections.abc import Sequence
from dataclasses import asdict, astuple
from typing import NamedTuple

from outliers.phrases import counted
from outliers.reports.data import print_json
from outliers.reports.terminal import Column, print_table
from outliers.reports.watch.events import watch_name
from outliers.watching.analysis import SiteStatistics, Within
from outliers.watching.page_statistics import PageFigures

_SHOWN_DAYS = 31
_SHOWN_PAGES = 15


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    """The first column holds names, and the others numbers."""
    rows: Sequence[Sequence[object]]


def print_analysis(analysis: SiteStatistics, form: str) -> None:
    if form == "json":
        print_json(asdict(analysis))
        return
    for table in tables_of(analysis).values():
        if table.rows:
            print(table.title)
            first, *others = table.headings
            columns = [Column(first), *(Column(name, "right") for name in others)]
            print_table(columns, table.rows)
            print()
    print(summary_of(analysis))


def summary_of(analysis: SiteStatistics) -> str:
    lines = [
        f"{counted(analysis.visits, 'visit')} to {counted(len(analysis.pages), 'page')}, from"
        f" {analysis.start:%Y-%m-%d %H:%M} to {analysis.end:%Y-%m-%d %H:%M} UTC.",
        f"The bytes changed {counted(analysis.byte_changes, 'time')} and the content"
        f" {counted(analysis.content_changes, 'time')}.",
    ]
    if analysis.daily_turnover:
        lines.append(
            f"Of {analysis.mean_pages:,.0f} pages at a time,"
            f" {analysis.daily_turnover:.1%} were new each day."
        )
    return " ".join(lines)


def tables_of(analysis: SiteStatistics) -> dict[str, Table]:
    counts = ("new", "gone", "changes")
    days = analysis.days[-_SHOWN_DAYS:]
    which_days = f", last {_SHOWN_DAYS} days" if len(days) < len(analysis.days) else ""
    return {
        "days": Table(
            f"New and gone pages by day{which_days}",
            ("day", *counts),
            [(f"{day.date:%a %Y-%m-%d}", day.new, day.gone, day.changes) for day in days],
        ),
        "weekdays": Table(
            "The mean by weekday",
            ("weekday", *counts),
            [
                (day.weekday, *(f"{mean:.1f}" for mean in (day.new, day.gone, day.changes)))
                for day in analysis.weekdays
            ],
        ),
        "hours": Table(
            "Changes by the hour at which they were found",
            ("hours (UTC)", "changes"),
            [
                (f"{hour:02}-{hour + 4:02}", sum(analysis.changes_by_hour[hour : hour + 4]))
                for hour in range(0, 24, 4)
            ],
        ),
        "intervals": _shares("Pages by mean time between changes", analysis.change_intervals),
        "first_changes": _shares("Pages by time to their first change", analysis.first_changes),
        "lifespans": Table(
            "Lifespans",
            ("lifespan", "pages", "share"),
            [(row.lifespan, row.pages, f"{row.share:.1%}") for row in analysis.lifespans],
        ),
        "transitions": Table(
            "From visit to visit (N/A not available, 0 the same bytes, 1 other bytes)",
            ("states", "visits"),
            list(analysis.transitions.items()),
        ),
        "levels": Table(
            "Changes and new pages by depth in the site",
            ("depth", "pages", "changes", "new pages linked"),
            [astuple(level) for level in analysis.levels],
        ),
        "birthplaces": Table(
            "Where new pages appear",
            ("page", "new pages"),
            [(place.url, place.new_pages) for place in analysis.birthplaces[:_SHOWN_PAGES]],
        ),
        "pages": _busiest(analysis.pages),
    }


def _shares(title: str, rows: Sequence[Within]) -> Table:
    cells = [(row.within, f"{row.bytes:.1%}", f"{row.content:.1%}") for row in rows]
    return Table(title, ("within", "bytes", "content"), cells)


def _busiest(pages: Sequence[PageFigures]) -> Table:
    changing = (page for page in pages if page.content.changes)
    rows = []
    for page in heapq.nlargest(_SHOWN_PAGES, changing, key=lambda page: page.content.changes):
        pace = page.content
        figures = (pace.changes_a_day, pace.mean_gap_hours, pace.gap_deviation_hours)
        shown = ("" if figure is None else f"{figure:,.1f}" for figure in figures)
        rows.append((watch_name(page.url, page.selector), pace.changes, *shown))
    headings = ("page", "changes", "rate a day", "mean gap (h)", "deviation (h)")
    return Table("The pages whose content changes most", headings, rows)
