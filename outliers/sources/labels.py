"""Labels files: a table with `id` and `outlier`, or a bare list of the outliers' ids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.lists import read_list
from outliers.sources.small_tables import is_total, opening_rows
from outliers.sources.tables import find_column, read_rows, table_format
from outliers.sources.tables.rows import BARE_VALUE, cell_text, is_blank

_IDS = ("id", "url", "address", "path", "file", "document", "page", BARE_VALUE)
_VERDICTS = ("outlier", "is outlier", "outlier?")
_MEANINGS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t", "outlier"), True),
    **dict.fromkeys(("0", "no", "n", "false", "f", "inlier"), False),
}
_TRAILING_ZEROS = re.compile(r"(?<=\d)[.,]0+$|(\.0+)?e\+0+$")


@dataclass(frozen=True)
class Labels:
    source: str
    is_outlier: dict[str, bool]

    @property
    def names_only_outliers(self) -> bool:
        """Whether the documents that it leaves out are to be taken as belonging."""
        return all(self.is_outlier.values())


def read_labels(source: Readable) -> Labels:
    file = as_input(source)
    if table_format(file) == "csv" and not _has_columns(file):
        names = read_list(file)
        labels = dict.fromkeys(names[:-1] if is_total(names[-1:]) else names, True)
    else:
        labels = {}
        for line, id, verdict in _table_labels(file):
            if labels.setdefault(id, verdict) != verdict:
                raise OutliersError(
                    f"{file.label}, line {line}: {shortened(id, 80)} is labelled both ways"
                )
    if not labels:
        raise OutliersError(f"{file.label} holds no labels")
    return Labels(file.label, labels)


def _has_columns(file: InputFile) -> bool:
    """A URL in a list may hold a comma, so a separator alone does not make a table."""
    rows = opening_rows(file)
    wide = [cells for cells in rows if len(cells) > 1]
    if any(find_column(cells, *_IDS, *_VERDICTS) for cells in wide):
        return True
    if 2 * sum(cells[-1].lower() in _MEANINGS for cells in wide) > len(rows):
        raise OutliersError(f"{file.label} has no header; make its first line id,outlier")
    return False


def _table_labels(file: InputFile) -> Iterator[tuple[int, str, bool]]:
    columns: dict[str, None] = {}
    rows = []
    for row in read_rows(file, expect=(*_IDS, *_VERDICTS)):
        columns |= dict.fromkeys(row.cells)
        rows.append((row.line, row.get(*_IDS), row.get(*_VERDICTS)))
    if rows and is_total(row.cells.values()):
        rows.pop()
    is_list = len(columns) == 1
    if rows and not (find_column(columns, *_IDS) and (is_list or find_column(columns, *_VERDICTS))):
        names = listed([shortened(name, 30) for name in columns])
        raise OutliersError(f"{file.label}: labels need the columns id and outlier, not {names}")
    for line, id, verdict in rows:
        if is_list or not is_blank(verdict):
            place = f"{file.label}, line {line}"
            if is_blank(id):
                raise OutliersError(f"{place}: this label has no id")
            yield line, cell_text(id), is_list or _meaning(verdict, place)


def _meaning(cell: Any, place: str) -> bool:
    word = _TRAILING_ZEROS.sub("", str(cell).strip().lower())
    if word not in _MEANINGS:
        raise OutliersError(f"{place}: outlier is 1 or 0, yes or no, not {shortened(word, 40)!r}")
    return _MEANINGS[word]
