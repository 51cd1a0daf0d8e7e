"""How sources are opened."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import unquote

from outliers.sources.http import FetchSettings
from outliers.sources.inputs import InputFile

MAX_CRAWLED_PAGES = 5_000


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which of the URLs that a crawl or a sitemap turns up are wanted."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def admits(self, url: str) -> bool:
        if any(_matches(pattern, url) for pattern in self.exclude):
            return False
        return not self.include or any(_matches(pattern, url) for pattern in self.include)


def _matches(pattern: str, url: str) -> bool:
    return _compiled(unquote(pattern)).match(unquote(url)) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern is any part of a URL. As in robots.txt, `*` is any text and a last `$` the end."""
    parts = [re.escape(part) for part in pattern.removesuffix("$").split("*")]
    parts[-1] += "$" * pattern.endswith("$")
    return re.compile("".join(f"(?>.*?{part})" for part in parts))


@dataclass(frozen=True, kw_only=True)
class CrawlSettings:
    depth: int | None = None
    """The most links between the start page and any other."""
    max_pages: int = MAX_CRAWLED_PAGES
    sitemaps: bool = False
    """Once the links run out, go on with the pages that the site's sitemaps list."""
    follow: tuple[str, ...] = ()
    """Patterns of URLs to fetch even if they are marked nofollow or keep giving copies."""
    only_included: bool = False
    """Walk the whole site, and give only the pages in `Scope.include`, not even the start page."""


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The columns that the user named. The others are found."""

    id: str | None = None
    text: str | None = None
    html: str | None = None
    url: str | None = None


def say_nothing(message: str) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class SourceSettings:
    fetching: FetchSettings = field(default_factory=FetchSettings)
    crawl: CrawlSettings | None = None
    scope: Scope = Scope()
    columns: Columns = Columns()
    is_page: Callable[[InputFile], bool] | None = None
    """Tells a file that looks like a table and is one page, such as an API's saved reply."""
    remark: Callable[[str], None] = say_nothing
    """Hears what was guessed or left out, such as the column that was taken for the text."""
