"""What a source finds, before it has its final id and before anything is fetched."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from outliers.sources.http import Reply, Request
from outliers.text.content import Body
from outliers.text.document import Document, document_from
from outliers.text.pages.problems import Problem


class Item(NamedTuple):
    id: str
    """Empty for a row that has only its line number to go by."""
    origin: Body | Problem | Request | Reply
    line: int = 0
    bare: bool = False
    """It is only a URL or a path, so naming it twice adds nothing."""
    title: str = ""
    url: str | None = None
    status: int | None = None
    fields: Mapping[str, Any] | None = None


def with_unique_ids(
    items: Iterable[Item], source: str, *, several: bool, taken: set[str], repeats: bool = False
) -> Iterator[Item]:
    """Drop bare repeats, unless asked for them, and tell other repeats apart by where they stand.

    The new id depends only on whether the old one was taken, not on how often, so that shards
    can be read apart from each other.
    """
    for item in items:
        id = item.id or (f"{source}:{item.line}" if several else str(item.line))
        if item.bare and id in taken:
            if repeats:
                yield item
            continue
        while id in taken:
            id = f"{id} ({source}:{item.line})" if several else f"{id} (line {item.line})"
        taken.add(id)
        yield item if id is item.id else Item(id, *item[1:])


def request_of(item: Item) -> Request | None:
    return item.origin if isinstance(item.origin, Request) else None


def document_of(item: Item, reply: Reply | None) -> Document:
    origin, url, status = reply or item.origin, item.url, item.status
    assert not isinstance(origin, Request)
    if isinstance(origin, Reply):
        url, status = origin.final_url, origin.status
        origin = origin.origin
    return document_from(
        origin, id=item.id, title=item.title, url=url, status=status, fields=item.fields
    )
