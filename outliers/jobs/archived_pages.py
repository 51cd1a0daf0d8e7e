"""Gather the captures of each page from any number of WARC files."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from outliers.sources.warc import read_captures
from outliers.text.content import Body
from outliers.text.pages.problems import Problem

_NOT_PAGES = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript")


class ArchivedPage(NamedTuple):
    url: str
    captures: list[tuple[datetime, Body | Problem]]
    """Oldest first."""
    last_modified: str | None
    """The header of the latest capture that has one."""


def archived_pages(paths: Sequence[Path]) -> Iterator[ArchivedPage]:
    """A page's captures lie all over the archives, so the bodies wait in a scratch file."""
    places: dict[str, list[tuple[datetime, Body | Problem, int, int]]] = defaultdict(list)
    headers: dict[str, tuple[datetime, str]] = {}
    with tempfile.TemporaryFile() as scratch:
        for path in paths:
            for capture in read_captures(path):
                origin, start = capture.origin, scratch.tell()
                if capture.date is None or _is_asset(origin):
                    continue
                if isinstance(origin, Body) and isinstance(origin.data, bytes):
                    scratch.write(origin.data)
                    origin = origin._replace(data=b"")
                places[capture.url].append((capture.date, origin, start, scratch.tell() - start))
                if capture.last_modified and isinstance(origin, Body):
                    header = (capture.date, capture.last_modified)
                    headers[capture.url] = max(header, headers.get(capture.url, header))
        for url, found in places.items():
            captures: list[tuple[datetime, Body | Problem]] = []
            for time, origin, start, size in sorted(found, key=lambda place: place[0]):
                scratch.seek(start)
                data = scratch.read(size)
                captures.append(
                    (time, origin._replace(data=data) if isinstance(origin, Body) else origin)
                )
            yield ArchivedPage(url, captures, headers[url][1] if url in headers else None)


def _is_asset(origin: Body | Problem) -> bool:
    kind = origin.content_type.lower() if isinstance(origin, Body) else ""
    return kind.startswith(_NOT_PAGES) or "javascript" in kind
