"""Find the header in a grid of cells, and name the cells below it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any, NamedTuple

from outliers.errors import OutliersError
from outliers.sources.http.addresses import has_scheme
from outliers.sources.tables.rows import Row, cell_text, folded, is_blank

Cells = Sequence[Any]


class GridRow(NamedTuple):
    line: int
    cells: Cells
    error: str = ""


Grid = Iterator[GridRow]

SAMPLE_ROWS = 60

_MAX_TITLE_ROWS = 20
_MAX_NAME_LENGTH = 200
_NOT_A_NAME = re.compile(r"^#\s|:$|^[\d\s.,:/T-]{5,}$|^\d+$")


def filled_rows(grid: Grid) -> Grid:
    return (row for row in grid if not all(map(is_blank, row.cells)))


def named_rows(grid: Grid, expect: Collection[str], label: str) -> Iterator[Row]:
    grid = filled_rows(grid)
    opening = list(islice(grid, SAMPLE_ROWS))
    sample = [row.cells for row in opening]
    if not sample:
        return
    index = header_index(sample, expect)
    if holds_url(sample[index]):  # No header at all: the first row is data.
        names, repeats = _names([""] * max(map(_width, sample))), None
    else:
        names = _names(sample[index][: max(map(_width, sample[index:]))])
        repeats = _RepeatedHeading(sample[:index], sample[index], label)
        index += 1
    for row in chain(opening[index:], grid):
        line, cells, error = row
        if repeats and repeats.includes(row):
            continue
        if len(cells) < len(names):
            cells = [*cells, *[""] * (len(names) - len(cells))]
        elif len(cells) > len(names) and _width(cells) > len(names) and not error:
            error = (
                f"it has {_width(cells)} cells but the header has {len(names)}; "
                "put quotes around a cell that holds the separator"
            )
        yield Row(line, dict(zip(names, cells, strict=False)), error)


class _RepeatedHeading:
    """The title and the header, which exports that were joined have more than once."""

    def __init__(self, titles: Sequence[Cells], header: Cells, label: str) -> None:
        self._header, self._label = _spelling(header), label
        self._rows = {self._header, *map(_spelling, titles)}
        self._words = {"", *chain.from_iterable(self._rows)}

    def includes(self, row: GridRow) -> bool:
        """A header with other columns is an error: the rows under it would be misread."""
        if _word(row.cells[0]) not in self._words:
            return False
        spelling = _spelling(row.cells)
        if spelling in self._rows:
            return True
        fewer, more = sorted((set(spelling), set(self._header)), key=len)
        if len(fewer - {""}) > 1 and fewer <= more:
            raise OutliersError(
                f"{self._label}, line {row.line}: a second header, with other columns or in "
                "another order; give each table as a file of its own"
            )
        return False


def _spelling(cells: Cells) -> tuple[str, ...]:
    return tuple(map(_word, cells[: _width(cells)]))


def _word(cell: Any) -> str:
    text = cell if isinstance(cell, str) else cell_text(cell)
    return text[:_MAX_NAME_LENGTH].strip().lstrip("\ufeff").casefold()


def expected_header(sample: Sequence[Cells], expect: Collection[str]) -> int | None:
    """Return the first row that names as many of the expected columns as any does."""
    wanted = {folded(name) for name in expect}
    best, best_score = None, (0, False)
    for index, cells in enumerate(sample[:_MAX_TITLE_ROWS]):
        if holds_url(cells):
            if best is not None:
                break
            continue
        short = (cell for cell in cells if isinstance(cell, str) and len(cell) < _MAX_NAME_LENGTH)
        matches = len(wanted.intersection(map(folded, short)))
        score = matches, _width(cells) >= _usual_width(sample[index:])
        is_data = matches == 1 and _is_data_row(sample, index, wanted)
        if matches and score > best_score and not is_data:
            best, best_score = index, score
    return best


def _is_data_row(sample: Sequence[Cells], index: int, wanted: set[str]) -> bool:
    """A query may be "markdown" and a filter "Page". Such a row has a whole header above it,
    and no URL under that word.
    """
    cells, above = sample[index], sample[:index]
    width = _width(cells)
    headers = [row for row in above if _reads_as_names(row) and _filled_count(row) >= width]
    if width < 2 or not headers:
        return False
    below = zip(cells, next(iter(sample[index + 1 :]), ()), strict=False)
    return not holds_url([cell for name, cell in below if folded(cell_text(name)) in wanted])


def header_index(sample: Sequence[Cells], expect: Collection[str]) -> int:
    """Return the header's place among rows that are not blank. Above it stands a title."""
    expected = expected_header(sample, expect)
    if expected is not None:
        return expected
    top, usual = sample[:_MAX_TITLE_ROWS], _usual_width(sample)
    if usual == 1:
        first_url = next((index for index, cells in enumerate(top) if holds_url(cells)), 0)
        if first_url or _width(top[0]) == 1:
            return max(first_url - 1, 0)
    wide = [index for index, cells in enumerate(top) if _width(cells) >= usual] or [0]
    for index in wide[:4]:
        if holds_url(top[index]):
            break
        if _reads_as_names(top[index]):
            return index
        if _filled_count(top[index]) > 2:
            break
    return wide[0]


def holds_url(cells: Cells) -> bool:
    return any(isinstance(cell, str) and has_scheme(cell.strip()) for cell in cells)


def _reads_as_names(cells: Cells) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return all(isinstance(cell, str) and not _NOT_A_NAME.search(cell.strip()) for cell in filled)


def _filled_count(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def _usual_width(sample: Sequence[Cells]) -> int:
    return median_high(_width(cells) for cells in sample)


def _width(cells: Cells) -> int:
    """Count the cells up to the last that holds anything."""
    width = len(cells)
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width


def _names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = f"column {place}" if is_blank(cell) else str(cell).strip()
        names[f"{name} ({place})" if name in names else name] = None
    return list(names)
