"""`outliers watch log`, `diff` and `stats`."""

import time

import click

from outliers.cli.output_options import REPORT_OPTION
from outliers.cli.watch.options import FORMAT_OPTION, STORE_OPTION, time_from
from outliers.errors import OutliersError
from outliers.files import require_apart
from outliers.jobs.watch.names import each_once, require_pages
from outliers.jobs.watch.records import Pick, analysis_of, diff_of, pairs_to_compare
from outliers.phrases import counted
from outliers.reports.data import print_json
from outliers.reports.terminal import remark
from outliers.reports.watch.events import entry_data, print_entries
from outliers.reports.watch.statistics import print_analysis
from outliers.store.opening import Store, open_store
from outliers.watching.records import WatchedPage, moment

_LOG_ROWS = 50
_MAX_DIFFS = 20
_NAMES = click.argument("names", nargs=-1, metavar="[URL|ID]...")
_SINCE = click.option(
    "--since", metavar="TIME", help="Leave out what is older: a date, or an age such as 7d."
)


@click.command()
@_NAMES
@click.option("--alerts", is_flag=True, help="Leave out what raised no alert.")
@_SINCE
@click.option("--all", "every_row", is_flag=True, help=f"Show every row, not the last {_LOG_ROWS}.")
@FORMAT_OPTION
@STORE_OPTION
def log(
    names: tuple[str, ...],
    alerts: bool,
    since: str | None,
    every_row: bool,
    form: str,
    store_file: str | None,
) -> None:
    """Show the events, and what was held back as noise and why.

    \b
    Example:
      outliers watch log https://example.org/terms --since 7d
    """
    limit = None if every_row or form == "json" else _LOG_ROWS + 1
    with open_store(store_file) as store:
        pages = [page.id for page in require_pages(store, names)] if names else None
        entries = store.events.latest(pages, since=_start(since), alerts_only=alerts, limit=limit)
    if form == "json":
        print_json({"events": [entry_data(entry) for entry in entries]})
    elif not entries:
        remark("The log holds nothing of that kind yet.")
    else:
        print_entries(entries[-_LOG_ROWS:] if limit else entries, with_held=not alerts)
        if len(entries) == limit:
            remark(f"These are the last {_LOG_ROWS}; --all shows the earlier ones.")


@click.command()
@_NAMES
@click.option(
    "--from",
    "older",
    metavar="N|TIME",
    help="A version's number, from 1, or a date or age.  [default: the one before --to]",
)
@click.option("--to", "newer", metavar="N|TIME", help="Likewise.  [default: the newest]")
@REPORT_OPTION
@FORMAT_OPTION
@STORE_OPTION
def diff(
    names: tuple[str, ...],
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
        pairs = pairs_to_compare(store, _pages(store, names), _pick(older), _pick(newer))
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
@_NAMES
@_SINCE
@REPORT_OPTION
@FORMAT_OPTION
@STORE_OPTION
def stats(
    names: tuple[str, ...], since: str | None, report: str | None, form: str, store_file: str | None
) -> None:
    """Analyse how pages come, change and go.

    \b
    Example:
      outliers watch stats https://forum.example.org --report stats.html
    """

    with open_store(store_file) as store:
        if report:
            require_apart(report, [store.path])
        analysis = analysis_of(store, _pages(store, names), _start(since))
    if analysis is None:
        period = f"since {since}" if since else "yet"
        raise OutliersError(f"no watched page has been read {period}; see `outliers watch run`")
    if report:
        from outliers.reports.watch.statistics_page import write_statistics_page

        write_statistics_page(analysis, report)
    print_analysis(analysis, form)


def _pages(store: Store, names: tuple[str, ...]) -> list[WatchedPage]:
    return each_once(store, require_pages(store, names) if names else store.pages.all())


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
