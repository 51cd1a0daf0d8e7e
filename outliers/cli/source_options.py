"""The options that say where documents come from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import click

from outliers.cli.bundling import Given, Option, bundle
from outliers.cli.fetch_options import Cache, fetch_options
from outliers.reports.terminal import remark
from outliers.sources.http.messages import FetchSettings
from outliers.sources.loading import Documents
from outliers.sources.settings import (
    MAX_CRAWLED_PAGES,
    Columns,
    CrawlSettings,
    Scope,
    SourceSettings,
)


@dataclass(frozen=True)
class Sources:
    settings: SourceSettings
    max_pages: int | None = None
    """For a command that `walks` links of its own, and does not crawl."""

    @property
    def fetching(self) -> FetchSettings:
        return self.settings.fetching

    def open(self, names: str | Iterable[str]) -> Documents:
        return Documents([names] if isinstance(names, str) else names, self.settings)

    def without_crawl(self) -> "Sources":
        """For a second source, such as examples, to which the crawl options do not apply."""
        return Sources(replace(self.settings, crawl=None, scope=Scope()))


_CRAWL = click.option("--crawl", is_flag=True, help="Follow links from each URL, within its site.")
_CRAWL_AT_ONCE = click.option(
    "--crawl/--no-crawl", default=True, help="Follow links from each URL.  [default: crawl]"
)
_CRAWL_OPTIONS = [
    click.option(
        "--depth", type=click.IntRange(0), metavar="N", help="Crawl at most N links from the start."
    ),
    click.option(
        "--max-pages",
        type=click.IntRange(1),
        metavar="N",
        help=f"Crawl at most N pages.  [default: {MAX_CRAWLED_PAGES}]",
    ),
    click.option(
        "--include",
        multiple=True,
        metavar="PATTERN",
        help="Take only URLs that contain this (* is any text). May be repeated.",
    ),
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out such URLs."),
    click.option(
        "--follow",
        multiple=True,
        metavar="PATTERN",
        help="Crawl such URLs even if they are nofollow or keep giving copies.",
    ),
]
_COLUMNS = {"text": "text", "html": "HTML", "url": "URLs to fetch", "id": "ids"}


def source_options(
    *,
    crawls: bool = True,
    crawls_at_once: bool = False,
    walks: bool = False,
    columns: Iterable[str] = tuple(_COLUMNS),
    cache: Cache = "trusted",
) -> Option:
    """Add the crawl, column and fetching options, and hand the command `sources: Sources`."""
    column_options = [
        click.option(
            f"--{role}-column", metavar="NAME", help=f"The table's column of {_COLUMNS[role]}."
        )
        for role in columns
    ]
    crawl_options = [_CRAWL_AT_ONCE if crawls_at_once else _CRAWL, *_CRAWL_OPTIONS]
    options = [*(crawl_options if crawls else ()), *column_options, fetch_options(cache)]
    return bundle("sources", options, _take_walk if walks else _take_sources)


def _take_sources(given: Given) -> Sources:
    settings = SourceSettings(
        fetching=given.pop("fetching"),
        crawl=_take_crawl(given) if "crawl" in given else None,
        scope=Scope(include=given.pop("include", ()), exclude=given.pop("exclude", ())),
        columns=Columns(**{role: given.pop(f"{role}_column", None) for role in _COLUMNS}),
        remark=remark,
    )
    return Sources(settings)


def _take_walk(given: Given) -> Sources:
    max_pages = None if given["crawl"] else given["max_pages"]
    if max_pages:
        given["max_pages"] = None
    return replace(_take_sources(given), max_pages=max_pages)


def _take_crawl(given: Given) -> CrawlSettings | None:
    depth, max_pages, follow = given.pop("depth"), given.pop("max_pages"), given.pop("follow")
    if given.pop("crawl"):
        return CrawlSettings(depth=depth, max_pages=max_pages or MAX_CRAWLED_PAGES, follow=follow)
    if depth is not None or max_pages:
        raise click.UsageError("--depth and --max-pages go with --crawl.")
    if follow:
        raise click.UsageError("--follow goes with --crawl.")
    return None
