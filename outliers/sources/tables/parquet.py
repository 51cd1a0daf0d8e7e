"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.sources.inputs import InputFile
from outliers.sources.tables.rows import Row

BATCH_ROWS = 1_000


@contextmanager
def open_parquet(file: InputFile) -> Iterator[Any]:
    parquet = import_extra("pyarrow.parquet", extra="parquet", purpose=f"reading {file.label}")
    from pyarrow import ArrowException

    with file.binary() as stream:
        try:
            yield parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (ArrowException, OSError, UnicodeError) as error:
            if getattr(error, "errno", None):  # The disk's fault, not the file's.
                raise
            cause = str(error).partition("\n")[0]
            raise OutliersError(f"{file.label} is not a readable Parquet file ({cause})") from error


def parquet_rows(file: InputFile) -> Iterator[Row]:
    with open_parquet(file) as table:
        batches = table.iter_batches(BATCH_ROWS, use_threads=False)
        rows = (zip(*map(arrow_values, batch.columns), strict=True) for batch in batches)
        names = table.schema_arrow.names
        for number, cells in enumerate(chain.from_iterable(rows), 1):
            yield Row(number, dict(zip(names, cells, strict=True)))


def arrow_values(column: Any) -> list[Any]:
    """Python has no time with nanoseconds, as pandas writes them, or past the year 9999."""
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError):
        if column.type.num_fields:
            return [None] * len(column)
        return list(column.cast("string").to_pylist())
