"""CSV, with whichever separator it was saved."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from outliers.errors import OutliersError
from outliers.sources.inputs import MAX_ROW_CHARACTERS
from outliers.sources.tables.grids import SAMPLE_ROWS, Cells, Grid, GridRow, expected_header
from outliers.sources.tables.rows import is_blank

_SEPARATORS = ",\t;|"
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# An end-of-file mark, a fence that was pasted along, or the declaration of a file that was joined.
_NOT_DATA = re.compile(r"\x1a|```\w*|sep=.")
_INCH_MARK = re.compile(r'\d"')
_QUOTING_ADVICE = 'put a cell that holds a quote in quotes, and write the quote as ""'
_SAMPLE_CHARACTERS = 500_000


def delimited_grid(lines: Iterable[str], expect: Collection[str], label: str) -> Grid:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    lines = iter(lines)
    sample = _sample_lines(lines)
    if declared := _DECLARATION.fullmatch(sample[0] if sample else ""):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = find_separator(sample, expect)
    rows = _Reader(chain(sample, lines), separator, label).rows()
    return (row for row in rows if _is_data(row.cells, separator))


def _is_data(cells: Cells, separator: str) -> bool:
    return len(cells) > 2 or not _NOT_DATA.fullmatch(separator.join(cells))


class _Reader:
    """The csv module lets a stray quote swallow all up to the next quote, so rows are checked."""

    def __init__(self, lines: Iterator[str], separator: str, label: str) -> None:
        self._lines, self._separator, self._label = lines, separator, label
        self._taken: list[str] = []
        self._put_back: list[str] = []
        self._ended = False
        escaped = re.escape(separator)
        cell = rf' *+(?:"[^"]*+(?:""[^"]*+)*+" *+|(?!")[^{escaped}\r\n]*+)'
        self._well_quoted = re.compile(rf"{cell}(?:{escaped}{cell})*+\s*").fullmatch

    def rows(self) -> Grid:
        line, width, parser = 1, 0, self._parser()
        try:
            while (cells := next(parser, None)) is not None:
                error = self._quoting_error(line, cells, width)
                if error and self._is_unquoted_tsv(width):
                    first, *rest = self._taken
                    cells, error = first.rstrip("\r\n").split("\t"), ""
                    self._put_back += reversed(rest)
                    self._taken, parser = [first], self._parser()
                elif error and self._leaves_later_rows_in_doubt():
                    raise OutliersError(f"{self._label}, line {line}: {error}")
                yield GridRow(line, cells, error)
                line += len(self._taken)
                width = len(cells) if cells and not error else width
                self._taken = []
        except csv.Error as failure:
            message = f"{self._label}, line {line}: not valid CSV ({failure})"
            raise OutliersError(message) from failure

    def _parser(self) -> Iterator[list[str]]:
        return csv.reader(self._feed(), delimiter=self._separator, skipinitialspace=True)

    def _feed(self) -> Iterator[str]:
        self._ended = False
        while line := self._put_back.pop() if self._put_back else next(self._lines, ""):
            # In files that were joined, each one's byte-order mark starts a row.
            self._taken.append(line if self._taken else line.removeprefix("\ufeff"))
            yield self._taken[-1]
        self._ended = True

    def _quoting_error(self, line: int, cells: list[str], width: int) -> str:
        """Say what is wrong with the row just read. `width` is that of the row before."""
        if self._ended:  # Only an open quote makes the parser look past the last line.
            return f"a quote opens and is never closed; {_QUOTING_ADVICE}"
        text = "".join(self._taken)
        if '"' not in text:
            return ""
        if len(self._taken) == 1:
            may_matter = self._separator == "\t" or len(cells) < width
            is_broken = may_matter and not self._well_quoted(text)
            return f"a quote closes in the middle of a cell; {_QUOTING_ADVICE}" * is_broken
        if self._well_quoted(text) and not _look_like_rows(self._taken, self._separator, width):
            return ""
        last = line + len(self._taken) - 1
        return f"a stray quote seems to join the rows down to line {last}; {_QUOTING_ADVICE}"

    def _is_unquoted_tsv(self, width: int) -> bool:
        """Tab-separated files are often written with no quoting, so a quote is just a quote."""
        filled = [text for text in self._taken if text.strip()]
        return self._separator == "\t" and (width < 2 or all("\t" in text for text in filled[:2]))

    def _leaves_later_rows_in_doubt(self) -> bool:
        spans_lines = len(self._taken) > 1
        return self._ended or (spans_lines and not self._well_quoted("".join(self._taken)))


def _look_like_rows(lines: list[str], separator: str, width: int) -> bool:
    """Tell whether the lines of one valid row are rather rows, the last with an inch mark.

    Each must have a row's separators, with no space after them as there would be in prose.
    """
    if width < 2 or sum(line.count('"') for line in lines) > 2:
        return False
    if not all(line.count(separator) == width - 1 for line in lines if line.strip()):
        return False
    firsts = [line.partition(separator)[0].strip('" ') for line in lines if line.strip()]
    if not all(firsts) or len({first.isdecimal() for first in firsts}) > 1:
        return False
    is_prose = any(separator + " " in line for line in lines)
    return not is_prose and (len(firsts) > 2 or _INCH_MARK.search(lines[-1]) is not None)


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
