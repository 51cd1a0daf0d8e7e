"""`watch stats --report`: the paper's plots, each above its table."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from outliers.files import PathLike
from outliers.reports.axes import Axis
from outliers.reports.charts import Bar, Bars, ChartLine, Dots, chart
from outliers.reports.pages import write_page
from outliers.reports.watch.statistics import summary_of, tables_of
from outliers.watching.analysis import Day, SiteStatistics, Weekday, Within

_CHANGE_COLOURS = {"bytes": "muted", "content": "accent"}
_MAX_DOTS = 1500
_MAX_DAYS = 120
_HOUR_NAMES = {1 / 60: "1 min", 1: "1 h", 4: "4 h", 24: "1 d", 168: "1 w", 720: "30 d", 8760: "1 y"}


def write_statistics_page(analysis: SiteStatistics, path: PathLike) -> None:
    days = analysis.days[-_MAX_DAYS:]
    step = math.ceil(len(days) / 5)
    dates = [f"{day.date:%d %b}" if at % step == 0 else "" for at, day in enumerate(days)]
    names = [day.weekday[:3] for day in analysis.weekdays]
    lifespans = [100 * row.share for row in analysis.lifespans]
    hours = [f"{hour:02}" if hour % 4 == 0 else "" for hour in range(24)]
    has_turnover = any(day.new or day.gone for day in days)  # Else its charts would be blank.
    plots = {
        "days": has_turnover and _new_and_gone("Day", days, dates),
        "weekdays": has_turnover and _new_and_gone("Weekday", analysis.weekdays, names),
        "hours": _bars("Hour (UTC)", "Changes", hours, analysis.changes_by_hour),
        "intervals": _intervals(analysis),
        "first_changes": _first_changes(analysis.first_changes),
        "lifespans": _bars(
            "Up to", "% of pages", ["2 h", "4 h", "8 h", "12 h", "1 d", "1 w", "more"], lifespans
        ),
        "pages": _regularity(analysis),
    }
    tables = tables_of(analysis)
    write_page(path, "watch_stats.html", summary=summary_of(analysis), tables=tables, plots=plots)


def _categories(title: str, names: Sequence[str]) -> Axis:
    return Axis(title, 0, len(names), [(at + 0.5, name) for at, name in enumerate(names) if name])


def _hours_axis(title: str, hours: Sequence[float]) -> Axis:
    """A logarithmic axis: its values are the logarithms of hours."""
    low, high = math.log(min(*hours, 1) / 1.3), math.log(max(*hours, 24) * 1.3)
    ticks = [(math.log(hours), name) for hours, name in _HOUR_NAMES.items()]
    return Axis(title, low, high, [tick for tick in ticks if low <= tick[0] <= high])


def _bars(across: str, up: str, names: Sequence[str], heights: Sequence[float]) -> Markup:
    bars = [Bar(at + 0.1, at + 0.9, height, f"{height:.4g}") for at, height in enumerate(heights)]
    y = Axis.of_numbers(up, 0, max(heights), whole=True)
    return chart(f"{up}: {across}", _categories(across, names), y, Bars(bars), height=180)


def _new_and_gone(title: str, days: Sequence[Day | Weekday], names: Sequence[str]) -> Markup:
    new = [Bar(at + 0.1, at + 0.5, day.new, f"{day.new:.4g}") for at, day in enumerate(days)]
    gone = [Bar(at + 0.5, at + 0.9, day.gone, f"{day.gone:.4g}") for at, day in enumerate(days)]
    return chart(
        f"New and gone pages by {title.lower()}",
        _categories(title, names),
        Axis.of_numbers("Pages", 0, max(bar.height for bar in new + gone), whole=True),
        Bars(new, name="new"),
        Bars(gone, name="gone", colour="warning"),
        height=180,
    )


def _intervals(analysis: SiteStatistics) -> Markup | None:
    """The paper's Figure 2."""
    revisited = [page for page in analysis.pages if page.visits > 1]
    hours = {
        notion: sorted(
            filter(None, (getattr(one, notion).mean_interval_hours for one in revisited))
        )
        for notion in _CHANGE_COLOURS
    }
    if not hours["bytes"]:
        return None
    x = _hours_axis("Mean time between changes, at most", hours["bytes"] + hours["content"])
    lines = []
    for notion, values in hours.items():
        # One point for each place on the plot, however many pages share it.
        shares = {
            round(math.log(value), 2): 100 * count / len(revisited)
            for count, value in enumerate(values, 1)
        }
        points = [(x.low, 0), *shares.items(), (x.high, 100 * len(values) / len(revisited))]
        lines.append(ChartLine(points, steps=True, name=notion, colour=_CHANGE_COLOURS[notion]))
    y = Axis.of_numbers("% of pages", 0, 100)
    return chart("Share of pages by mean time between changes", x, y, *lines, height=180)


def _first_changes(rows: Sequence[Within]) -> Markup | None:
    if not rows:
        return None
    names = [
        row.within.replace("days", "d").replace("day", "d").replace("week", "w") for row in rows
    ]
    lines = [
        ChartLine(
            [(at + 0.5, 100 * getattr(row, notion)) for at, row in enumerate(rows)],
            name=notion,
            colour=colour,
        )
        for notion, colour in _CHANGE_COLOURS.items()
    ]
    x, y = _categories("Out of date within", names), Axis.of_numbers("% of pages", 0, 100)
    return chart("Share of pages by time to their first change", x, y, *lines, height=180)


def _regularity(analysis: SiteStatistics) -> Markup | None:
    """The mean gap between a page's changes against its standard deviation."""
    layers = []
    for notion, colour in _CHANGE_COLOURS.items():
        pages = [page for page in analysis.pages if getattr(page, notion).mean_gap_hours]
        pages = pages[:: len(pages) // _MAX_DOTS + 1]
        paces = [getattr(page, notion) for page in pages]
        points = [(pace.mean_gap_hours, pace.gap_deviation_hours) for pace in paces]
        tips = [page.url for page in pages]
        layers.append(Dots(points, tips, radius=3, name=notion, colour=colour))
    if not (points := [point for layer in layers for point in layer.points]):
        return None
    means, deviations = zip(*points, strict=True)
    x = Axis.of_numbers("Mean gap between a page's changes (h)", 0, max(means))
    y = Axis.of_numbers("Standard deviation (h)", 0, max(deviations))
    return chart("Mean gap between changes against its standard deviation", x, y, *layers)
