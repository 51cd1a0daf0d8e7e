"""Tables in memory: pandas and Polars frames and series, Arrow tables, Hugging Face datasets.

None of these libraries is imported. An object is told by the modules that define its class.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.tables.parquet import arrow_values
from outliers.sources.tables.rows import find_column

SERIES_COLUMN = "text"
_PEEKED_ROWS = 20
_ROWS_A_STEP = 4000
_MIN_VECTOR_LENGTH = 16


@dataclass(frozen=True)
class Frame:
    """Named columns of plain Python values, with None for a missing one."""

    names: tuple[str, ...]
    length: int
    read: Callable[[int, slice], list[Any]]
    """Takes the number of a column and a range of rows."""
    index: Any = None
    """The index of a pandas object."""
    is_series: bool = False
    """Its one column is then called `SERIES_COLUMN`."""

    def __len__(self) -> int:
        return self.length

    def find(self, name: object) -> str:
        """Return the column that a user means, whatever its case, or say which there are."""
        column = find_column(self.names, str(name))
        if column is None:
            raise OutliersError(f"the frame has no column {name!r}; its columns are {self.listed}")
        if self.names.count(column) > 1:
            raise OutliersError(f"the frame has several columns called {column!r}; rename one")
        return column

    @property
    def listed(self) -> str:
        return listed([shortened(name, 30) for name in self.names], 12) or "none"

    def column(self, name: object) -> list[Any]:
        return self.read(self.names.index(self.find(name)), slice(0, self.length))

    def rows(self, *wanted: str | None, limit: int | None = None) -> Iterator[dict[str, Any]]:
        """Yield each row as a dict.

        Columns of vectors or of media are left out unless `wanted`: as Python objects they would
        take many times the memory of the whole frame.
        """
        length = min(limit or self.length, self.length)
        peeked = slice(0, min(_PEEKED_ROWS, length))
        numbers = {
            name: number
            for number, name in enumerate(self.names)
            if name in wanted or not any(map(_is_bulky, self.read(number, peeked)))
        }
        for start in range(0, length, _ROWS_A_STEP):
            rows = slice(start, min(start + _ROWS_A_STEP, length))
            columns = {name: self.read(number, rows) for name, number in numbers.items()}
            for row in range(rows.stop - start):
                yield {name: cells[row] for name, cells in columns.items()}


def frame_of(data: Any) -> Frame | None:
    """Return None for anything that is no frame, series or dataset."""
    for kind in type(data).__mro__:
        if adapt := _ADAPTERS.get((kind.__module__.partition(".")[0], kind.__name__)):
            return adapt(data)
    return None


def _pandas_cells(series: Any) -> list[Any]:
    """pandas has four ways to say that a value is missing, and `NA` cannot even be compared."""
    cells, missing = series.tolist(), series.isna().tolist()
    return [None if absent else cell for cell, absent in zip(cells, missing, strict=True)]


def _pandas_frame(data: Any) -> Frame:
    def read(column: int, rows: slice) -> list[Any]:
        return _pandas_cells(data.iloc[rows, column])

    return Frame(tuple(map(str, data.columns)), len(data), read, data.index)


def _series(length: int, read: Callable[[slice], list[Any]], index: Any = None) -> Frame:
    return Frame((SERIES_COLUMN,), length, lambda _, rows: read(rows), index, is_series=True)


def _pandas_series(data: Any) -> Frame:
    return _series(len(data), lambda rows: _pandas_cells(data.iloc[rows]), data.index)


def _polars_cells(series: Any) -> list[Any]:
    try:
        return series.to_list()
    except (ValueError, OverflowError):  # Python has no date past the year 9999.
        return series.cast(str, strict=False).to_list()


def _polars_frame(data: Any) -> Frame:
    def read(column: int, rows: slice) -> list[Any]:
        return _polars_cells(data.to_series(column)[rows])

    return Frame(tuple(data.columns), len(data), read)


def _arrow_table(data: Any) -> Frame:
    def read(column: int, rows: slice) -> list[Any]:
        return arrow_values(data.column(column)[rows])

    return Frame(tuple(data.column_names), len(data), read)


def _arrow_array(data: Any) -> Frame:
    return _series(len(data), lambda rows: arrow_values(data[rows]))


def _dataset(data: Any) -> Frame:
    """Arrow's view follows a shuffle or a filter, and decodes no image and makes no tensor."""
    names = tuple(data.column_names)

    def read(column: int, rows: slice) -> list[Any]:
        name = names[column]
        cells = arrow_values(data.with_format("arrow", columns=[name])[rows].column(name))
        return _with_class_names(cells, data.features[name])

    return Frame(names, len(data), read)


def _streamed_dataset(data: Any) -> Frame:
    records, features = list(data.with_format(None)), data.features or {}
    names = tuple(dict.fromkeys(name for record in records for name in record))

    def read(column: int, rows: slice) -> list[Any]:
        cells = [record.get(names[column]) for record in records[rows]]
        return _with_class_names(cells, features.get(names[column]))

    return Frame(names, len(records), read)


def _with_class_names(cells: list[Any], feature: Any) -> list[Any]:
    """A class is stored as its number, and -1 is a row that has none."""
    if type(feature).__name__ != "ClassLabel":
        return cells
    return [None if cell is None or cell < 0 else feature.names[cell] for cell in cells]


def _dataset_column(data: Any) -> Frame:
    cells = list(data)
    return _series(len(cells), lambda rows: cells[rows])


def _splits(data: Mapping[str, Any]) -> Frame:
    names = [str(name) for name in data]
    example = f', as in dataset["{names[0]}"]' if names else ""
    raise OutliersError(f"the dataset has splits ({listed(names)}); pass one{example}")


_ADAPTERS: dict[tuple[str, str], Callable[[Any], Frame]] = {
    ("pandas", "DataFrame"): _pandas_frame,
    ("pandas", "Series"): _pandas_series,
    ("polars", "DataFrame"): _polars_frame,
    ("polars", "LazyFrame"): lambda data: _polars_frame(data.collect()),
    ("polars", "Series"): lambda data: _series(len(data), lambda rows: _polars_cells(data[rows])),
    ("pyarrow", "Table"): _arrow_table,
    ("pyarrow", "RecordBatch"): _arrow_table,
    ("pyarrow", "Array"): _arrow_array,
    ("pyarrow", "ChunkedArray"): _arrow_array,
    ("datasets", "Dataset"): _dataset,
    ("datasets", "IterableDataset"): _streamed_dataset,
    ("datasets", "Column"): _dataset_column,
    ("datasets", "IterableColumn"): _dataset_column,
    ("datasets", "DatasetDict"): _splits,
    ("datasets", "IterableDatasetDict"): _splits,
}


def _is_bulky(cell: Any) -> bool:
    if isinstance(cell, Mapping):
        return any(map(_is_bulky, cell.values()))
    if isinstance(cell, bytes):
        return True
    is_list = isinstance(cell, Sequence) or getattr(cell, "ndim", 0) > 0
    if isinstance(cell, str) or not is_list or not len(cell):
        return False
    return _is_bulky(cell[0]) or (len(cell) >= _MIN_VECTOR_LENGTH and isinstance(cell[0], Number))
