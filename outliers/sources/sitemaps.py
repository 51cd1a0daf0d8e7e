"""Sitemaps in each form that sitemaps.org describes: XML, its index, text, RSS and Atom."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.parsers import expat

from outliers.sources.http import Fetcher, Reply, Request
from outliers.sources.http.addresses import looks_like_url, root_of
from outliers.sources.items import Item
from outliers.sources.lists import entries_of
from outliers.sources.settings import Scope
from outliers.text.content import ReadError
from outliers.text.formats.loading import LoadedBody, load_bytes
from outliers.text.formats.registry import format_of
from outliers.text.formats.surrogates import with_whole_characters
from outliers.text.limits import MAX_BYTES, too_large
from outliers.text.pages.problems import Problem

MAX_SITEMAP_BYTES = 52_428_800
MAX_SITEMAPS = 50_000

_LEADING = b"\xef\xbb\xbf \t\r\n"
_ROOT = re.compile(
    rb"(?:\s|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
    rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]",
    re.DOTALL,
)
_HEAD_BYTES = 16_384
_MAX_MENDED = 1_000_000
_LIKELY_URL = re.compile(
    r"site-?map|(\.(xml|rss|rdf|atom)(\.gz)?|/(feed|rss|atom)/?)($|\?)|/robots\.txt$", re.IGNORECASE
)
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
# Only these places count: an image has a <loc> too. Some sites nest their <urlset>.
_INDEXED = ["sitemap", "loc"]
_LISTED = ["url", "loc"]


@dataclass(slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    problem: Problem | None = None
    """Why the lists are, or may be, incomplete."""
    modified: dict[str, str] = field(default_factory=dict)
    """The `lastmod` of each page that has one, as it is written."""


def is_sitemap(head: bytes) -> bool:
    start = LoadedBody(head[:_HEAD_BYTES], "feed").as_utf8()
    return _ROOT.match(start.lstrip(_LEADING)) is not None or _is_feed(head)


def _is_feed(head: bytes) -> bool:
    with suppress(ReadError):
        return format_of(head) == "feed"
    return False


def may_be_sitemap(url: str) -> bool:
    return _LIKELY_URL.search(url) is not None


def fetched_sitemap(reply: Reply) -> Sitemap | None:
    """Read a sitemap in XML or text, or a robots.txt that names some. None for anything else."""
    if reply.problem:
        return Sitemap(problem=reply.problem)
    try:
        data = load_bytes(reply.body)
    except ReadError as error:
        return Sitemap(problem=error.problem)
    if is_sitemap(data):
        return parse_sitemap(data, reply.headers.get("Content-Type", ""))
    text = data.decode("utf-8-sig", errors="replace")
    if reply.final_url.endswith("/robots.txt"):
        from protego import Protego

        named = list(Protego.parse(text).sitemaps)
        return Sitemap([], named, None if named else Problem("empty", "it names no sitemap"))
    lines = [entry.text for entry in entries_of(text.splitlines())]
    return Sitemap(lines) if lines and all(map(looks_like_url, lines)) else None


def parse_sitemap(data: bytes, content_type: str = "") -> Sitemap:
    """Keep what was read before any fault. A loose `&` and space before the XML are forgiven."""
    if len(data) > MAX_BYTES:
        return Sitemap(problem=too_large(MAX_BYTES, "in size").problem)
    if _is_feed(data):
        return _feed_sitemap(LoadedBody(data, "feed", content_type))
    found = Sitemap()
    path: list[str] = []
    text: list[str] = []
    entry: dict[str, str] = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        path.append(name.rpartition(":")[2].lower())
        text.clear()

    def end(name: str) -> None:
        place = path[-2:]
        if place in (_INDEXED, _LISTED) and (url := "".join(text).strip()):
            (found.sitemaps if place == _INDEXED else found.pages).append(url)
        if place[0] == "url" and len(place) == 2:
            entry[place[1]] = "".join(text).strip()
        elif place[-1] == "url":
            if "loc" in entry and "lastmod" in entry:
                found.modified[entry["loc"]] = entry["lastmod"]
            entry.clear()
        path.pop()

    def refuse_entity(*declaration: object) -> None:
        raise ValueError("it declares entities")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entity
    data = LoadedBody(data, "feed").as_utf8()
    data = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", data, _MAX_MENDED)
    try:
        parser.Parse(with_whole_characters(data).lstrip(_LEADING), True)
    except (expat.ExpatError, ValueError) as error:
        found.problem = Problem("unreadable", f"not a valid sitemap: {error}")
    return found


def _feed_sitemap(body: LoadedBody) -> Sitemap:
    from outliers.text.formats.feed import parse_feed  # feedparser is slow to import.

    try:
        feed = parse_feed(body)
    except ReadError as error:
        return Sitemap(problem=error.problem)
    linked = [item for item in feed.items if item.link]
    return Sitemap(
        [item.link for item in linked],
        problem=feed.problem or (None if linked else Problem("empty", "a feed that links no page")),
        modified={item.link: item.date.isoformat() for item in linked if item.date},
    )


def sitemap_items(
    name: str,
    sitemap: Sitemap,
    reply: Reply | None,
    fetcher: Fetcher,
    scope: Scope,
    home: str | None = None,
) -> Iterator[Item]:
    """Yield the pages of a sitemap and of those it names. One that fails is an item itself.

    `reply` is what brought the first sitemap, or None if it is the user's own file. `home` is the
    URL that the user's credentials were given for, if not that sitemap's.
    """
    waiting: deque[Request] = deque()
    seen = {name}
    # Credentials were given for the first sitemap's site, not for any that it names.
    home = home or (reply.url if reply else None)
    while True:
        for request in (_request(url, reply, home) for url in sitemap.pages):
            if scope.admits(request.url):
                yield Item(request.url, request, bare=True, url=name)
        for request in (_request(url, reply, home) for url in sitemap.sitemaps):
            if len(seen) > MAX_SITEMAPS:
                sitemap.problem = Problem("too-large", f"more than {MAX_SITEMAPS:,} sitemaps")
            elif request.url not in seen:
                seen.add(request.url)
                waiting.append(request)
        if sitemap.problem:
            yield Item(name, sitemap.problem, bare=True, status=reply.status if reply else None)
        if not waiting:
            return
        request = waiting.popleft()
        name, reply = request.url, fetcher.fetch(request, max_bytes=MAX_SITEMAP_BYTES)
        sitemap = fetched_sitemap(reply) or Sitemap(problem=Problem("unreadable", "not a sitemap"))


def site_sitemap_items(start: str, home: Reply, fetcher: Fetcher, scope: Scope) -> Iterator[Item]:
    """Yield the pages in the sitemaps that a site's robots.txt declares, or else in /sitemap.xml.

    `home` is the reply to `start`. A sitemap that was declared and fails is an item itself.
    """

    def fetched(path: str) -> tuple[Reply, Sitemap | None]:
        request = Request(root_of(home.final_url) + path, from_public=home.public, found_on=start)
        reply = fetcher.fetch(request, max_bytes=MAX_SITEMAP_BYTES)
        return reply, fetched_sitemap(reply)

    for path in ("/robots.txt", "/sitemap.xml"):
        reply, sitemap = fetched(path)
        if sitemap and (sitemap.pages or sitemap.sitemaps):
            yield from sitemap_items(reply.url, sitemap, reply, fetcher, scope, start)
            return


def _request(url: str, reply: Reply | None, home: str | None) -> Request:
    if reply is None:
        return Request(url)
    if url.startswith("/") or not looks_like_url(url):
        with suppress(ValueError):
            url = urljoin(reply.final_url, url)
    return Request(url, from_public=reply.public, found_on=home or reply.url)
