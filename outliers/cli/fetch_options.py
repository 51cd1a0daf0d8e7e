"""The options that say how pages are fetched."""

import re
from pathlib import Path
from typing import Literal, get_args

import click

from outliers.cli.bundling import Given, Option, bundle, choice
from outliers.sources.http.cookies import Cookies, read_cookies
from outliers.sources.http.messages import MEGABYTE, FetchSettings, Render, page_cache
from outliers.sources.http.scheduling import MAX_THREADS

# A cached page is trusted for an hour, or checked with its server each time, or there is no cache.
Cache = Literal["trusted", "checked", "none"]

_SIZE = re.compile(r"(\d{1,12}(?:\.\d+)?) *(|B|KB?|MB?|GB?)", re.IGNORECASE)
_UNITS = {"B": 1, "K": 1000, "M": MEGABYTE, "": MEGABYTE, "G": 1000 * MEGABYTE}


def parse_headers(
    ctx: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    pairs = [header.partition(":") for header in given]
    if not all(colon for _, colon, _ in pairs):
        raise click.BadParameter('write it as "Name: value".')
    return {name.strip(): value.strip() for name, _, value in pairs}


def _bytes(ctx: click.Context, option: click.Parameter, given: str) -> int:
    size = _SIZE.fullmatch(given.strip())
    count = int(float(size[1]) * _UNITS[size[2][:1].upper()]) if size else 0
    if count < 1:
        raise click.BadParameter("write it like 20MB or 500KB.")
    return count


def _cookie_file(ctx: click.Context, option: click.Parameter, given: str | None) -> Cookies:
    return () if given is None else read_cookies(Path(given))


def _selector(ctx: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given is not None:
        from selectolax.lexbor import LexborHTMLParser, SelectolaxError

        try:
            LexborHTMLParser("").css(given)
        except SelectolaxError as error:
            raise click.BadParameter("write a CSS selector, like '#price'.") from error
    return given


RENDER_OPTION = click.option(
    "--render",
    type=choice(get_args(Render)),
    help="Run scripts in a browser: on pages that seem to need it, or on all.",
)
WAIT_FOR_OPTION = click.option(
    "--wait-for",
    callback=_selector,
    metavar="SELECTOR",
    help="Render each page until this CSS selector matches.",
)
COOKIES_OPTION = click.option(
    "--cookies",
    callback=_cookie_file,
    metavar="FILE",
    help="Send the cookies in a browser's exported cookies.txt.",
)
_REQUEST_OPTIONS = [
    RENDER_OPTION,
    WAIT_FOR_OPTION,
    click.option(
        "--timeout",
        type=float,
        default=FetchSettings.timeout,
        show_default=True,
        metavar="SECONDS",
        help="Give up on a page after this long in all.",
    ),
    click.option(
        "--max-size",
        default=f"{FetchSettings.max_bytes // MEGABYTE}MB",
        show_default=True,
        callback=_bytes,
        metavar="SIZE",
        help="Skip a fetched page that is larger.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(0, 20),
        default=FetchSettings.retries,
        show_default=True,
        metavar="N",
        help="Try again after a passing fault, such as a 503.",
    ),
    click.option(
        "--per-host",
        type=click.IntRange(1, MAX_THREADS),
        default=FetchSettings.per_host,
        show_default=True,
        metavar="N",
        help="Connections to one host at a time.",
    ),
    click.option(
        "--delay",
        type=float,
        default=FetchSettings.delay,
        metavar="SECONDS",
        help="Wait between requests to one host.",
    ),
    click.option(
        "--user-agent",
        default=FetchSettings.user_agent,
        metavar="NAME",
        help="The name to fetch under.",
    ),
    click.option(
        "--header",
        multiple=True,
        callback=parse_headers,
        metavar='"NAME: VALUE"',
        help="Send this header. May be repeated.",
    ),
    COOKIES_OPTION,
    click.option("--proxy", metavar="URL", help="Fetch through this HTTP proxy."),
]
_OFFLINE = click.option("--offline", is_flag=True, help="Take pages from the cache alone.")
_REFRESH = click.option(
    "--refresh", is_flag=True, help="Ask again even for pages cached within the hour."
)
_NO_CACHE = click.option("--no-cache", is_flag=True, help="Neither read nor write the page cache.")
_CACHE_OPTIONS: dict[Cache, list[Option]] = {
    "trusted": [_OFFLINE, _REFRESH, _NO_CACHE],
    "checked": [_OFFLINE, _NO_CACHE],
    "none": [],
}
_GUARD_OPTIONS = [
    click.option("--ignore-robots", is_flag=True, help="Ignore robots.txt, on a site of your own."),
    click.option(
        "--allow-private", is_flag=True, help="Let public pages lead to private addresses."
    ),
]


def fetch_options(cache: Cache = "trusted") -> Option:
    """Add these options, and hand the command `fetching: FetchSettings`."""
    options = [*_REQUEST_OPTIONS, *_CACHE_OPTIONS[cache], *_GUARD_OPTIONS]
    return bundle("fetching", options, _take_fetching)


def _take_fetching(given: Given) -> FetchSettings:
    same = ("timeout", "retries", "per_host", "delay", "user_agent", "proxy")
    return FetchSettings(
        **{name: given.pop(name) for name in (*same, "ignore_robots", "allow_private")},
        **{name: given.pop(name) for name in ("render", "wait_for", "cookies")},
        headers=given.pop("header"),
        max_bytes=given.pop("max_size"),
        offline=given.pop("offline", False),
        revalidate=given.pop("refresh", True),
        cache=None if given.pop("no_cache", True) else page_cache(),
    )
