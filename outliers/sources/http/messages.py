"""What goes into the fetcher and what comes out of it."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from outliers.errors import OutliersError
from outliers.files import cache_folder
from outliers.sources.http.aborting import Abort
from outliers.sources.http.addresses import normal_url
from outliers.sources.http.cookies import Cookies
from outliers.text.content import Body
from outliers.text.pages.problems import Problem

USER_AGENT = "outliers/0.2 (content checker)"
MEGABYTE = 1_000_000

Render = Literal["auto", "always"]

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"(?!\s)[\t\x20-\x7e\xa0-\xff]*")
_PROXY = re.compile(r"(https?://)?[^/\s]+/?", re.IGNORECASE)


def page_cache() -> Path:
    return cache_folder() / "pages"


@dataclass(frozen=True, kw_only=True)
class FetchSettings:
    user_agent: str = USER_AGENT
    headers: Mapping[str, str] = field(default_factory=dict)
    proxy: str | None = None
    """Without one, the environment's proxies apply."""
    timeout: float = 30
    """Seconds on the network for one page in all, over its redirects and retries."""
    max_bytes: int = 20 * MEGABYTE
    """The most that a body may hold once decompressed."""
    retries: int = 2
    per_host: int = 2
    delay: float = 0
    """Seconds between requests to one host."""
    cache: Path | None = field(default_factory=page_cache)
    revalidate: bool = False
    """Ask the server even about a page that was cached a moment ago."""
    offline: bool = False
    ignore_robots: bool = False
    allow_private: bool = False
    render: Render | None = None
    """Which pages a browser runs the scripts of: those that seem to need it, or all HTML."""
    wait_for: str | None = None
    """A CSS selector that a rendered page must match. On its own, it has all HTML rendered."""
    cookies: Cookies = field(default=(), repr=False)

    def __post_init__(self) -> None:
        check_headers({"User-Agent": self.user_agent, **self.headers})
        if self.proxy and not _PROXY.fullmatch(self.proxy):
            raise OutliersError("the proxy must be written http://HOST:PORT or https://HOST:PORT")
        if not 0 < self.timeout <= 86_400:
            raise OutliersError(
                f"the timeout is {self.timeout}; give seconds, from above 0 to a day"
            )
        if not 0 <= self.delay <= 86_400:
            raise OutliersError(f"the delay is {self.delay}; give seconds, from 0 to a day")
        if self.render not in (None, *get_args(Render)):
            raise OutliersError(f'render is {self.render!r}; give "auto" or "always"')
        if self.offline and self.cache is None:
            raise OutliersError("offline, pages come only from the cache; do not turn it off too")


def check_headers(headers: Mapping[str, str]) -> None:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise OutliersError(f"{name!r} is not a header name; write it like Accept-Language")
        if not isinstance(value, str) or not _HEADER_VALUE.fullmatch(value):
            raise OutliersError(f"the {name} header must be one line of Latin-1 text")


class Headers(Mapping[str, str]):
    """Headers, looked up in any letter case. Several Set-Cookie headers are one a line."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._values = {name.lower(): value for name, value in pairs}

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({self._values})"


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    etag: str | None = field(default=None, kw_only=True)
    last_modified: str | None = field(default=None, kw_only=True)
    """With validators of the caller's own, the cache stands aside and a 304 is handed back."""
    validated_url: str | None = field(default=None, kw_only=True)
    """The URL that the validators belong to, if they are not to go to every one on the way."""
    max_bytes: int = field(default=0, kw_only=True)
    """Raises the size limit for this request, as a sitemap needs."""
    from_public: bool = field(default=False, kw_only=True)
    """A public host named this URL, so it may not lead to a private address."""
    found_on: str | None = field(default=None, kw_only=True)
    """The page that named this URL. The user's headers go along only within that page's site."""
    render: Render | None = field(default=None, kw_only=True)
    wait_for: str | None = field(default=None, kw_only=True)
    cookies: Cookies = field(default=(), kw_only=True, repr=False)
    """These three are as in `FetchSettings`, whose values apply where a request has none."""
    method: str = field(default="GET", kw_only=True)
    body: bytes | None = field(default=None, kw_only=True, repr=False)
    page_headers: Mapping[str, str] = field(default_factory=dict, kw_only=True, repr=False)
    """What a browser wants sent to this very URL, by lower-case name. None is the user's."""
    follows_redirects: bool = field(default=True, kw_only=True)
    """If not, a redirect is the reply. A browser must see each one."""
    abort: Abort | None = field(default=None, kw_only=True, compare=False)

    @property
    def credentials_url(self) -> str:
        """The normal URL that the user gave headers for, and perhaps wrote a login into."""
        return normal_url(self.found_on or self.url)


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    url: str
    """As it was asked for."""
    final_url: str
    status: int | None = None
    """None when no server answered."""
    headers: Headers = field(default_factory=Headers)
    body: bytes = field(default=b"", repr=False)
    problem: Problem | None = None
    public: bool = False
    """It came from or through a public host: pass this on as `from_public` for its links."""
    postponed: bool = False
    """It was not asked for, as its host wants a long pause. That says nothing about the page."""
    cookies: Cookies = field(default=(), repr=False, compare=False)
    """The request's cookies, with what the sites on the way set. A cached reply has none."""
    lifetime: float = field(default=math.inf, compare=False)
    """Seconds for which its servers let it be used again, or `NO_STORE`."""
    rendered: bool = False
    """The body is the page as its scripts left it, and `final_url` keeps its route."""

    @property
    def not_modified(self) -> bool:
        """Whether the request's own validators still hold, in which case there is no body."""
        return self.status == 304 and self.problem is None

    @property
    def lost_cookies(self) -> bool:
        """Whether it set cookies, and comes from the cache, which does not keep them."""
        return self.headers.get("Set-Cookie") == ""

    @property
    def origin(self) -> Body | Problem:
        """What `document_from` takes."""
        return self.problem or Body(self.body, self.headers.get("Content-Type", ""), self.final_url)


def failure(request: Request, problem: Problem) -> Reply:
    """Return the reply to a request that no server was asked."""
    return Reply(url=request.url, final_url=request.url, problem=problem)


def too_large(max_bytes: int) -> Problem:
    return Problem(
        "too-large", f"larger than {max_bytes / MEGABYTE:g} MB; --max-size raises the limit"
    )
