"""Read a page's source: Markdown with its markup, and the links that a page holds."""

from datetime import datetime
from html import unescape
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from outliers.text.content import Body, ReadError
from outliers.text.formats.loading import load_body, load_html
from outliers.text.formats.markdown import render_markdown
from outliers.text.limits import MAX_MARKDOWN
from outliers.text.pages.markup import parse_html
from outliers.watching.changes.html_blocks import html_blocks
from outliers.watching.changes.links import destination, host_of
from outliers.watching.changes.reading import take_snapshot
from outliers.watching.changes.snapshots import Block, Snapshot
from outliers.watching.freshness.claims import Claim, claims_in_html, claims_in_markdown


class Source(NamedTuple):
    format: str
    text: str


def authored_snapshot(body: Body, time: datetime, selector: str | None) -> Snapshot:
    """A document about error pages is still a document, so its `problem` is of no account."""
    markdown = _markdown_of(body)
    if markdown is None:
        return take_snapshot(body, time=time, selector=selector)
    if selector:
        html = Body(render_markdown(markdown), "text/html")
        return take_snapshot(html, time=time, selector=selector)
    return Snapshot(time, tuple(markdown_blocks(markdown)))


def markdown_blocks(markdown: str) -> list[Block]:
    root = parse_html(render_markdown(markdown)).body
    return [one.block._replace(zone="main") for one in html_blocks(root, "")] if root else []


def claims_in(body: Body) -> list[Claim]:
    markdown = _markdown_of(body)
    return (
        claims_in_html(load_html(body) or "") if markdown is None else claims_in_markdown(markdown)
    )


def hyperlinks_in(body: Body, address: str, time: datetime) -> set[str]:
    """Return where the links of the main text lead. A menu's links say nothing of the content."""
    blocks = authored_snapshot(body, time, None).blocks
    in_text = {link for block in blocks if block.zone == "main" for link in block.links}
    markdown = _markdown_of(body)
    html = load_html(body) or "" if markdown is None else render_markdown(markdown)
    hrefs = {node.attributes["href"] or "" for node in parse_html(html).css("a[href]")}
    return {
        urldefrag(urljoin(address, href.strip())).url
        for href in hrefs
        if destination(href, host_of(body.name)) in in_text
    }


def source_of(body: Body) -> Source | None:
    """Return Markdown or plain text as it was typed."""
    try:
        loaded = load_body(body)
    except ReadError:
        return None
    is_readable = loaded.format in ("markdown", "text") and 0 < len(loaded.data) <= MAX_MARKDOWN
    return Source(loaded.format, loaded.as_text()) if is_readable else None


def typed_text(body: Body) -> str:
    """Return a file as its author sees it, markup and all."""
    source = source_of(body)
    return source.text if source else unescape(load_html(body) or "")


def _markdown_of(body: Body) -> str | None:
    source = source_of(body)
    return source.text if source and source.format == "markdown" else None
