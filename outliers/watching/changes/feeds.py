"""A feed is judged by its items: a new one is news, and one that ages out is not."""

from collections import Counter
from collections.abc import Callable, Container, Hashable
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urljoin

from outliers.phrases import shortened
from outliers.text.blocks import split_blocks
from outliers.text.formats.loading import LoadedBody
from outliers.text.pages.markup import html_text
from outliers.watching.changes.links import destination, host_of
from outliers.watching.changes.snapshots import Block, FeedEntry, Snapshot, digest

if TYPE_CHECKING:
    from outliers.text.formats.feed import Feed

AGED_OUT = "an item that aged out of the feed"
RETURNED = "an item that was in the feed before"

_MAX_TITLE_LENGTH = 200
_MAX_LINK_LENGTH = 2_000
_identity = attrgetter("key", "content", "date")


class Turnover(NamedTuple):
    new: list[FeedEntry]
    returned: list[FeedEntry]
    aged_out: list[FeedEntry]


def feed_snapshot(empty: Snapshot, body: LoadedBody, url: str) -> Snapshot:
    from outliers.text.formats.feed import parse_feed  # feedparser is slow to import.

    return _snapshot(empty, parse_feed(body), url)


def json_feed_snapshot(empty: Snapshot, value: Any, url: str) -> Snapshot | None:
    """Return None for JSON that is not a JSON Feed."""
    is_feed = isinstance(value, dict) and "//jsonfeed.org/version/" in _field(value, "version")
    if not (is_feed and isinstance(value.get("items"), list)):
        return None
    from outliers.text.formats.feed import Feed, FeedItem  # feedparser is slow to import.

    items = []
    for item in (one for one in value["items"] if isinstance(one, dict)):
        text = html_text(_field(item, "content_html")) or _field(item, "content_text", "summary")
        title, link = " ".join(_field(item, "title").split()), _field(item, "url", "external_url")
        items.append(FeedItem(title, link, None, "\n".join(split_blocks(text)), _field(item, "id")))
    return _snapshot(empty, Feed(_field(value, "title"), "", items, None), url)


def _field(record: dict[str, Any], *names: str) -> str:
    text = next((str(record[name]) for name in names if record.get(name) not in (None, "")), "")
    return text.encode(errors="replace").decode()


def _snapshot(empty: Snapshot, feed: "Feed", url: str) -> Snapshot:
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
                date=item.date,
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
    aged_out, unpaired = _unpaired(last, new)
    arrived = list({_identity(one): one for one in unpaired}.values())
    listed = {one.key for one in last.entries or ()}
    returned = [one for one in arrived if one.key in dropped and one.key not in listed]
    return Turnover([one for one in arrived if one not in returned], returned, aged_out)


def shared_parts(last: Snapshot, new: Snapshot) -> tuple[Snapshot, Snapshot]:
    """Return each feed with only the items that the other has too."""

    def without(snapshot: Snapshot, entries: list[FeedEntry]) -> Snapshot:
        alone = {(one.record,) for one in entries}
        return replace(snapshot, blocks=tuple(b for b in snapshot.blocks if b.records not in alone))

    aged_out, arrived = _unpaired(last, new)
    return without(last, aged_out), without(new, arrived)


def _unpaired(last: Snapshot, new: Snapshot) -> tuple[list[FeedEntry], list[FeedEntry]]:
    """Pair items one to one, surest first, so that a second "Outage" is not taken for the first.

    Some feeds draw their ids anew each time, and some their dates too, so content also pairs.
    """
    before, after = last.entries or (), new.entries or ()
    left, right = (list({_identity(one): one for one in side}.values()) for side in (before, after))
    names = [_identity, attrgetter("key", "content"), attrgetter("key")]
    names.append(attrgetter("content", "date"))
    if len(right) > 1 and {one.key for one in left}.isdisjoint(one.key for one in right):
        names.append(attrgetter("content"))
    for name in names:
        left, right = _surplus(left, right, name), _surplus(right, left, name)
    gone, come = (set(map(_identity, side)) for side in (left, right))
    return [e for e in before if _identity(e) in gone], [e for e in after if _identity(e) in come]


def _surplus(
    entries: list[FeedEntry], others: list[FeedEntry], name: Callable[[FeedEntry], Hashable]
) -> list[FeedEntry]:
    partners, surplus = Counter(map(name, others)), []
    for entry in entries:
        partners[name(entry)] -= 1
        if partners[name(entry)] < 0:
            surplus.append(entry)
    return surplus
