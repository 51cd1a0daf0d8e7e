"""Gather the captures of each page from any number of WARC files."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from outliers.sources.warc import REVISIT, Capture, read_captures
from outliers.text.content import Body
from outliers.text.pages.problems import Problem

_NOT_PAGES = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript")


class ArchivedPage(NamedTuple):
    url: str
    captures: list[tuple[datetime, Body | Problem]]
    """Oldest first. A revisit has the body that it refers to, if any of the archives has it."""
    last_modified: str | None
    """The header of the latest capture that has one."""


class _Stored(NamedTuple):
    """A body's place in the scratch file."""

    start: int
    size: int
    content_type: str


def archived_pages(paths: Sequence[Path]) -> Iterator[ArchivedPage]:
    """A page's captures lie all over the archives, so the bodies wait in a scratch file."""
    visits: dict[str, list[tuple[datetime, _Stored | Problem, Sequence[str]]]] = defaultdict(list)
    originals: dict[str, _Stored] = {}
    headers: dict[str, tuple[datetime, str]] = {}
    with tempfile.TemporaryFile() as scratch:
        for capture in (one for path in paths for one in read_captures(path, revisits=True)):
            if capture.date is None or _is_asset(capture):
                continue
            origin = _stored(capture.origin, scratch)
            if isinstance(origin, _Stored):
                originals |= dict.fromkeys(capture.payload_names, origin)
            refers_to = capture.payload_names if origin is REVISIT else ()
            # A bare 304 says only that nothing changed since the capture before.
            if refers_to or origin is not REVISIT or capture.url not in visits:
                visits[capture.url].append((capture.date, origin, refers_to))
            if capture.last_modified and (isinstance(origin, _Stored) or origin is REVISIT):
                header = (capture.date, capture.last_modified)
                headers[capture.url] = max(header, headers.get(capture.url, header))
        for url, found in visits.items():
            resolved = [
                (time, next((originals[name] for name in refers_to if name in originals), origin))
                for time, origin, refers_to in sorted(found, key=lambda visit: visit[0])
            ]
            bodies = {one: _loaded(one, url, scratch) for one in {one for _, one in resolved}}
            captures = [(time, bodies[origin]) for time, origin in resolved]
            yield ArchivedPage(url, captures, headers[url][1] if url in headers else None)


def _stored(origin: Body | Problem, scratch: IO[bytes]) -> _Stored | Problem:
    if isinstance(origin, Problem):
        return origin
    assert isinstance(origin.data, bytes)
    return _Stored(scratch.tell(), scratch.write(origin.data), origin.content_type)


def _loaded(origin: _Stored | Problem, url: str, scratch: IO[bytes]) -> Body | Problem:
    if isinstance(origin, Problem):
        return origin
    scratch.seek(origin.start)
    return Body(scratch.read(origin.size), origin.content_type, url)


def _is_asset(capture: Capture) -> bool:
    kind = capture.content_type.lower()
    is_read = isinstance(capture.origin, Body) or capture.origin is REVISIT
    return is_read and (kind.startswith(_NOT_PAGES) or "javascript" in kind)
