"""What a crawl needs of a fetched page: its links, its canonical address and its words."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urljoin

from selectolax.lexbor import LexborHTMLParser

from outliers.sources.http import Reply
from outliers.sources.http.addresses import normal_url, route_of, without_login
from outliers.sources.http.messages import Headers
from outliers.text.content import Body, ReadError
from outliers.text.formats.loading import load_html
from outliers.text.pages.nesting import limit_nesting

_OUR_NAMES = ("robots", "outliers")
_SETTINGS = ("max-", "unavailable_after")  # Their colon names no robot.
_REFRESH = re.compile(
    r"""\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""",
    re.IGNORECASE | re.DOTALL,
)
_CANONICAL = re.compile(r"""<([^<>]*)>[^,<]*;\s*rel\s*=\s*["']?canonical\b""", re.IGNORECASE)
_ROUTE_ANCHOR = re.compile(r"(#[^?#]*)\?id=([^&]*)$")


@dataclass(frozen=True)
class LinkedPage:
    targets: Mapping[str, bool] = field(default_factory=dict)
    """Each http and https link once, absolute, with whether it is marked nofollow."""
    canonical: str | None = None
    pieces: list[str] = field(default_factory=list)
    """The text, as its tags part it."""
    images: list[str] = field(default_factory=list)
    """Their addresses as written, without a query, which in a counter differs at each load."""


def read_page(reply: Reply, *, with_text: bool = False) -> LinkedPage:
    """Links lose their fragments, but for the routes of a rendered page, such as `#/guide`."""
    body = Body(reply.body, reply.headers.get("Content-Type", ""), reply.url)
    with suppress(ReadError):
        if not reply.problem and (html := load_html(body)):
            return _read(html, reply.final_url, reply.headers, reply.rendered, with_text)
    return LinkedPage()


def _read(html: str, url: str, headers: Headers, routes: bool, with_text: bool) -> LinkedPage:
    tree = LexborHTMLParser(limit_nesting(html.encode(errors="replace")))
    is_closed = _says_nofollow(headers.get("X-Robots-Tag", ""))
    written: dict[str, bool] = dict.fromkeys(_refresh_targets(headers.get("Refresh", "")), False)
    for meta in tree.css("meta[content]"):
        content = meta.attributes["content"] or ""
        kind = (meta.attributes.get("name") or meta.attributes.get("http-equiv") or "").lower()
        is_closed |= kind in _OUR_NAMES and _says_nofollow(content)
        if kind == "refresh":
            written |= dict.fromkeys(_refresh_targets(content), False)
    for node in tree.css("a[href], area[href], frame[src], iframe[src]"):
        attributes = node.attributes
        target = (attributes.get("href") or attributes.get("src") or "").strip()
        target = target if routes and route_of(target) else target.partition("#")[0]
        nofollow = "nofollow" in re.split(r"[\s,]+", (attributes.get("rel") or "").lower())
        written[target] = nofollow and written.get(target, True)
    if base := tree.css_first("base[href]"):
        url = _absolute(url, base.attributes["href"] or "") or url
    has_anchors = routes and _has_route_anchors(tree, written)
    targets: dict[str, bool] = {}
    for target, nofollow in written.items():
        if target and (link := _absolute(url, target)):
            link += route_of(_ROUTE_ANCHOR.sub(r"\1", target) if has_anchors else target) * routes
            targets[link] = is_closed or (nofollow and targets.get(link, True))
    canonical = _canonical(tree, headers, url)
    if not with_text:
        return LinkedPage(targets, canonical)
    return LinkedPage(targets, canonical, _pieces(tree), _images(tree))


def _says_nofollow(directives: str) -> bool:
    """In `googlebot: noindex, nofollow`, both are for that robot alone."""
    is_ours = True
    for directive in map(str.strip, directives.lower().split(",")):
        name, colon, rest = directive.partition(":")
        if name.startswith(_SETTINGS) or (colon and not re.fullmatch(r"[\w-]+\s*", name)):
            continue
        is_ours = name.strip() in _OUR_NAMES if colon else is_ours
        if is_ours and {"nofollow", "none"} & set(re.split(r"[\s;]+", rest if colon else name)):
            return True
    return False


def _refresh_targets(content: str) -> list[str]:
    found = _REFRESH.match(content)
    return ["".join(found.groups("")).strip()] if found else []


def _has_route_anchors(tree: LexborHTMLParser, targets: Mapping[str, bool]) -> bool:
    """Whether `#/guide?id=install` names a heading, as in docsify, and not another page."""
    named = {unquote(found[2]) for target in targets if (found := _ROUTE_ANCHOR.search(target))}
    headings = tree.css("h1[id],h2[id],h3[id],h4[id],h5[id],h6[id]") if named else ()
    return any(heading.id in named and heading.css_first("a[href*='?id=']") for heading in headings)


def _canonical(tree: LexborHTMLParser, headers: Headers, url: str) -> str | None:
    if found := _CANONICAL.search(headers.get("Link", "")):
        return _absolute(url, found[1])
    node = tree.css_first("link[rel~=canonical i][href]")
    return _absolute(url, (node.attributes["href"] or "").strip()) if node else None


def _pieces(tree: LexborHTMLParser) -> list[str]:
    tree.strip_tags(["script", "style", "template"])
    text = tree.root.text(separator="\0", strip=True) if tree.root else ""
    return list(filter(None, text.split("\0")))


def _images(tree: LexborHTMLParser) -> list[str]:
    sources = (node.attrs.get("data-src") or node.attrs.get("src") for node in tree.css("img"))
    return [one.partition("?")[0] for one in sources if one and not one.startswith("data:")]


def _absolute(base: str, target: str) -> str | None:
    try:
        return without_login(normal_url(urljoin(base, target)))
    except ValueError:
        return None
