"""The HTML report on freshness."""

from dataclasses import replace

from markupsafe import Markup

from outliers.files import PathLike
from outliers.jobs.freshness import DatedPage, Survey
from outliers.reports.axes import Axis
from outliers.reports.charts import ChartLine, Dots, Point, chart
from outliers.reports.freshness import format_age, format_effort, format_time, notes_on, summary
from outliers.reports.pages import write_page


def write_freshness_page(survey: Survey, path: PathLike) -> None:
    write_page(
        path,
        "freshness.html",
        survey=survey,
        summary=summary(survey),
        authors=survey.effort_by_author(),
        figure=_figure,
        notes_on=notes_on,
        format_age=format_age,
        format_effort=format_effort,
        format_time=format_time,
    )


def _figure(page: DatedPage) -> Markup:
    """The paper's Figure 3: the three dates as they stood after each version."""
    times, effective, incremental = (
        [time.timestamp() for time in column] for column in zip(*page.stages, strict=True)
    )
    modified = [version.time.timestamp() for version in page.versions if version.nodes.total]
    modified = [time for time in modified if time >= times[0]] or times[:1]
    dates = times + effective + incremental
    tips = [
        f"{format_time(stage.time)}: effective {format_time(stage.effective)}"
        for stage in page.stages
    ]
    # The lines run on a little, or their last values would hide behind each other at the edge.
    first = min(page.versions[0].time.timestamp(), times[0])  # The text may be older than the page.
    across = Axis.of_times("Time of the version", first, times[-1])
    end = across.high + (across.high - across.low) / 8

    def steps(at: list[float], dates: list[float]) -> list[Point]:
        return [*zip(at, dates, strict=True), (end, dates[-1])]

    return chart(
        f"Last modified, effective and incremental freshness of {page.id} after each version",
        replace(across, high=end, ticks=across.ticks[::3]),
        Axis.of_times("Date of the page", min(dates), max(dates)),
        ChartLine(steps(modified, modified), True, name="Last modified", colour="muted"),
        ChartLine(steps(times, incremental), True, "5 3", name="Incremental", colour="warning"),
        ChartLine(steps(times, effective), True, name="Effective"),
        Dots(steps(times, effective)[:-1], tips, radius=3),
        height=200,
    )
