"""Read documents into batches on this machine, in worker processes when that pays."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from outliers.errors import OutliersError
from outliers.runtime.workers import keep_freed_memory, may_start_workers, start_pool
from outliers.sources.embeddings import with_embeddings
from outliers.sources.frame_documents import FrameDocuments
from outliers.sources.frames import frame_of
from outliers.text.batches import Batch, Page, Reading, merged, page_of, read_batch
from outliers.text.content import Body
from outliers.text.document import (
    Document,
    bare_copy,
    document_from,
    origin_of,
    problem_of,
    skip_of,
)
from outliers.text.pages.problems import Problem

T = TypeVar("T")

_BATCH_DOCUMENTS = 4000
_BATCH_BYTES = 4_000_000
_BATCHES_WORTH_WORKERS = 3
_GROUPS_A_WORKER = 3
_MAX_THREADS = 4


class LocalBatches:
    """Later steps are mostly NumPy's work, so threads serve them and nothing is copied."""

    def __init__(self, batches: Iterable[Batch], threads: int = 1) -> None:
        self._batches = list(batches)
        self._threads = min(threads, len(self._batches), _MAX_THREADS)

    def map(
        self, function: Callable[..., T], *shared: Any, each: Sequence[Any] | None = None
    ) -> list[T]:
        def apply(index: int) -> T:
            own = () if each is None else (each[index],)
            return function(self._batches[index], *own, *shared)

        return self._for_each(apply)

    def update(self, function: Callable[..., Batch], *shared: Any) -> None:
        def apply(index: int) -> None:
            self._batches[index] = function(self._batches[index], *shared)

        self._for_each(apply)

    def _for_each(self, apply: Callable[[int], T]) -> list[T]:
        indexes = range(len(self._batches))
        if self._threads < 2:
            return list(map(apply, indexes))
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(apply, indexes))


def read_locally(
    inputs: Iterable[Document | str],
    reading: Reading,
    jobs: int,
    meanwhile: Callable[[], object] = lambda: None,
) -> LocalBatches:
    """If there are workers, `meanwhile` runs once while this process would only wait for them."""
    keep_freed_memory()
    groups = grouped(as_documents(inputs))
    head = list(islice(groups, _BATCHES_WORTH_WORKERS if jobs > 1 and may_start_workers() else 0))
    if len(head) < _BATCHES_WORTH_WORKERS:
        return LocalBatches(read_groups(chain(head, groups), reading))
    batches = _read_in_workers(chain(head, groups), reading, jobs, meanwhile)
    return LocalBatches(merged(with_embeddings(batch, reading) for batch in batches), jobs)


def read_groups(groups: Iterable[list[Document]], reading: Reading) -> Iterator[Batch]:
    return merged(with_embeddings(read_batch(group, reading), reading) for group in groups)


def as_documents(inputs: Iterable[Document | str]) -> Iterator[Document]:
    """Give plain strings their position, from 0, as an id."""
    if isinstance(inputs, str | bytes | Path | Document):
        raise OutliersError(
            "documents and examples are several documents or strings; "
            "to read a source, use load(source)"
        )
    if (frame := frame_of(inputs)) is not None:
        inputs = FrameDocuments(frame)
    if isinstance(inputs, Mapping) or hasattr(inputs, "columns"):
        # Iterating would give the keys or the column names, and they would be ranked as texts.
        raise OutliersError(
            f"got a {type(inputs).__name__}; pass its texts, or Document(id, text) for each"
        )
    if not isinstance(inputs, Iterable):
        raise OutliersError(
            f"documents are a list or another iterable, not {type(inputs).__name__}"
        )
    for position, item in enumerate(inputs):
        if not isinstance(item, Document | str):
            raise OutliersError(
                f"item {position} is {type(item).__name__}, not a Document or a string"
            )
        yield Document(str(position), item) if isinstance(item, str) else item


def grouped(documents: Iterable[Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += _size(document)
        if size >= _BATCH_BYTES or len(group) >= _BATCH_DOCUMENTS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _size(document: Document) -> int:
    origin = origin_of(document)
    if not isinstance(origin, Body):
        return 0
    try:
        return origin.data.stat().st_size if isinstance(origin.data, Path) else len(origin.data)
    except OSError:
        return 0


def _read_in_workers(
    groups: Iterator[list[Document]], reading: Reading, jobs: int, meanwhile: Callable[[], object]
) -> Iterator[Batch]:
    """Keep a few groups in flight, so that fetching goes on and memory stays bounded."""
    waiting: deque[tuple[list[Document], Future[Batch]]] = deque()
    pool = start_pool(jobs)
    meanwhile = cache(meanwhile)

    def next_finished() -> Iterator[Batch]:
        meanwhile()
        group, future = waiting.popleft()
        try:
            yield _named(future.result(), group)
        except BrokenProcessPool:
            yield from _read_apart(group, reading)

    try:
        for group in groups:
            try:
                future = _submit(pool, group, reading)
            except BrokenProcessPool:
                pool = start_pool(jobs)
                future = _submit(pool, group, reading)
            waiting.append((group, future))
            if len(waiting) > _GROUPS_A_WORKER * jobs:
                yield from next_finished()
        while waiting:
            yield from next_finished()
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(pool: Executor, group: list[Document], reading: Reading) -> Future[Batch]:
    """Send only what is to be read: a worker may not know the classes of the user's fields."""
    bare = [bare_copy(document, str(place)) for place, document in enumerate(group)]
    return pool.submit(read_batch, bare, reading)


def _named(batch: Batch, group: list[Document]) -> Batch:
    """Give back what `_submit` left out."""

    def named(pages: list[Page]) -> list[Page]:
        return [page_of(group[int(page.id)], page.title, page.language) for page in pages]

    return replace(
        batch,
        pages=named(batch.pages),
        number_dumps=named(batch.number_dumps),
        skipped=[skip_of(group[int(s.id)], problem_of(s)) for s in batch.skipped],
    )


def _read_apart(group: list[Document], reading: Reading) -> Iterator[Batch]:
    """Halve a group whose worker died, until the page that kills a parser stands alone."""
    try:
        with start_pool(1) as pool:
            batch = _submit(pool, group, reading).result()
    except BrokenProcessPool:
        if len(group) > 1:
            yield from _read_apart(group[: len(group) // 2], reading)
            yield from _read_apart(group[len(group) // 2 :], reading)
            return
        _require_workers()
        problem = Problem("unreadable", "reading it crashed the parser")
        batch = read_batch([document_from(problem, id="0")], reading)
    yield _named(batch, group)


def _require_workers() -> None:
    try:
        with start_pool(1) as pool:
            pool.submit(os.getpid).result()
    except BrokenProcessPool:
        raise OutliersError("worker processes cannot start here; use one job") from None
