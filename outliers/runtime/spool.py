"""Keep on disk what is read more than once, or seldom: documents, and their texts."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from outliers.text.document import Document


class Spool:
    """Documents in a nameless temporary file, so that every pass sees the very same pages."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._file = tempfile.TemporaryFile(prefix="outliers-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[str, int] = {}
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        self._places[document.id] = self._file.seek(0, os.SEEK_END)
        pickle.dump(document, self._file)

    def __contains__(self, id: str) -> bool:
        return id in self._places

    @property
    def ids(self) -> list[str]:
        return list(self._places)

    def __getitem__(self, id: str) -> Document:
        self._file.seek(self._places[id])
        return pickle.load(self._file)

    def __iter__(self) -> Iterator[Document]:
        return map(self.__getitem__, self._places)


class ByteSpool:
    """Bytes that are seldom read again, in a nameless temporary file."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="outliers-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, data: bytes) -> "SpooledBytes":
        start = self._file.seek(0, os.SEEK_END)
        self._file.write(data)
        return SpooledBytes(self, start)

    def read(self, start: int, stop: int) -> bytes:
        self._file.seek(start)
        return self._file.read(stop - start)


@dataclass(frozen=True)
class SpooledBytes:
    spool: ByteSpool
    start: int

    def __getitem__(self, span: slice) -> bytes:
        return self.spool.read(self.start + span.start, self.start + span.stop)
