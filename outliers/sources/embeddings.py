"""The embeddings that users bring: checked, and put in one array."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.tables.rows import find_column
from outliers.text.batches import Batch, Page, Reading
from outliers.text.words.vectors import unit

MIN_DIMENSIONS = 2
MAX_DIMENSIONS = 16_384

Fields = Mapping[str, Any] | None

# A CSV cell holds what Python, NumPy or PostgreSQL printed.
_BRACKETS_AND_COMMAS = str.maketrans("[](){},;", " " * 8)
_NUMPY_WORDS = re.compile(r"np\.float\d+|dtype=\w+|array")


def with_embeddings(batch: Batch, reading: Reading) -> Batch:
    """Move the user's embeddings out of the pages' fields, where they are large and unprintable."""
    if (column := reading.embedding_column) is None:
        return batch

    def stripped(pages: list[Page]) -> list[Page]:
        return [page._replace(fields=_without(page.fields, column)) for page in pages]

    embeddings = _matrix([(page.id, page.fields) for page in batch.pages], column)
    pages, number_dumps = stripped(batch.pages), stripped(batch.number_dumps)
    return replace(batch, pages=pages, number_dumps=number_dumps, embeddings=embeddings)


def _matrix(rows: Sequence[tuple[str, Fields]], column: str) -> np.ndarray | None:
    """Take each row's id and fields, and return its vector at unit length."""
    if not rows:
        return None
    vectors = [_vector(id, _cell(id, fields or {}, column)) for id, fields in rows]
    for (id, _), vector in zip(rows, vectors, strict=True):
        if len(vector) != len(vectors[0]):
            raise OutliersError(
                f"the embedding of {_row(id)} has {len(vector):,} numbers, but that of "
                f"{_row(rows[0][0])} has {len(vectors[0]):,}; use one model for all"
            )
    matrix = np.array(vectors)
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise OutliersError(
            f"the embedding of {_row(rows[finite.argmin()][0])} holds NaN or infinity; "
            "embed its text again, or drop the row"
        )
    largest = np.abs(matrix).max(axis=1, keepdims=True)
    return unit(matrix / np.where(largest, largest, 1)).astype(np.float32)


def _without(fields: Fields, column: str) -> dict[str, Any] | None:
    name = find_column(fields or {}, column)
    return {key: cell for key, cell in (fields or {}).items() if key != name} or None


def _cell(id: str, fields: Mapping[str, Any], column: str) -> Any:
    if (name := find_column(fields, column)) is None:
        others = listed([shortened(str(key), 30) for key in fields], 12) or "none"
        raise OutliersError(
            f"{_row(id)} has no column {column!r} of embeddings; beside its text it has {others}"
        )
    return fields[name]


def _vector(id: str, cell: Any) -> np.ndarray:
    if isinstance(cell, str):
        if "..." in cell:
            raise OutliersError(
                f'the embedding of {_row(id)} was cut short with "..." when it was saved; '
                "save it as a list, or use Parquet"
            )
        cell = _NUMPY_WORDS.sub("", cell).translate(_BRACKETS_AND_COMMAS).split() or None
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        raise OutliersError(f"{_row(id)} has a text but no embedding; embed it, or drop the row")
    try:
        vector = np.asarray(cell, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise OutliersError(f"the embedding of {_row(id)} is not a list of numbers") from None
    if vector.ndim != 1 or not MIN_DIMENSIONS <= len(vector) <= MAX_DIMENSIONS:
        raise OutliersError(
            f"the embedding of {_row(id)} has the shape {vector.shape}; "
            f"it must be one list of {MIN_DIMENSIONS} to {MAX_DIMENSIONS:,} numbers"
        )
    return vector


def _row(id: str) -> str:
    return f"row {shortened(id, 80)!r}"
