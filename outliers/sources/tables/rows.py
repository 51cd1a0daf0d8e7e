"""A table's rows, their cells and the names of its columns."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

BARE_VALUE = "value"
"""The column of a JSON row that is a string or a number and not an object."""


class Row(NamedTuple):
    line: int
    """Where it starts, from 1: the line, the sheet's row, or the place in an array or Parquet."""
    cells: dict[str, Any]
    error: str = ""
    """Why the row could not be read. Only a tolerant reader yields such rows."""

    def get(self, *names: str) -> Any:
        """Return the cell of the first of these columns that the row has, or None."""
        column = find_column(self.cells, *names)
        return None if column is None else self.cells[column]


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """Return the column that the earliest name means, whatever its case, spaces and dashes."""
    columns = list(columns)
    for name in names:
        if name in columns:
            return name
        wanted = folded(name)
        for column in columns:
            if folded(column) == wanted:
                return column
    return None


def folded(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def is_blank(cell: Any) -> bool:
    """pandas writes a missing value as NaN, the one value that differs from itself."""
    if isinstance(cell, str):
        return not cell.strip()
    # Its other missing value, NA, cannot be compared at all.
    return cell is None or type(cell).__name__ == "NAType" or cell != cell


def cell_text(cell: Any) -> str:
    """A spreadsheet keeps the id 7 as 7.0."""
    if is_blank(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
