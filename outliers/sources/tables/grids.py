"""Find the header in a grid of cells, and name the cells below it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any

from outliers.sources.http.addresses import has_scheme
from outliers.sources.tables.rows import Row, folded, is_blank

Cells = Sequence[Any]
Grid = Iterator[tuple[int, Cells]]
"""Each line's number and cells."""

SAMPLE_ROWS = 60

_MAX_TITLE_ROWS = 20
_NOT_A_NAME = re.compile(r"^#\s|:$|^[\d\s.,:/T-]{5,}$|^\d+$")


def filled_rows(grid: Grid) -> Grid:
    return (row for row in grid if not all(map(is_blank, row[1])))


def named_rows(grid: Grid, expect: Collection[str]) -> Iterator[Row]:
    grid = filled_rows(grid)
    sample = list(islice(grid, SAMPLE_ROWS))
    if not sample:
        return
    index = header_index([cells for _, cells in sample], expect)
    header = sample[index][1]
    if holds_url(header):  # No header at all: the first row is data.
        names = _names([""] * max(_width(cells) for _, cells in sample))
    else:
        index += 1
        names = _names(header[: max(_width(cells) for _, cells in sample[index - 1 :])])
    for line, cells in chain(sample[index:], grid):
        if cells == header and not holds_url(header) and len(names) > 1:
            continue  # Exports that were joined repeat their header.
        error = ""
        if len(cells) < len(names):
            cells = [*cells, *[""] * (len(names) - len(cells))]
        elif len(cells) > len(names) and _width(cells) > len(names):
            error = (
                f"it has {_width(cells)} cells but the header has {len(names)}; "
                "put quotes around a cell that holds the separator"
            )
        yield Row(line, dict(zip(names, cells, strict=False)), error)


def expected_header(sample: Sequence[Cells], expect: Collection[str]) -> int | None:
    """Return the first row that names as many of the expected columns as any does."""
    wanted = {folded(name) for name in expect}
    best, most = None, (0, False)
    for index, cells in enumerate(sample[:_MAX_TITLE_ROWS]):
        if holds_url(cells) and best is not None:
            break
        names = {folded(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
        score = len(names & wanted), _width(cells) >= _usual_width(sample[index:])
        if score[0] and score > most and not holds_url(cells):
            best, most = index, score
    return best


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
        if sum(not is_blank(cell) for cell in top[index]) > 2:
            break
    return wide[0]


def holds_url(cells: Cells) -> bool:
    return any(isinstance(cell, str) and has_scheme(cell.strip()) for cell in cells)


def _reads_as_names(cells: Cells) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return all(isinstance(cell, str) and not _NOT_A_NAME.search(cell.strip()) for cell in filled)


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
