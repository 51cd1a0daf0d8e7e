"""Fetch documents once, and go through them as often as needed."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator

from outliers.text.document import Document


class Spool:
    """Documents in a nameless temporary file, so that every pass sees the very same pages."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._file = tempfile.TemporaryFile(prefix="outliers-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[str, int] = {}
        for document in documents:
            self._places[document.id] = self._file.tell()
            pickle.dump(document, self._file)

    @property
    def ids(self) -> list[str]:
        return list(self._places)

    def __getitem__(self, id: str) -> Document:
        self._file.seek(self._places[id])
        return pickle.load(self._file)

    def __iter__(self) -> Iterator[Document]:
        return map(self.__getitem__, self._places)
