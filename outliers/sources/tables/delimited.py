"""CSV, with whichever separator it was saved."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from outliers.errors import OutliersError
from outliers.sources.inputs import MAX_ROW_CHARACTERS
from outliers.sources.tables.grids import SAMPLE_ROWS, Cells, Grid, expected_header
from outliers.sources.tables.rows import is_blank

_SEPARATORS = ",\t;|"
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NOT_DATA = re.compile(r"\x1a|```\w*")  # An end-of-file mark, or a fence that was pasted along.
_SAMPLE_CHARACTERS = 500_000


def delimited_grid(lines: Iterable[str], expect: Collection[str], label: str) -> Grid:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    lines = iter(lines)
    sample = _sample_lines(lines)
    if declared := _DECLARATION.fullmatch(sample[0] if sample else ""):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = find_separator(sample, expect)
    ended = False

    def all_lines() -> Iterator[str]:
        nonlocal ended
        yield from chain(sample, lines)
        ended = True

    # Tab-separated files are often written with no quoting at all, so a quote is just a quote.
    unquoted = separator == "\t" and not _quotes_pair_up(sample)
    reader = csv.reader(
        all_lines(),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
    )
    line = 1
    try:
        for cells in reader:
            if ended:  # Only an open quote makes the reader look past the last line.
                raise OutliersError(f"{label}, line {line}: a quote opens and is never closed")
            if len(cells) != 1 or not _NOT_DATA.fullmatch(cells[0]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise OutliersError(f"{label}, line {line}: not valid CSV ({error})") from error


def find_separator(sample: list[str], expect: Collection[str]) -> str:
    """Prefer the separator that shows an expected column, then the one with the evenest rows."""

    def score(separator: str) -> tuple[bool, bool, float, int]:
        rows = _sample_rows(sample, separator)
        if not rows:
            return False, False, 0, 0
        header = expected_header(rows, expect)
        if header is None:
            widths = Counter(map(len, rows))
            width = max(widths, key=lambda width: (widths[width], width))
        else:
            rows, width = rows[header:], len(rows[header])
        evenness = sum(len(cells) == width for cells in rows) / len(rows)
        return header is not None, width > 1, evenness, width

    return max(_SEPARATORS, key=score)


def _sample_lines(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS:
            break
    return sample


def _sample_rows(sample: list[str], separator: str) -> list[Cells]:
    rows: list[Cells] = []
    for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True):
        if not all(map(is_blank, cells)):
            rows.append(cells)
        if len(rows) == SAMPLE_ROWS:
            break
    return rows


def _quotes_pair_up(sample: list[str]) -> bool:
    try:
        for _ in csv.reader(sample, delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "end of data" in str(error) and sum(map(len, sample)) > _SAMPLE_CHARACTERS
    return True
