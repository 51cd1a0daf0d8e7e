"""The links in a fetched page."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from outliers.sources.http import Reply
from outliers.sources.http.addresses import normal_url, without_login
from outliers.text.content import Body, ReadError
from outliers.text.formats.loading import load_html
from outliers.text.pages.nesting import limit_nesting

_NOFOLLOW = re.compile(r"\bnofollow\b|(?:^|,)\s*none\b", re.IGNORECASE)


def links_of(reply: Reply, *, obey_nofollow: bool = True) -> list[str]:
    """Return an HTML page's http and https links, each once, absolute and without fragments."""
    body = Body(reply.body, reply.headers.get("Content-Type", ""), reply.url)
    with suppress(ReadError):
        if not reply.problem and (html := load_html(body)):
            return links_in(html, reply.final_url, obey_nofollow=obey_nofollow)
    return []


def links_in(html: str, url: str, *, obey_nofollow: bool = True) -> list[str]:
    tree = LexborHTMLParser(limit_nesting(html.encode(errors="replace")))
    targets = []
    for meta in tree.css("meta[content]"):
        content = meta.attributes["content"] or ""
        kind = (meta.attributes.get("name") or meta.attributes.get("http-equiv") or "").lower()
        if kind == "robots" and obey_nofollow and _NOFOLLOW.search(content):
            return []
        if kind == "refresh":
            targets.append(content.partition("=")[2].strip("'\" "))
    for node in tree.css("a[href], area[href], frame[src], iframe[src]"):
        targets.append(node.attributes.get("href") or node.attributes.get("src") or "")
    if base := tree.css_first("base[href]"):
        url = _absolute(url, base.attributes["href"] or "") or url
    distinct = dict.fromkeys(target.partition("#")[0].strip() for target in targets)
    absolute = (_absolute(url, target) for target in distinct if target)
    return list(dict.fromkeys(filter(None, absolute)))


def _absolute(base: str, target: str) -> str | None:
    try:
        return without_login(normal_url(urljoin(base, target)))
    except ValueError:
        return None
