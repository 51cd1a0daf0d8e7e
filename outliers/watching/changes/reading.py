"""From a reply's body to a snapshot."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from outliers.errors import OutliersError
from outliers.text.content import Body, Content, ReadError
from outliers.text.formats.json_paths import compile_path, is_json_path, parse_json
from outliers.text.formats.loading import load_body, load_bytes, load_html
from outliers.text.formats.reading import read_body
from outliers.text.limits import MAX_BYTES
from outliers.text.pages.markup import parse_html, with_end_tags
from outliers.text.pages.problems import Problem
from outliers.watching.changes.buy_box import offer_of
from outliers.watching.changes.feeds import feed_snapshot, json_feed_snapshot
from outliers.watching.changes.html_blocks import DISABLED, HtmlBlock, html_blocks
from outliers.watching.changes.json_blocks import json_blocks, remove_matches, selects_nothing_today
from outliers.watching.changes.links import host_of
from outliers.watching.changes.pagination import is_paged
from outliers.watching.changes.snapshots import Block, Snapshot, check_block_count

_XML_START = re.compile(r"\s*<\?xml|\s*<(?!html)[\w:]+ [^>]{0,500}?xmlns", re.IGNORECASE)
_MISSING = Problem.named("lost-selector")


def check_selector(selector: str) -> None:
    """Raise `OutliersError` unless this is valid CSS, XPath or a JSON path."""
    from outliers.scrapers.selectors import compile_selector

    if not isinstance(selector, str) or re.search(r"[\ud800-\udfff]", selector):
        raise OutliersError(f"the selector {selector!r} is not text in UTF-8")
    (compile_path if is_json_path(selector) else compile_selector)(selector)


def take_snapshot(
    body: Body, *, time: datetime, selector: str | None = None, left_out: Sequence[str] = ()
) -> Snapshot:
    """Read a body, less what `left_out` selects. A fault comes back as `Snapshot.problem`."""
    empty = Snapshot(in_utc(time), selected=bool(selector))
    try:
        if not isinstance(body.data, str):
            name = body.name or (body.data.name if isinstance(body.data, Path) else "")
            body = Body(load_bytes(body.data), body.content_type, name)
        parts = (empty, body, selector, left_out)
        snapshot = _json_snapshot(*parts) or _text_snapshot(*parts)
        check_block_count(len(snapshot.blocks))
    except ReadError as error:
        return replace(empty, problem=error.problem)
    except OutliersError as error:
        return replace(empty, problem=Problem("unreadable", str(error)))
    return replace(snapshot, paged=is_paged(body.name, snapshot.blocks))


def checksum_snapshot(data: bytes, time: datetime) -> Snapshot:
    line = f"SHA-256 {hashlib.sha256(data).hexdigest()}, {len(data):,} bytes"
    return Snapshot(in_utc(time), (Block(line),), selected=True, is_checksum=True, is_exact=True)


def in_utc(time: datetime) -> datetime:
    """A time without a zone is taken to be in UTC."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _json_snapshot(
    empty: Snapshot, body: Body, selector: str | None, left_out: Sequence[str]
) -> Snapshot | None:
    if isinstance(body.data, Path) or len(body.data) > MAX_BYTES:
        return None
    if (value := parse_json(body.data, body.content_type)) is None:
        return None
    if selector and not is_json_path(selector):
        return replace(
            empty, problem=Problem("lost-selector", "this is JSON: select with a path like $.a.b")
        )
    remove_matches(value, list(filter(is_json_path, left_out)))
    if not selector and (feed := json_feed_snapshot(empty, value, body.name)):
        return feed
    blocks = tuple(json_blocks(value, selector))
    is_lost = not blocks and not selects_nothing_today(value, selector or "$")
    return replace(empty, blocks=blocks, problem=_MISSING if is_lost else None)


def _text_snapshot(
    empty: Snapshot, body: Body, selector: str | None, left_out: Sequence[str]
) -> Snapshot:
    if not selector and (loaded := load_body(body)).format == "feed":
        return feed_snapshot(empty, loaded, body.name)
    content = read_body(body)
    snapshot = replace(empty, title=content.title, blocks=tuple(map(Block, content.blocks)))
    problem = content.problem
    # A selector or structured data may well find a value in a page that has no main text.
    if problem and problem.kind not in ("empty", "needs-javascript"):
        return replace(snapshot, problem=problem)
    html = load_html(body)
    if html is None:
        return replace(snapshot, problem=problem or (_MISSING if selector else None))
    if not selector and _XML_START.match(html):
        from outliers.watching.changes.selecting import xml_blocks

        if blocks := tuple(xml_blocks(html, left_out)):
            return replace(empty, blocks=blocks)
    if selector or left_out:
        from outliers.watching.changes.selecting import selected_blocks, without_matches

        if selector:
            blocks = tuple(selected_blocks(html, selector, left_out, host_of(body.name)))
            return replace(snapshot, blocks=blocks, problem=None if blocks else problem or _MISSING)
        html = without_matches(html, left_out)
        content = read_body(Body(html, "text/html", body.name))
    page = _page_snapshot(snapshot, html, content, body.name)
    is_declared = page.offer is not None and bool(page.offer.declared)
    return replace(snapshot, problem=problem) if problem and not is_declared else page


def _page_snapshot(snapshot: Snapshot, html: str, content: Content, url: str) -> Snapshot:
    tree = parse_html(with_end_tags(html))
    canonical = tree.css_first("link[rel=canonical]")
    host = host_of(url) or host_of((canonical.attributes.get("href") or "") if canonical else "")
    found = html_blocks(tree.body, host) if tree.body else []
    offer = offer_of(html, found, content.title)
    return replace(snapshot, blocks=_zoned(found, content.blocks), offer=offer)


def _zoned(found: list[HtmlBlock], main_text: tuple[str, ...]) -> tuple[Block, ...]:
    """Settle each block's zone. What the main text holds is watched, unless it is an advert."""
    positions = defaultdict(list)
    for position, one in enumerate(found):
        positions[one.block.text.removesuffix(DISABLED)].append(position)
    in_main: set[int] = set()
    unplaced = []
    for text, number in Counter(main_text).items():
        likeliest = sorted(positions[text], key=lambda at: found[at].block.zone != "main")
        in_main.update(likeliest[:number])
        unplaced += [Block(text)] * (number - len(likeliest))
    rest = sum(len(found[at].block.text) for at in in_main if found[at].block.zone != "advert")
    adverts_are_the_text = _are_small_ads([one.block for one in found], rest)
    blocks = []
    for position, (block, hidden, in_comments) in enumerate(found):
        if block.zone == "advert" and not adverts_are_the_text:
            blocks.append(block)
        elif position in in_main:
            blocks.append(block._replace(zone="main"))
        elif not hidden:
            is_watched = block.zone == "advert" or (in_comments and block.zone == "main")
            zone = "side" if block.zone == "main" else block.zone
            blocks.append(block._replace(zone="main" if is_watched else zone))
    return (*blocks, *unplaced)


def _are_small_ads(blocks: list[Block], other_text: int) -> bool:
    """Small ads come as a list. On a short page, one banner may outweigh the text too."""
    adverts = [block for block in blocks if block.zone == "advert"]
    is_list = max(Counter(block.place for block in adverts).values(), default=0) >= 3
    size = sum(len(block.text) for block in adverts)
    return not other_text or (is_list and size > 3 * other_text)
