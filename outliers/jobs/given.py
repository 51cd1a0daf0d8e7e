"""What a caller gives in Python: documents or a frame, and the columns that come beside them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.ranking.findings import Ranking
from outliers.ranking.notebooks import PREVIEW_LENGTH, SHOWN_ROWS, InputRows
from outliers.runtime.local_batches import as_documents
from outliers.sources.frame_documents import FrameDocuments, with_column
from outliers.sources.frames import Frame, frame_of
from outliers.sources.tables.rows import cell_text, find_column
from outliers.text.document import Document

_LABELS_FIELD = "by"
_EMBEDDINGS_FIELD = "embeddings"


class Given:
    """Labels and embeddings that come apart from the documents become fields of them."""

    def __init__(self, data: Any, text_column: str | None, by: Any, embeddings: Any) -> None:
        self._data, self._text_column = data, text_column
        by = str(by) if isinstance(by, int) else by  # pandas numbers the columns that have no name.
        self.by = by if isinstance(by, str | None) else _LABELS_FIELD
        self.embedding_column = (
            embeddings if isinstance(embeddings, str | None) else _EMBEDDINGS_FIELD
        )
        self.frame_documents = None
        self.documents: Iterable[Document | str] = data
        if (frame := frame_of(data)) is not None:
            if isinstance(embeddings, str):
                frame.find(embeddings)
            self.frame_documents = FrameDocuments(frame, text_column, self.embedding_column)
            self.documents = self.frame_documents
            _require_same_order(frame, by, "labels")
            _require_same_order(frame, embeddings, "embeddings")
        elif text_column is not None:
            raise OutliersError(
                f"text_column goes with a frame or a dataset, not a {type(data).__name__}; "
                "for a file, give it to load()"
            )
        if not isinstance(by, str | None):
            self.documents = with_column(as_documents(self.documents), _LABELS_FIELD, by, "labels")
        if not isinstance(embeddings, str | None):
            rows, documents = _embedding_rows(embeddings), as_documents(self.documents)
            self.documents = with_column(documents, _EMBEDDINGS_FIELD, rows, "embeddings")

    def examples(self, like: Any) -> Any:
        """A frame of examples has the same columns, as far as it has them."""
        if (frame := frame_of(like)) is None:
            return like
        named = find_column(frame.names, str(self._text_column)) if self._text_column else None
        return FrameDocuments(frame, named, self.embedding_column)

    def attach_to(self, ranking: Ranking) -> Ranking:
        """Let the ranking join its frame and show its texts."""
        source, remarks = self.frame_documents, ranking.remarks
        shown = [finding.id for finding in ranking[:SHOWN_ROWS]]
        rows, texts = InputRows(), []
        if source is not None:
            frame = source.frame
            rows = InputRows(frame.index, frame.names)
            column = frame.names.index(source.text_column)
            texts = [frame.read(column, slice(int(id), int(id) + 1))[0] for id in shown]
            if source.is_guess:
                remarks = (f"Took the text from the column {source.text_column!r}.", *remarks)
        elif isinstance(self._data, Sequence) and all(isinstance(one, str) for one in self._data):
            texts = [self._data[int(id)] for id in shown]
        previews = (shortened(cell_text(text), PREVIEW_LENGTH) for text in texts)
        rows = replace(rows, previews=dict(zip(shown, previews, strict=False)))
        return replace(ranking, remarks=remarks, _input_rows=rows)


def _require_same_order(frame: Frame, column: Any, noun: str) -> None:
    """pandas would pair such rows by their index, and a list by position. Either may be meant."""
    if frame.index is None or (other := frame_of(column)) is None or other.index is None:
        return
    if len(other) != len(frame) or other.index.equals(frame.index):
        return
    if set(other.index) == set(frame.index):
        raise OutliersError(
            f"the {noun} have the frame's index in another order; pair them by index with "
            ".loc[frame.index], or by position with .to_numpy()"
        )


def _embedding_rows(embeddings: Any) -> Any:
    """Take an array, a tensor or a frame of numbers as it is, and a column of lists too."""
    frame = frame_of(embeddings)
    if not hasattr(embeddings, "shape") or (frame is not None and len(frame.names) == 1):
        return embeddings
    try:
        array = np.asarray(embeddings.toarray() if hasattr(embeddings, "toarray") else embeddings)
    except (TypeError, ValueError, RuntimeError) as error:
        raise OutliersError(f"the embeddings are no array of numbers ({error})") from error
    if array.ndim != 2 and not (array.ndim == 1 and array.dtype == object):
        raise OutliersError(
            f"the embeddings have the shape {array.shape}; give (documents, dimensions)"
        )
    return array
