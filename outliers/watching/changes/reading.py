"""From a reply's body to a snapshot."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from outliers.errors import OutliersError
from outliers.text.content import Body, Content, ReadError
from outliers.text.formats.loading import LoadedBody, load_body, load_bytes, load_html
from outliers.text.formats.reading import read_body
from outliers.text.limits import MAX_BYTES
from outliers.text.pages.markup import parse_html, with_end_tags
from outliers.text.pages.problems import Problem
from outliers.watching.changes.html_blocks import HtmlBlock, html_blocks
from outliers.watching.changes.json_blocks import is_json_path, json_blocks, parse_path, select
from outliers.watching.changes.links import destination, host_of
from outliers.watching.changes.pagination import is_paged
from outliers.watching.changes.snapshots import Block, Snapshot

MAX_BLOCKS = 100_000

_JSON_START = re.compile(r"[\s\ufeff\0\ufffd]*[\[{]")
_MISSING = Problem.named("lost-selector")


def check_selector(selector: str) -> None:
    """Raise `OutliersError` unless this is valid CSS, XPath or a JSON path."""
    from outliers.scrapers.selectors import compile_selector

    if not isinstance(selector, str) or re.search(r"[\ud800-\udfff]", selector):
        raise OutliersError(f"the selector {selector!r} is not text in UTF-8")
    (parse_path if is_json_path(selector) else compile_selector)(selector)


def take_snapshot(body: Body, *, time: datetime, selector: str | None = None) -> Snapshot:
    """Read a body. What is wrong with it comes back as `Snapshot.problem`."""
    empty = Snapshot(in_utc(time), selected=bool(selector))
    try:
        if not isinstance(body.data, str):
            name = body.name or (body.data.name if isinstance(body.data, Path) else "")
            body = Body(load_bytes(body.data), body.content_type, name)
        snapshot = _json_snapshot(empty, body, selector) or _text_snapshot(empty, body, selector)
    except ReadError as error:
        return replace(empty, problem=error.problem)
    except OutliersError as error:
        return replace(empty, problem=Problem("unreadable", str(error)))
    if len(snapshot.blocks) > MAX_BLOCKS:
        reason = f"more than {MAX_BLOCKS:,} lines; watch a part of it with a selector"
        return replace(empty, problem=Problem("unreadable", reason))
    return replace(snapshot, paged=is_paged(body.name, snapshot.blocks))


def in_utc(time: datetime) -> datetime:
    """A time without a zone is taken to be in UTC."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _json_snapshot(empty: Snapshot, body: Body, selector: str | None) -> Snapshot | None:
    data = body.data
    if isinstance(data, Path) or len(data) > MAX_BYTES:
        return None
    head = data[:200] if isinstance(data, str) else data[:200].decode(errors="replace")
    if not _JSON_START.match(head):
        return None
    try:
        value = json.loads(data.lstrip("\ufeff") if isinstance(data, str) else data)
    except RecursionError as error:
        raise ReadError("unreadable", "JSON that is nested too deeply") from error
    except ValueError as error:
        if re.match(r"[^;]*[/+]json\b(?!-)", body.content_type):
            raise ReadError("unreadable", f"broken JSON: {error}") from error
        return None
    if selector and not is_json_path(selector):
        return replace(
            empty, problem=Problem("lost-selector", "this is JSON: select with a path like $.a.b")
        )
    steps = parse_path(selector or "$")
    blocks = tuple(json_blocks(select(value, steps), steps))
    return replace(empty, blocks=blocks, problem=None if blocks else _MISSING)


def _text_snapshot(empty: Snapshot, body: Body, selector: str | None) -> Snapshot:
    if not selector and (loaded := load_body(body)).format == "feed":
        return _feed_snapshot(empty, loaded, host_of(body.name))
    content = read_body(body)
    snapshot = replace(empty, title=content.title, blocks=tuple(map(Block, content.blocks)))
    problem = content.problem
    # A selector may well find its value in a page that has no main text.
    if problem and not (selector and problem.kind in ("empty", "needs-javascript")):
        return replace(snapshot, problem=problem)
    html = load_html(body)
    if selector:
        usable = html is not None and not is_json_path(selector)
        blocks = _selected_blocks(html or "", selector, host_of(body.name)) if usable else ()
        return replace(snapshot, blocks=blocks, problem=None if blocks else problem or _MISSING)
    return snapshot if html is None else _page_snapshot(snapshot, html, content, body.name)


def _feed_snapshot(empty: Snapshot, body: LoadedBody, host: str) -> Snapshot:
    from outliers.text.formats.feed import parse_feed  # feedparser is slow to import.

    feed = parse_feed(body)
    blocks = [Block(feed.title, tag="h1")]
    for number, item in enumerate(feed.items):
        links = tuple(filter(None, [item.link and destination(item.link, host)]))
        blocks.append(Block(item.title, tag="h2", place="title", records=(number,), links=links))
        blocks += (
            Block(line, tag="p", place="text", records=(number,)) for line in item.text.split("\n")
        )
    shown = tuple(block for block in blocks if block.text)
    return replace(empty, title=feed.title, blocks=shown, problem=feed.problem)


def _page_snapshot(snapshot: Snapshot, html: str, content: Content, url: str) -> Snapshot:
    tree = parse_html(with_end_tags(html))
    canonical = tree.css_first("link[rel=canonical]")
    host = host_of(url) or host_of((canonical.attributes.get("href") or "") if canonical else "")
    found = html_blocks(tree.body, host) if tree.body else []
    return replace(snapshot, blocks=_zoned(found, content.blocks))


def _zoned(found: list[HtmlBlock], main_text: tuple[str, ...]) -> tuple[Block, ...]:
    """Settle each block's zone. What the main text holds is watched, unless it is an advert."""
    positions = defaultdict(list)
    for position, (block, _, _) in enumerate(found):
        positions[block.text].append(position)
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


def _selected_blocks(html: str, selector: str, host: str) -> tuple[Block, ...]:
    from lxml import etree

    from outliers.scrapers.selectors import compile_selector, parse_page, value_of

    parts = []
    for match in compile_selector(selector).matches(parse_page(with_end_tags(html))):
        if isinstance(match, str) or match.tag in ("script", "title", "textarea", "svg"):
            markup = escape(value_of(match))
        else:
            markup = etree.tostring(match, encoding="unicode", method="html", with_tail=False)
            if match.tag in ("tr", "td", "th", "tbody", "thead", "tfoot"):
                markup = f"<table>{markup}</table>"
        parts.append(f"<article>{markup}</article>")
    body = parse_html("".join(parts)).body
    found = [one.block for one in html_blocks(body, host)] if body else []
    only_adverts = all(block.zone == "advert" for block in found)
    return tuple(
        block if block.zone == "advert" and not only_adverts else block._replace(zone="main")
        for block in found
    )
