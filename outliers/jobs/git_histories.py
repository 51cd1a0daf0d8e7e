"""Trace the documents of a git repository back to the commits that wrote their words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from outliers.sources.git_donors import files_to_trace
from outliers.sources.git_history import Repository
from outliers.text.content import Body
from outliers.watching.freshness.pieces import PieceReader, Pieces
from outliers.watching.freshness.traced_dating import Reread
from outliers.watching.freshness.tracing import Revision, Trace, Tracer
from outliers.watching.freshness.versions import Version, version_of

Progress = Callable[..., Iterable]
"""Passes items through, and takes a label and their number."""


class TracedPage(NamedTuple):
    name: str
    trace: Trace
    latest: Body
    reread: Reread
    """Works until the last page has been yielded."""


def traced_pages(
    repository: Repository,
    documents: Mapping[str, str],
    reader: PieceReader,
    now: datetime,
    progress: Progress,
) -> Iterator[TracedPage]:
    """`documents` holds the blobs at HEAD by name."""
    if not documents:
        return
    commits = repository.commits(documents)
    children = Counter(parent for commit in commits for parent in commit.parents)
    with repository.contents() as content:
        names = files_to_trace(commits, documents, content)
        narrowed = (commit.limited_to(names) for commit in commits)
        trace_of = Tracer(content, reader, int(now.timestamp())).trace(
            progress(narrowed, "Reading commits", len(commits)), children
        )
        reread = partial(_versions, content, reader, now)
        for name, blob in documents.items():
            yield TracedPage(name, trace_of(name), Body(content(blob), "", name), reread)


def _versions(
    content: Callable[[str], bytes],
    reader: PieceReader,
    now: datetime,
    revisions: Iterable[Revision],
) -> Iterator[Version]:
    pieces: Pieces = {}
    for revision in revisions:
        lines, pieces = reader.read(Body(content(revision.blob), "", revision.name), pieces)
        yield version_of(now, (line.block for line in lines))
