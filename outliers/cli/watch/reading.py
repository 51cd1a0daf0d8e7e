"""`outliers watch log`, `diff` and `stats`."""

import time

import click

from outliers.cli.output_options import OUTPUT_OPTIONS, REPORT_OPTION, output_options
from outliers.cli.watch.options import (
    NAMES_ARGUMENT,
    STORE_OPTION,
    TAG_OPTION,
    time_from,
)
from outliers.errors import OutliersError
from outliers.files import require_apart
from outliers.jobs.watch.names import each_once, require_pages
from outliers.jobs.watch.records import Pick, analysis_of, diff_of, pairs_to_compare
from outliers.jobs.watch.review import reviews_of
from outliers.phrases import counted
from outliers.reports.terminal import remark
from outliers.reports.watch.events import print_count, print_entries, print_entry_data
from outliers.reports.watch.statistics import print_analysis
from outliers.store.opening import Store, open_store
from outliers.watching.records import WatchedPage, moment

_LOG_ROWS = 50
_MAX_DIFFS = 20
_TABLE_OR_JSON = output_options("table", "json")  # For results that are no list of rows.
_SINCE = click.option(
    "--since", metavar="TIME", help="Leave out what is older: a date, or an age such as 7d."
)


@click.command()
@NAMES_ARGUMENT
@TAG_OPTION
@click.option("--alerts", is_flag=True, help="Leave out what raised no alert.")
@_SINCE
@click.option("--all", "every_row", is_flag=True, help=f"Show every row, not the last {_LOG_ROWS}.")
@REPORT_OPTION
@OUTPUT_OPTIONS
@STORE_OPTION
def log(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    alerts: bool,
    since: str | None,
    every_row: bool,
    report: str | None,
    form: str,
    store_file: str | None,
) -> None:
    """Show the events, and what was held back as noise and why.

    \b
    Examples:
      outliers watch log https://example.org/terms --since 7d
      outliers watch log --since 7d --report week.html
    """
    limit = None if every_row or form != "table" else _LOG_ROWS + 1
    start = _start(since)
    with open_store(store_file) as store:
        chosen = require_pages(store, names, tags) if names or tags else None
        pages = [page.id for page in chosen] if chosen else None
        entries = store.events.latest(pages, since=start, alerts_only=alerts, limit=limit)
        if report:
            from outliers.reports.watch.review_page import write_review_page

            require_apart(report, [store.path])
            whole = store.events.latest(pages, since=start, alerts_only=alerts, limit=None)
            reviews = reviews_of(store, chosen or store.pages.all(), whole, start)
            write_review_page(reviews, start, time.time(), report)
    if form != "table":
        print_entry_data(entries, form)
    elif not entries:
        remark("The log holds nothing of that kind yet.")
    else:
        shown = entries[-_LOG_ROWS:] if limit else entries
        print_entries(shown, with_held=not alerts)
        print_count(shown)
        if len(entries) == limit:
            remark(f"These are the last {_LOG_ROWS}; --all shows the earlier ones.")


@click.command()
@NAMES_ARGUMENT
@TAG_OPTION
@click.option(
    "--from",
    "older",
    metavar="N|TIME",
    help="A version's number, from 1, or a date or age.  [default: the one before --to]",
)
@click.option("--to", "newer", metavar="N|TIME", help="Likewise.  [default: the newest]")
@REPORT_OPTION
@_TABLE_OR_JSON
@STORE_OPTION
def diff(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    older: str | None,
    newer: str | None,
    report: str | None,
    form: str,
    store_file: str | None,
) -> None:
    """Show what changed in a page, word by word.

    For a site, or with no name, show the 20 pages that changed last.

    \b
    Example:
      outliers watch diff https://example.org/terms --from 30d --report diff.html
    """
    from outliers.reports.watch.diff import print_diffs, write_diff_page

    with open_store(store_file) as store:
        if report:
            require_apart(report, [store.path])
        pairs = pairs_to_compare(store, _pages(store, names, tags), _pick(older), _pick(newer))
        diffs = [diff_of(store, pair) for pair in pairs[:_MAX_DIFFS]]
    if report:
        write_diff_page(diffs, report)
    print_diffs(diffs, form)
    if not diffs:
        when = "between those versions" if older or newer else "yet"
        remark(f"There is nothing to compare: no change has been seen {when}.")
    if len(pairs) > _MAX_DIFFS:
        remark(f"{counted(len(pairs) - _MAX_DIFFS, 'more page')} changed earlier; name one.")


@click.command()
@NAMES_ARGUMENT
@TAG_OPTION
@_SINCE
@REPORT_OPTION
@_TABLE_OR_JSON
@STORE_OPTION
def stats(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    since: str | None,
    report: str | None,
    form: str,
    store_file: str | None,
) -> None:
    """Analyse how pages come, change and go.

    \b
    Example:
      outliers watch stats https://forum.example.org --report stats.html
    """

    with open_store(store_file) as store:
        if report:
            require_apart(report, [store.path])
        analysis = analysis_of(store, _pages(store, names, tags), _start(since))
    if analysis is None:
        period = f"since {since}" if since else "yet"
        raise OutliersError(f"no watched page has been read {period}; see `outliers watch run`")
    if report:
        from outliers.reports.watch.statistics_page import write_statistics_page

        write_statistics_page(analysis, report)
    print_analysis(analysis, form)


def _pages(store: Store, names: tuple[str, ...], tags: tuple[str, ...]) -> list[WatchedPage]:
    return each_once(
        store, require_pages(store, names, tags) if names or tags else store.pages.all()
    )


def _start(since: str | None) -> float:
    return time_from(since, time.time()) if since else 0


def _pick(given: str | None) -> Pick:
    if given is None:
        return None
    if not given.isdecimal():
        return moment(time_from(given, time.time()))
    if not 0 < len(given.lstrip("0")) < 10:
        raise click.UsageError("Versions are numbered from 1.")
    return int(given)
