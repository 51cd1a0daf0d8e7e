"""A feed is judged by its items: a new one is news, and one that ages out is not."""

from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urljoin

from outliers.phrases import shortened
from outliers.text.formats.loading import LoadedBody
from outliers.watching.changes.links import destination, host_of
from outliers.watching.changes.snapshots import Block, FeedEntry, Snapshot, digest

AGED_OUT = "an item that aged out of the feed"
RETURNED = "an item that was in the feed before"

_MAX_TITLE_LENGTH = 200
_MAX_LINK_LENGTH = 2_000


class Turnover(NamedTuple):
    new: list[FeedEntry]
    returned: list[FeedEntry]
    aged_out: list[FeedEntry]


def feed_snapshot(empty: Snapshot, body: LoadedBody, url: str) -> Snapshot:
    from outliers.text.formats.feed import parse_feed  # feedparser is slow to import.

    feed = parse_feed(body)
    blocks, entries = [Block(feed.title, tag="h1")], []
    for number, item in enumerate(feed.items):
        links = tuple(filter(None, [item.link and destination(item.link, host_of(url))]))
        blocks.append(Block(item.title, tag="h2", place="title", records=(number,), links=links))
        blocks += (
            Block(line, tag="p", place="text", records=(number,)) for line in item.text.split("\n")
        )
        title = item.title or item.text.partition("\n")[0]
        entries.append(
            FeedEntry(
                number,
                key=digest(item.id) if item.id else digest(title, item.link),
                content=digest(title, item.link, item.text, "" if item.link else str(item.date)),
                title=shortened(title, _MAX_TITLE_LENGTH),
                link=_absolute(item.link, url)[:_MAX_LINK_LENGTH],
            )
        )
    shown = tuple(block for block in blocks if block.text)
    return replace(
        empty, title=feed.title, blocks=shown, entries=tuple(entries), problem=feed.problem
    )


def _absolute(link: str, url: str) -> str:
    try:
        return urljoin(url, link) if link else ""
    except ValueError:
        return link


def turnover(last: Snapshot, new: Snapshot, dropped: Container[str]) -> Turnover:
    """Some feeds draw their ids anew each time, so an item is also known by its content."""
    arrived = list({one.key: one for one in _missing_from(last, new)}.values())
    return Turnover(
        [one for one in arrived if one.key not in dropped],
        [one for one in arrived if one.key in dropped],
        _missing_from(new, last),
    )


def shared_part(snapshot: Snapshot, other: Snapshot) -> Snapshot:
    """Return a feed with only the items that the other has too."""
    alone = {(one.record,) for one in _missing_from(other, snapshot)}
    return replace(snapshot, blocks=tuple(b for b in snapshot.blocks if b.records not in alone))


def _missing_from(other: Snapshot, snapshot: Snapshot) -> list[FeedEntry]:
    known = {name for one in other.entries or () for name in (one.key, one.content)}
    return [one for one in snapshot.entries or () if known.isdisjoint((one.key, one.content))]
