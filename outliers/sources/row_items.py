"""Turn a table's rows into documents: find the columns that hold the text, HTML or URL."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import chain, islice
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.sources.http import Request
from outliers.sources.http.addresses import has_scheme, looks_like_url
from outliers.sources.inputs import InputFile
from outliers.sources.items import Item
from outliers.sources.settings import Columns, SourceSettings
from outliers.sources.tables import Row, find_column, read_rows, table_format
from outliers.sources.tables.rows import BARE_VALUE, cell_text, is_blank
from outliers.text.content import Body
from outliers.text.pages.problems import Problem

_URL_NAMES = ("address", "link", "loc", "uri", "href", "top pages", "page", "page url")
_TEXT_NAMES = ("content", "contents", "body", "page content", "raw content", "markdown", "document")
_ID_NAME = re.compile(r"(?i:[\s_-](id|no\.?|nr\.?)|^sku|^uuid)$|[a-z]I[dD]$")
_MEDIA_TYPE = re.compile(r"(text|image|application|audio|video|font)/[\w.+-]+(;.*)?")
_VECTOR = re.compile(r"(?:[-+\d\s.,;eE\[\](){}]++|np\.float|nan)++", re.IGNORECASE)
SAMPLE_ROWS = 50
_MAX_CACHED_SHAPES = 1_000
_MIN_PROSE_CHARACTERS = 20


class NoContentColumnError(OutliersError):
    """Its `cause` serves a command that has no options for columns, and so needs other advice."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}; name one with --text-column, --html-column or --url-column"


@dataclass(frozen=True, slots=True)
class ColumnRoles:
    """Which of a row's columns hold what."""

    id: str | None
    title: str | None
    text: str | None
    html: str | None
    url: str | None
    others: tuple[str, ...]
    guess: str
    """What to tell the user, if a column was chosen by its content."""

    @property
    def has_content(self) -> bool:
        return any(column is not None for column in (self.text, self.html, self.url))


def expected_columns(named: Columns) -> list[str]:
    given = [name for name in astuple(named) if name]
    return [*given, "id", "text", "html", "url", *_URL_NAMES, *_TEXT_NAMES]


def row_items(file: InputFile, settings: SourceSettings) -> Iterator[Item]:
    rows = read_rows(file, expect=expected_columns(settings.columns), tolerant=True)
    sample = list(islice(rows, SAMPLE_ROWS))
    known_roles = _roles_by_shape(file, sample, settings)
    # A spreadsheet has no way to leave a cell out, so there an empty text means "fetch the URL".
    blank_is_absent = table_format(file) in ("csv", "excel", "zip")
    for row in chain(sample, rows):
        if row.error:
            yield Item("", Problem("unreadable", f"line {row.line}: {row.error}"), row.line)
            continue
        # A bare JSON string may be a URL in one row and a text in the next.
        shape = tuple(row.cells)
        roles = known_roles.get(shape) if shape != (BARE_VALUE,) else None
        if roles is None:
            roles = find_roles([row], settings.columns, guessing=shape == (BARE_VALUE,))
            if len(known_roles) < _MAX_CACHED_SHAPES:
                known_roles[shape] = roles
        yield _item(row, roles, blank_is_absent)


def _roles_by_shape(
    file: InputFile, sample: list[Row], settings: SourceSettings
) -> dict[tuple[str, ...], ColumnRoles]:
    """Choose columns for each shape of row in the sample, and refuse a table that has none."""
    shapes: dict[tuple[str, ...], list[Row]] = {}
    for row in sample:
        if not row.error:
            shapes.setdefault(tuple(row.cells), []).append(row)
    if not shapes:
        if sample:
            raise OutliersError(f"{file.label}, line {sample[0].line}: {sample[0].error}")
        return {}
    columns = list(dict.fromkeys(chain.from_iterable(shapes)))
    known = listed([shortened(column, 30) for column in columns], 12) or "none"
    for name in astuple(settings.columns):
        if name and find_column(columns, name) is None:
            raise OutliersError(f"{file.label} has no column {name!r}; its columns are {known}")
    if BARE_VALUE in columns and len(columns) == 1:
        return {}
    for guessing in (False, True):
        known_roles = {
            shape: find_roles(rows, settings.columns, guessing=guessing)
            for shape, rows in shapes.items()
        }
        if any(roles.has_content for roles in known_roles.values()):
            for guess in {roles.guess for roles in known_roles.values()} - {""}:
                settings.remark(f"{file.label}: {guess}")
            return known_roles
    for name, cell in sample[0].cells.items():
        if len(sample) == 1 and isinstance(cell, list) and cell and isinstance(cell[0], dict):
            raise OutliersError(
                f"{file.label} is one object, with its rows under {shortened(name, 30)!r}; "
                "give that array alone"
            )
    raise NoContentColumnError(
        f"{file.label} has no column of text, HTML or URLs (its columns are {known})"
    )


def find_roles(rows: Sequence[Row], named: Columns, *, guessing: bool) -> ColumnRoles:
    """Go by the user's names, then by usual names, and, if `guessing`, by the cells."""
    columns = list(rows[0].cells)
    values = {
        column: [row.cells[column] for row in rows if not is_blank(row.cells[column])]
        for column in columns
    }

    def first(names: Iterable[str], fits: Callable[[list[Any]], bool]) -> str | None:
        found = (find_column(columns, name) for name in names)
        return next((name for name in found if name is not None and fits(values[name])), None)

    id, title = find_column(columns, named.id or "id"), find_column(columns, "title")
    url = find_column(columns, named.url or "url")
    if url is None and not named.url:
        url = first(_URL_NAMES, lambda cells: _mostly(cells, looks_like_url))
    text = html = None
    guess = ""
    if named.text or named.html or named.url:
        text = find_column(columns, named.text) if named.text else None
        html = find_column(columns, named.html) if named.html else None
    else:
        text, html = find_column(columns, "text"), find_column(columns, "html")
        if text is None and html is None:
            text = first(_TEXT_NAMES, _is_content)
        if guessing and text is None and html is None and url is None:
            url, text, guess = _guess(values, id)
    used = {id, title, text, html, url}
    others = tuple(column for column in columns if column not in used)
    if (text or html) and not (id or url) and (like := next(filter(_ID_NAME.search, others), None)):
        naming = f"rows are known by their line numbers, unless you give --id-column {like!r}"
        guess = "; ".join(filter(None, [guess, naming]))
    return ColumnRoles(id, title if title != text else None, text, html, url, others, guess)


def _guess(values: dict[str, list[Any]], id: str | None) -> tuple[str | None, str | None, str]:
    """Return the column of URLs, or else that of the longest texts, and a word about it."""
    alone = len(values) == 1
    for column, cells in values.items():
        if _mostly(cells, looks_like_url if alone else has_scheme):
            return column, None, "" if alone else f"taking the URLs in column {column!r}"
    lengths = {
        column: sum(len(str(cell)) for cell in cells) / len(cells)
        for column, cells in values.items()
        if column != id
        and _is_content(cells)
        and (column == BARE_VALUE or _mostly(cells, _is_prose))
    }
    text = max(lengths, key=lambda column: lengths[column], default=None)
    if text is None or (lengths[text] < _MIN_PROSE_CHARACTERS and text != BARE_VALUE):
        return None, None, ""
    return None, text, "" if alone else f"taking the text in column {text!r}"


def _is_content(cells: list[Any]) -> bool:
    """Screaming Frog has had a column "Content" that holds media types."""
    return _mostly(cells, lambda cell: not _MEDIA_TYPE.fullmatch(cell) and not _is_one_url(cell))


def _is_prose(cell: str) -> bool:
    return (" " in cell or not cell.isascii()) and not _VECTOR.fullmatch(cell)


def _is_one_url(cell: str) -> bool:
    return has_scheme(cell) and " " not in cell


def _mostly(cells: list[Any], fits: Callable[[str], bool]) -> bool:
    return 2 * sum(isinstance(cell, str) and fits(cell.strip()) for cell in cells) > len(cells)


def _item(row: Row, roles: ColumnRoles, blank_is_absent: bool) -> Item:
    cells: dict[Any, Any] = row.cells
    id, url = cell_text(cells.get(roles.id)), cell_text(cells.get(roles.url))
    fields = {column: cells[column] for column in roles.others}
    origin = _origin(cells.get(roles.text), cells.get(roles.html), roles, url, blank_is_absent)
    bare = isinstance(origin, Request) and not id and not fields
    title = cell_text(cells.get(roles.title))
    return Item(id or url, origin, row.line, bare, title, url or None, None, fields)


def _origin(
    text: Any, html: Any, roles: ColumnRoles, url: str, blank_is_absent: bool
) -> Body | Problem | Request:
    if isinstance(text, str) and text and not text.isspace():
        # Only a column called "text" promises that there is no markup in it.
        return Body(text, "text/plain" if (roles.text or "").lower() == "text" else "")
    if found := content_in(text, html, url):
        return found
    if url and (blank_is_absent or (text is None and html is None)):
        return Request(url)
    return Problem("empty", "the row has no text, HTML or URL" if not url else "no text")


def content_in(text: Any, html: Any, url: str = "") -> Body | Problem | None:
    """Read a cell of HTML, or a cell of text that is no string. Blank cells give None."""
    if isinstance(html, str | bytes) and html.strip():
        return Body(html, "text/html", url)
    for content in (text, html):
        if isinstance(content, bytes):
            return Body(content)
        if isinstance(content, list) and all(isinstance(part, str) for part in content):
            return Body("\n".join(content), "text/plain" if content is text else "text/html")
        if isinstance(content, int | float) and not is_blank(content):
            return Body(str(content), "text/plain")
        if not is_blank(content):
            return Problem("unreadable", f"its text is a {type(content).__name__}, not a string")
    return None
