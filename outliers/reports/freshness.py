"""Freshness for the terminal, for programs and for search engines."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from outliers.jobs.freshness import DatedPage, Survey
from outliers.phrases import counted, listed
from outliers.reports.terminal import Column, plain, print_table
from outliers.watching.freshness.syntactic import NodeCounts

CSV_COLUMNS = (
    "id",
    "versions",
    "last_modified",
    "effective",
    "incremental",
    "up_to_date",
    "claimed",
    "claimed_by",
    "overstated",
    "gone",
    "good_enough",
    "effort_seconds",
    "age_days",
)
_SHOWN_AUTHORS = 10
_MIN_NOTED_SHARE = 0.2
_UNITS = (("years", 365.25 * 86_400), ("days", 86_400), ("h", 3600), ("min", 60))


def format_duration(length: timedelta | float) -> str:
    seconds = length.total_seconds() if isinstance(length, timedelta) else length
    for unit, size in _UNITS:
        if seconds >= 2 * size:
            return f"{seconds / size:,.{1 if seconds < 10 * size else 0}f} {unit}"
    return f"{seconds:.0f} s"


def format_age(age: timedelta) -> str:
    """A month is 30 days, as in `--older-than 18mo`."""
    return f"{age.days // 30} months" if 90 <= age.days <= 730 else format_duration(age)


def format_limit(limit: timedelta) -> str:
    """Say it as the user may have typed it."""
    for unit, days in ("year", 365), ("month", 30), ("day", 1):
        if not limit % timedelta(days):
            return counted(limit.days // days, unit)
    return format_age(limit)


def format_effort(seconds: float) -> str:
    """Work is counted in hours, never in days of 24."""
    return f"{seconds / 3600:,.0f} h" if seconds > 36_000 else format_duration(seconds)


def format_time(time: datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M")


def notes_on(page: DatedPage) -> str:
    notes = ["only one version"] if len(page.versions) == 1 else []
    elsewhere = page.written_elsewhere
    if (share := sum(elsewhere.values())) >= _MIN_NOTED_SHARE:
        names = [name for name in elsewhere if elsewhere[name] >= share / 20] or list(elsewhere)
        notes.append(f"{share:.0%} was written in {listed(names, 2)}")
    if page.gone:
        notes.append("the page is gone now")
    if page.overstated and page.claim:
        ahead = format_duration(page.claim.time - page.effective)
        notes.append(f"its {page.claim.source} claims {page.claim.time:%Y-%m-%d}, {ahead} newer")
    if page.copy:
        lag = (
            "older than the history"
            if page.copy.lag is None
            else f"{format_duration(page.copy.lag)} off"
        )
        notes.append(f"the copy is {'' if page.copy.good_enough else 'not '}good enough: {lag}")
    return "; ".join(notes)


def page_row(page: DatedPage) -> dict[str, Any]:
    return {
        "id": page.id,
        "versions": len(page.versions),
        "last_modified": iso_time(page.last_modified),
        "effective": iso_time(page.effective),
        "incremental": iso_time(page.incremental),
        "up_to_date": iso_time(page.up_to_date) if page.up_to_date else None,
        "claimed": iso_time(page.claim.time) if page.claim else None,
        "claimed_by": page.claim.source if page.claim else None,
        "overstated": page.overstated,
        "gone": page.gone,
        "good_enough": page.copy.good_enough if page.copy else None,
        "effort_seconds": round(page.effort, 2),
        "age_days": page.age.days,
    }


def survey_json(survey: Survey) -> dict[str, Any]:
    return {
        "pages": [
            page_row(page) | {"note": notes_on(page), "contributions": _contributions(page)}
            for page in survey.listed
        ],
        "authors": [
            {"name": name, "effort_seconds": round(seconds, 2)}
            for name, seconds in survey.effort_by_author()
        ],
        "skipped": list(map(asdict, survey.skipped)),
    }


def _contributions(page: DatedPage) -> list[dict[str, Any]]:
    return [
        {
            "time": iso_time(version.time),
            "author": version.author or None,
            "share": round(version.share, 6),
            "nodes": version.nodes._asdict(),
            "effort_seconds": round(version.effort, 2),
        }
        for version in page.versions
    ]


def iso_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def print_survey(survey: Survey, *, versions: bool) -> None:
    if survey.listed:
        _print_pages(survey.listed)
    for page in survey.listed if versions or len(survey.pages) == 1 else ():
        print(f"\n{plain(page.id)}" if len(survey.pages) > 1 else "")
        _print_versions(page)
    if not survey.older_than and (authors := survey.effort_by_author()):
        print()
        rows = [(format_effort(seconds), name) for name, seconds in authors[:_SHOWN_AUTHORS]]
        print_table([Column("effort", "right", wrap=False), Column("author")], rows)
        if len(rows) < len(authors):
            print(f"--format json and --report show {len(authors) - len(rows):,} more.")
    print("\n" * bool(survey.listed) + summary(survey))


def _print_pages(pages: list[DatedPage]) -> None:
    dates = {"effective": "effective", "incremental": "incremental", "modified": "last_modified"}
    if pages[0].up_to_date:
        dates["up to date"] = "up_to_date"
    # Over months the hour says nothing, and the names need the room.
    is_long = max(page.last_modified for page in pages) - pages[0].versions[0].time > timedelta(60)
    rows = [
        [
            format_age(page.age),
            *(format_time(getattr(page, key))[: 10 if is_long else None] for key in dates.values()),
            len(page.versions),
            page.id,
        ]
        for page in pages
    ]
    columns = [Column("age", "right", False), *(Column(one, wrap=False) for one in dates)]
    columns += [Column("versions", "right", wrap=False), Column("page")]
    print_table(columns, rows, notes=[notes_on(page) for page in pages])


def _print_versions(page: DatedPage) -> None:
    headings = ("share", *NodeCounts._fields, "effort")
    columns = [Column("version", wrap=False), *(Column(one, "right", False) for one in headings)]
    authored = any(version.author for version in page.versions)
    rows = [
        [
            format_time(version.time),
            f"{version.share:.1%}",
            *(f"{count:,}" for count in version.nodes),
            format_effort(version.effort),
            *[version.author] * authored,
        ]
        for version in page.versions
    ]
    print_table(columns + [Column("author")] * authored, rows)


def summary(survey: Survey) -> str:
    pages = survey.pages
    parts = [f"{counted(len(pages), 'page')} dated, in UTC"]
    if single := sum(len(page.versions) == 1 for page in pages):
        parts.append(f"{single:,} with only one version, whose content may be older")
    if overstated := sum(page.overstated for page in pages):
        parts.append(f"{overstated:,} claiming to be much newer than the content")
    if survey.skipped:
        parts.append(f"{len(survey.skipped):,} skipped")
    sentences = ["; ".join(parts) + "."]
    if len(survey.listed) > 1:
        sentences.append("The stalest come first.")
    if survey.older_than:
        sentences.append(verdict(survey))
    return " ".join(sentences)


def verdict(survey: Survey) -> str:
    assert survey.older_than is not None
    number, limit = len(survey.listed), format_limit(survey.older_than)
    pages = counted(number, "page") if number else "No page"
    return f"{pages} {'are' if number > 1 else 'is'} older than {limit}."
