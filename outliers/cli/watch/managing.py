"""`outliers watch add`, `remove` and `list`."""

import time
from collections import Counter

import click

from outliers.cli.fetch_options import parse_headers
from outliers.cli.sections import SectionedCommand
from outliers.cli.watch.options import FORMAT_OPTION, NOTIFY_OPTION, STORE_OPTION, duration
from outliers.errors import OutliersError
from outliers.jobs.watch.adding import add_watch, urls_from
from outliers.jobs.watch.names import find_pages, find_watches, not_watched, require_pages
from outliers.jobs.watch.records import by_watch
from outliers.phrases import counted, listed
from outliers.reports.terminal import remark
from outliers.reports.watch.events import watch_name
from outliers.reports.watch.listing import print_listing
from outliers.sources.http.messages import check_headers
from outliers.sources.settings import MAX_CRAWLED_PAGES
from outliers.store.opening import Store, open_store
from outliers.watching.changes import IgnoreRules, check_selector
from outliers.watching.records import HOUR, Intervals, Watch, WatchRules, Window

_DEFAULT_INTERVAL = 6 * HOUR
_DEFAULT_DEPTH = 5
_MAX_FREE_SHARE = 0.25  # Shrinking writes the whole file anew, and later visits fill small gaps.


@click.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True, metavar="URL|FILE...")
@click.option(
    "--selector",
    metavar="SELECTOR",
    help="Watch this part alone: CSS, XPath, or $.a.b[*] for JSON.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="TEXT|/REGEX/",
    help="Ignore the lines that hold TEXT, or what REGEX matches. May be repeated.",
)
@click.option("--crawl", is_flag=True, help="Watch every page of the site that links reach.")
@click.option(
    "--depth",
    type=click.IntRange(0, 50),
    metavar="N",
    help=f"Crawl at most N links from the start.  [default: {_DEFAULT_DEPTH}]",
)
@click.option(
    "--max-pages",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help=f"Crawl at most N pages.  [default: {MAX_CRAWLED_PAGES}]",
)
@click.option(
    "--include",
    multiple=True,
    metavar="PATTERN",
    help="Take only URLs that contain this (* is any text). May be repeated.",
)
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out such URLs.")
@click.option(
    "--every",
    callback=duration,
    metavar="DURATION",
    help="The interval to start from, such as 30m or 2d.  [default: 6h]",
)
@click.option(
    "--min-interval",
    callback=duration,
    metavar="DURATION",
    help="Never return sooner.  [default: an eighth of --every]",
)
@click.option(
    "--max-interval",
    callback=duration,
    metavar="DURATION",
    help="Never return later.  [default: eight times --every]",
)
@click.option(
    "--header",
    multiple=True,
    callback=parse_headers,
    metavar='"NAME: VALUE"',
    help="Send this header to this page or site. May be repeated.",
)
@NOTIFY_OPTION
@STORE_OPTION
def add(
    source: tuple[str, ...],
    selector: str | None,
    ignore: tuple[str, ...],
    crawl: bool,
    depth: int | None,
    max_pages: int | None,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    every: float | None,
    min_interval: float | None,
    max_interval: float | None,
    header: dict[str, str],
    notify: tuple[str, ...],
    store_file: str | None,
) -> None:
    """Watch pages, parts of pages, or sites.

    A FILE, or -, is a list or table of URLs. Adding a watch again replaces its options and keeps
    its history.

    \b
    Examples:
      outliers watch add https://example.org/terms urls.txt
      outliers watch add https://example.org/kettle --selector .price --every 1h
      outliers watch add https://forum.example.org --crawl --depth 3
    """
    if selector is not None:
        check_selector(selector)
    IgnoreRules(ignore)
    check_headers(header)
    window = None
    if crawl:
        window = Window(
            depth=_DEFAULT_DEPTH if depth is None else depth,
            max_pages=max_pages or MAX_CRAWLED_PAGES,
            include=include,
            exclude=exclude,
        )
    elif depth is not None or max_pages or include or exclude:
        raise click.UsageError("--depth, --max-pages, --include and --exclude go with --crawl.")
    rules = WatchRules(
        intervals=_intervals(every, min_interval, max_interval),
        selector=(selector or "").strip(),
        ignore=ignore,
        window=window,
        headers=header,
        notify=notify,
    )
    urls, now = urls_from(source), time.time()
    with open_store(store_file, create=True) as store, store.transaction():
        outcomes = Counter(add_watch(store, url, rules, now)[1] for url in urls)
    _say_what_was_added(outcomes)


def _intervals(usual: float | None, least: float | None, greatest: float | None) -> Intervals:
    if usual is None:
        usual = min(max(_DEFAULT_INTERVAL, least or 0), greatest or float("inf"))
    intervals = Intervals(usual, least or max(usual / 8, 1), greatest or usual * 8)
    if not intervals.minimum <= usual <= intervals.maximum:
        raise click.UsageError("--min-interval, --every and --max-interval must be in that order.")
    return intervals


def _say_what_was_added(outcomes: Counter) -> None:
    def watches(outcome: str) -> str:
        return counted(outcomes[outcome], "watch", "watches")

    if outcomes["added"]:
        remark(f"Added {watches('added')}. `outliers watch run` makes the first visit.")
    if outcomes["updated"]:
        remark(f"Replaced the options of {watches('updated')}, and kept the history.")
    if outcomes["unchanged"]:
        remark(f"Already had {watches('unchanged')} with these options.")


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="URL|ID...")
@STORE_OPTION
def remove(names: tuple[str, ...], store_file: str | None) -> None:
    """Stop watching, and delete the stored versions and log.

    \b
    Example:
      outliers watch remove https://example.org/terms
    """
    with open_store(store_file) as store:
        with store.transaction():
            watches = {watch.id: watch for watch in (_one_watch(store, name) for name in names)}
            for number in watches:
                store.watches.remove(number)
        removed = [watch_name(one.url, one.rules.selector) for one in watches.values()]
        remark(f"Removed {listed(removed)}.")
        if store.free_share() > _MAX_FREE_SHARE:
            store.shrink()


def _one_watch(store: Store, name: str) -> Watch:
    watches = find_watches(store, name)
    if len(watches) > 1:
        ids = listed([str(watch.id) for watch in watches])
        raise OutliersError(f"{name} is watched in several ways, with the ids {ids}; give an id")
    if watches:
        return watches[0]
    if pages := find_pages(store, name):
        raise OutliersError(
            f"{name} is a page of the site with the id {pages[0].watch};"
            " add that site again with --exclude, or remove it"
        )
    raise not_watched(name)


@click.command("list")
@click.argument("names", nargs=-1, metavar="[URL|ID]...")
@FORMAT_OPTION
@STORE_OPTION
def list_watches(names: tuple[str, ...], form: str, store_file: str | None) -> None:
    """List the watches, or the pages of those that are named.

    \b
    Example:
      outliers watch list
    """
    with open_store(store_file) as store:
        pages = require_pages(store, names)
        listing = by_watch(store, pages) if names else store.watches.with_pages()
        is_empty = store.pages.next_due() is None
        if form == "json" or not is_empty:
            print_listing(listing, form, every_page=bool(names))
    if is_empty:
        remark(f"Nothing is watched in {store.path}. Start with `outliers watch add URL`.")
