"""What labels, qrels and queries share: each may be a table that a person keeps, or bare lines."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from outliers.sources.inputs import InputFile
from outliers.sources.tables import find_column, table_format
from outliers.sources.tables.rows import cell_text, is_blank

_SEPARATOR = re.compile("[,;\t|]")
_TOTAL = re.compile(r"(grand )?(totals?|sum)\s*(:[\d\s,.]*)?", re.IGNORECASE)
_OPENING_LINES = 25


def has_header(file: InputFile, *columns: Sequence[str]) -> bool:
    """Tell whether the file is a table. As text, it needs one of the names of each column."""
    if table_format(file) != "csv":
        return True
    return any(all(find_column(row, *names) for names in columns) for row in opening_rows(file))


def opening_rows(file: InputFile) -> list[list[str]]:
    """Return the filled cells of the first lines, whatever separates them."""
    lines = [line for line in file.first_lines(_OPENING_LINES) if not line.startswith("#")]
    rows = [[cell.strip(" \"'\r\n") for cell in _SEPARATOR.split(line)] for line in lines]
    return [cells for row in rows if (cells := list(filter(None, row)))]


def is_total(cells: Iterable[Any]) -> bool:
    """Tell the row of sums that a spreadsheet puts under a table."""
    first = next((cell for cell in cells if not is_blank(cell)), "")
    return bool(_TOTAL.fullmatch(cell_text(first)))
