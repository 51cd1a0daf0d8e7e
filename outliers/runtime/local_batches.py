"""Read documents into batches on this machine, in worker processes when that pays."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import cache, partial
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
Group = list[Document]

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
    groups, in_workers = planned_groups(as_documents(inputs), jobs)
    if not in_workers:
        return LocalBatches(read_groups(groups, reading))
    read = read_in_workers(groups, partial(read_batch, reading=reading), jobs, meanwhile)
    batches = (with_embeddings(_named(batch, group), reading) for group, batch in read)
    return LocalBatches(merged(batches), jobs)


def planned_groups(documents: Iterable[Document], jobs: int) -> tuple[Iterator[Group], bool]:
    """Return the documents in groups, and whether these are enough to start workers for."""
    keep_freed_memory()
    groups = grouped(documents)
    head = list(islice(groups, _BATCHES_WORTH_WORKERS if jobs > 1 and may_start_workers() else 0))
    return chain(head, groups), len(head) == _BATCHES_WORTH_WORKERS


def read_groups(groups: Iterable[Group], reading: Reading) -> Iterator[Batch]:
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


def read_in_workers(
    groups: Iterator[Group], read: Callable[[Group], T], jobs: int, meanwhile: Callable[[], object]
) -> Iterator[tuple[Group, T]]:
    """Keep a few groups in flight, so that fetching goes on and memory stays bounded."""
    waiting: deque[tuple[Group, Future[T]]] = deque()
    pool = start_pool(jobs)
    meanwhile = cache(meanwhile)

    def next_finished() -> Iterator[tuple[Group, T]]:
        meanwhile()
        group, future = waiting.popleft()
        try:
            yield group, future.result()
        except BrokenProcessPool:
            yield from _read_apart(group, read)

    try:
        for group in groups:
            try:
                future = _submit(pool, group, read)
            except BrokenProcessPool:
                pool = start_pool(jobs)
                future = _submit(pool, group, read)
            waiting.append((group, future))
            if len(waiting) > _GROUPS_A_WORKER * jobs:
                yield from next_finished()
        while waiting:
            yield from next_finished()
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(pool: Executor, group: Group, read: Callable[[Group], T]) -> Future[T]:
    """Send only what is to be read: a worker may not know the classes of the user's fields."""
    bare = [bare_copy(document, str(place)) for place, document in enumerate(group)]
    return pool.submit(read, bare)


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


def _read_apart(group: Group, read: Callable[[Group], T]) -> Iterator[tuple[Group, T]]:
    """Halve a group whose worker died, until the page that kills a parser stands alone."""
    try:
        with start_pool(1) as pool:
            batch = _submit(pool, group, read).result()
    except BrokenProcessPool:
        if len(group) > 1:
            yield from _read_apart(group[: len(group) // 2], read)
            yield from _read_apart(group[len(group) // 2 :], read)
            return
        _require_workers()
        problem = Problem("unreadable", "reading it crashed the parser")
        batch = read([document_from(problem, id="0")])
    yield group, batch


def _require_workers() -> None:
    try:
        with start_pool(1) as pool:
            pool.submit(os.getpid).result()
    except BrokenProcessPool:
        raise OutliersError("worker processes cannot start here; use one job") from None
