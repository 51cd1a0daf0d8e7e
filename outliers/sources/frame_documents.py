"""A frame's rows as documents, and columns that come apart from their documents."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import zip_longest
from typing import Any

from outliers.errors import OutliersError
from outliers.sources.frames import Frame, frame_of
from outliers.sources.row_items import SAMPLE_ROWS, content_in, find_roles
from outliers.sources.settings import Columns
from outliers.sources.tables.rows import Row, cell_text, find_column
from outliers.text.content import Body
from outliers.text.document import Document, document_from
from outliers.text.pages.problems import Problem

_ENDED = object()


class FrameDocuments:
    """Each row's id is its position. Nothing is fetched."""

    def __init__(self, frame: Frame, text_column: Any = None, *wanted: str | None) -> None:
        """The `wanted` columns are among the fields even if they are bulky."""
        self.frame = frame
        named = None if text_column is None or frame.is_series else frame.find(text_column)
        if len(frame.names) == 1 and not find_column(frame.names, "url"):
            named = frame.names[0]
        self._wanted = [name for name in frame.names if find_column([name], *filter(None, wanted))]
        rows = [Row(0, cells) for cells in frame.rows(named, "html", limit=SAMPLE_ROWS)]
        rows = rows or [Row(0, dict.fromkeys(frame.names))]
        self._roles = roles = find_roles(rows, Columns(text=named), guessing=True)
        if roles.text is None and roles.html is None:  # A column of URLs ends the guessing.
            others = [Row(0, {name: row.cells[name] for name in roles.others}) for row in rows]
            roles = find_roles(others, Columns(), guessing=True)
        if (column := roles.html if roles.text is None else roles.text) is None:
            raise OutliersError(
                f"the frame has no column of text (its columns are {frame.listed}); "
                "name one with text_column=, or fetch URLs with load()"
            )
        self.text_column = frame.find(column)
        self.is_guess = bool(roles.guess)

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[Document]:
        is_html = self.text_column.lower() == "html"
        for position, cells in enumerate(self.frame.rows(self.text_column, *self._wanted)):
            origin = _origin(cells.pop(self.text_column), is_html)
            title, url = (
                cell_text(cells.get(self._roles.title or "")),
                cell_text(cells.get(self._roles.url or "")),
            )
            yield document_from(
                origin, id=str(position), title=title, url=url or None, fields=cells
            )


def _origin(cell: Any, is_html: bool) -> Body | Problem:
    """A string is plain text, as it is in a list."""
    if isinstance(cell, str):
        return Body(cell, "text/html" if is_html else "text/plain")
    cell = cell.tolist() if hasattr(cell, "tolist") else cell  # pandas holds a list as an array.
    found = content_in(None, cell) if is_html else content_in(cell, None)
    return found or Problem("empty", "no text")


def with_column(
    documents: Iterable[Document], name: str, cells: Any, noun: str
) -> Iterator[Document]:
    """Add a field to each document, from a list, an array or a series of the same length."""
    if (frame := frame_of(cells)) is not None:
        if len(frame.names) != 1:
            raise OutliersError(f"the {noun} must be one column, not {len(frame.names):,}")
        cells = (row[frame.names[0]] for row in frame.rows(*frame.names))
    if isinstance(cells, Mapping | set | bytes) or not isinstance(cells, Iterable):
        raise OutliersError(
            f"the {noun} are a column's name, or one for each document, not {type(cells).__name__}"
        )
    pairs: Iterator[tuple[Any, Any]] = zip_longest(documents, cells, fillvalue=_ENDED)
    for count, (document, cell) in enumerate(pairs):
        if document is _ENDED or cell is _ENDED:
            longer = count + 1 + sum(1 for _ in pairs)
            had, given = (count, longer) if document is _ENDED else (longer, count)
            raise OutliersError(
                f"got {given:,} {noun} for {had:,} documents; give one for each, in the same order"
            )
        document = copy(document)
        document.fields = {**document.fields, name: cell}
        yield document
