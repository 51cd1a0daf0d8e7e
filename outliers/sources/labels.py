"""Labels files: a table with `id` and `outlier`, or a bare list of the outliers' ids."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.lists import read_list
from outliers.sources.small_tables import is_total, opening_rows
from outliers.sources.tables import find_column, read_rows, table_format
from outliers.sources.tables.rows import BARE_VALUE, cell_text, is_blank
from outliers.text.document import Document

_IDS = (
    "id",
    "url",
    "address",
    "path",
    "file",
    "filename",
    "file name",
    "document",
    "page",
    BARE_VALUE,
)
_FAULTS = ("outlier", "anomaly", "off topic", "spam", "junk")
_VERDICTS = tuple(
    form.format(word) for word in _FAULTS for form in ("{}", "is {}", "{}?", "is {}?")
)
# Under these names a 1 may mean either, so only words count.
_NEUTRAL = ("label", "verdict", "class")
_WORDS = {
    **dict.fromkeys((*_FAULTS, "off-topic"), True),
    **dict.fromkeys(("inlier", "ok", "normal", "relevant", "ham"), False),
}
_MEANINGS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t"), True),
    **dict.fromkeys(("0", "no", "n", "false", "f"), False),
    **_WORDS,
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


def read_labels(source: Readable, id_column: str | None = None) -> Labels:
    file, ids = as_input(source), (id_column, *_IDS) if id_column else _IDS
    if table_format(file) == "csv" and not _has_columns(file, ids):
        names = read_list(file)
        labels = dict.fromkeys(names[:-1] if is_total(names[-1:]) else names, True)
    else:
        labels = {}
        for line, id, verdict in _table_labels(file, ids):
            if labels.setdefault(id, verdict) != verdict:
                raise OutliersError(
                    f"{file.label}, line {line}: {shortened(id, 80)} is labelled both ways"
                )
    if not labels:
        raise OutliersError(f"{file.label} holds no labels")
    return Labels(file.label, labels)


def labels_in_fields(documents: Iterable[Document], source: str) -> Labels | None:
    """Read a table's labels off its own rows, which then need no ids."""
    labels = {}
    for document in documents:
        place = f"{source}, row {shortened(document.id, 80)}"
        if not is_blank(verdict := _verdict_in(document.fields, place)):
            labels[document.id] = _meaning(verdict, place)
    return Labels(source, labels) if labels else None


def _verdict_in(cells: Mapping[str, Any], place: str) -> Any:
    column = find_column(cells, *_VERDICTS)
    if column is None:
        column = find_column(cells, *_NEUTRAL)
        if column and not is_blank(cells[column]) and _word(cells[column]) not in _WORDS:
            raise OutliersError(
                f"{place}: the column {column!r} holds {shortened(_word(cells[column]), 40)!r}; "
                "write outlier or ok there, or name it outlier and write 1 for an outlier"
            )
    return cells[column] if column else None


def _has_columns(file: InputFile, ids: Sequence[str]) -> bool:
    """A URL in a list may hold a comma, so a separator alone does not make a table."""
    rows = opening_rows(file)
    wide = [cells for cells in rows if len(cells) > 1]
    if any(find_column(cells, *ids, *_VERDICTS) for cells in wide):
        return True
    if 2 * sum(cells[-1].lower() in _MEANINGS for cells in wide) > len(rows):
        raise OutliersError(f"{file.label} has no header; make its first line id,outlier")
    return False


def _table_labels(file: InputFile, ids: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    columns: dict[str, None] = {}
    rows = []
    for row in read_rows(file, expect=(*ids, *_VERDICTS)):
        columns |= dict.fromkeys(row.cells)
        rows.append((row.line, row.get(*ids), row.cells))
    if rows and is_total(row.cells.values()):
        rows.pop()
    is_list = len(columns) == 1
    has_verdicts = is_list or find_column(columns, *_VERDICTS, *_NEUTRAL)
    if rows and not (find_column(columns, *ids) and has_verdicts):
        names = listed([shortened(name, 30) for name in columns])
        raise OutliersError(f"{file.label}: labels need the columns id and outlier, not {names}")
    for line, id, cells in rows:
        place = f"{file.label}, line {line}"
        if is_list or not is_blank(verdict := _verdict_in(cells, place)):
            if is_blank(id):
                raise OutliersError(f"{place}: this label has no id")
            yield line, cell_text(id), is_list or _meaning(verdict, place)


def _word(cell: Any) -> str:
    return _TRAILING_ZEROS.sub("", str(cell).strip().lower())


def _meaning(cell: Any, place: str) -> bool:
    word = _word(cell)
    if word not in _MEANINGS:
        raise OutliersError(f"{place}: outlier is 1 or 0, yes or no, not {shortened(word, 40)!r}")
    return _MEANINGS[word]
