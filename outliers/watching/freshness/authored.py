"""Read a page's source: Markdown with its markup, and the links that a page holds."""

from datetime import datetime
from urllib.parse import urldefrag, urljoin

from outliers.text.content import Body, ReadError
from outliers.text.formats.loading import load_body, load_html
from outliers.text.formats.markdown import render_markdown
from outliers.text.limits import MAX_MARKDOWN
from outliers.text.pages.markup import parse_html
from outliers.watching.changes import Snapshot, take_snapshot
from outliers.watching.changes.html_blocks import html_blocks
from outliers.watching.changes.links import destination, host_of
from outliers.watching.freshness.claims import Claim, claims_in_html, claims_in_markdown


def authored_snapshot(body: Body, time: datetime, selector: str | None) -> Snapshot:
    """A document about error pages is still a document, so its `fault` is of no account."""
    markdown = _markdown_of(body)
    if markdown is None:
        return take_snapshot(body, time=time, selector=selector)
    html = render_markdown(markdown)
    if selector:
        return take_snapshot(Body(html, "text/html"), time=time, selector=selector)
    root = parse_html(html).body
    blocks = [one.block._replace(zone="main") for one in html_blocks(root, "")] if root else []
    return Snapshot(time, tuple(blocks))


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


def _markdown_of(body: Body) -> str | None:
    try:
        loaded = load_body(body)
    except ReadError:
        return None
    is_readable = loaded.format == "markdown" and 0 < len(loaded.data) <= MAX_MARKDOWN
    return loaded.as_text() if is_readable else None
