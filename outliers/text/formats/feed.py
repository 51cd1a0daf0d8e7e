"""Read an RSS or Atom feed as its items."""

import io
import re
from calendar import timegm
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import feedparser

from outliers.text.blocks import BREAK, split_blocks
from outliers.text.content import Content, Extract, ReadError
from outliers.text.formats.loading import LoadedBody
from outliers.text.formats.surrogates import with_whole_characters
from outliers.text.limits import MAX_MARKUP, too_large
from outliers.text.pages.markup import html_text
from outliers.text.pages.problems import Problem

# Entities can expand far past the size limit. They are declared before the first element.
_DECLARES_ENTITIES = re.compile(rb"(?:[^<]++|<(?!\w|!ENTITY))*+<!ENTITY")
_FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_WEB_ADDRESS = re.compile("https?://", re.IGNORECASE)


class FeedItem(NamedTuple):
    title: str
    link: str
    """Relative to the feed's address if it was written so; empty if there is none."""
    date: datetime | None
    """When it was last updated, or else published."""
    text: str
    """Its content or else its summary, one block a line."""
    id: str = ""


class Feed(NamedTuple):
    title: str
    description: str
    items: list[FeedItem]
    problem: Problem | None
    """Why some items may be missing."""


def read_feed(body: LoadedBody, extract: Extract) -> Content:
    feed = parse_feed(body)
    lines = (line for item in feed.items for line in (item.title, *item.text.split("\n")))
    return Content(BREAK.join([feed.title, *lines]), feed.title, feed.description, feed.problem)


def parse_feed(body: LoadedBody) -> Feed:
    """Untidy XML is forgiven, as feed readers forgive it. May raise `ReadError`."""
    data, charset = body.as_bytes(), body.content_type.partition(";")[2]
    if isinstance(body.data, str) or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        data, charset = body.as_utf8(), "charset=utf-8"
    if len(data) > MAX_MARKUP:
        raise too_large(MAX_MARKUP, "of feed")
    narrow = data.replace(b"\0", b"")  # So that the patterns see UTF-16 without a BOM too.
    if _DECLARES_ENTITIES.match(narrow):
        raise ReadError("unreadable", "not a valid feed: it declares entities")
    try:
        # Given anything but a stream, feedparser would take it for a path or a URL.
        parsed = feedparser.parse(
            io.BytesIO(with_whole_characters(data).lstrip(b" \t\r\n")),
            response_headers={"content-type": f"application/xml; {charset}"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    # feedparser has no error of its own for a bad character reference, encoding name or number.
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise ReadError("unreadable", f"not a valid feed: {error}") from error
    is_cut = parsed.bozo and not _FEED_END.search(narrow)
    return Feed(
        " ".join(_blocks(parsed.feed.get("title_detail"))),
        " ".join(_blocks(parsed.feed.get("subtitle_detail"))),
        [_item(entry) for entry in parsed.entries],
        Problem("unreadable", "a feed that is damaged or cut short") if is_cut else None,
    )


def _item(entry: Any) -> FeedItem:
    link = (entry.get("link") or "").strip()
    # feedparser offers an id as the link, though most ids are no address.
    if entry.get("guidislink") and link == entry.get("id") and not _WEB_ADDRESS.match(link):
        link = ""
    texts = map(_blocks, [*entry.get("content", ()), entry.get("summary_detail")])
    title = " ".join(_blocks(entry.get("title_detail")))
    text = "\n".join(max(texts, key=_length))
    return FeedItem(title, link, _date(entry), text, (entry.get("id") or "").strip())


def _length(blocks: tuple[str, ...]) -> int:
    return sum(map(len, blocks))


def _date(entry: Any) -> datetime | None:
    for key in ("updated_parsed", "published_parsed"):
        # feedparser's own lookup warns when it falls back from one to the other.
        if time := dict.get(entry, key):
            with suppress(ValueError, OverflowError, OSError):
                return datetime.fromtimestamp(timegm(time), UTC)
    return None


def _blocks(detail: Any) -> tuple[str, ...]:
    # In a damaged feed, any part may be missing.
    text = detail.get("value") if isinstance(detail, dict) else None
    if not isinstance(text, str):
        return ()
    return split_blocks(html_text(text) if "html" in detail.get("type", "") else text)
