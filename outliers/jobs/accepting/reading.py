"""Read `--accept FILE`: the file that a report saves, or a plain list or table of pages."""

import json
import re
from collections.abc import Sequence
from typing import Any

from outliers.errors import OutliersError
from outliers.jobs.accepting.accepted import Accepted, AcceptedFinding
from outliers.jobs.accepting.names import PageNames
from outliers.sources.inputs import InputFile, as_input
from outliers.sources.lists import read_list
from outliers.sources.local import PAGE_SUFFIXES
from outliers.sources.opening import Source
from outliers.sources.tables import Row, find_column, read_rows, table_format
from outliers.sources.tables.grids import holds_url
from outliers.sources.tables.reading import TABLE_SUFFIXES
from outliers.sources.tables.rows import BARE_VALUE, cell_text, is_blank
from outliers.stored_formats import check_keys, check_version
from outliers.text.words.sketches import Sketch

FORMAT = "outliers-accepted"
VERSION = 1
_KEYS = ("format", "version", "pages", "findings")
# Without its mark, a typed file would be read as a table, and accept its pages whatever they hold.
_MARK = re.compile(
    rf'"{FORMAT}"|"findings"\s*:\s*\[\s*\{{[^{{}}]{{0,2000}}"page"\s*:',
    re.IGNORECASE,
)
_ID_COLUMNS = ("id", "url", "address")
_HEADER = re.compile(r"(^|[,;\t])[^\w,;\t]*(id|url|address)\W*([,;\t]|$)", re.IGNORECASE)


def read_accepted(path: str | None, sources: Sequence[Source] = ()) -> Accepted:
    """With the run's `sources`, a folder's files also go by their path from that folder."""
    names = PageNames(sources)
    if not path:
        return Accepted(names=names)
    file = as_input(path)
    if (text := _stored_text(file)) is None:
        return Accepted(_listed_in(file), names=names)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise OutliersError(f"{file.label} is not valid JSON ({error})") from error
    return Accepted(*_contents(stored, file.label), names=names)


def as_stored(accepted: Accepted) -> dict[str, Any]:
    findings = [stored_finding(finding) for finding in accepted.findings]
    return dict(zip(_KEYS, (FORMAT, VERSION, accepted.pages, findings), strict=True))


def stored_finding(finding: AcceptedFinding) -> dict[str, str]:
    return {key: value for key, value in finding._asdict().items() if value is not None}


def _stored_text(file: InputFile) -> str | None:
    if not file.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return None
    text = "".join(file.lines())
    return text if _MARK.search(text) else None


def _contents(stored: dict[str, Any], label: str) -> tuple[list[str], list[AcceptedFinding]]:
    if stored.get("format", FORMAT) != FORMAT:
        raise OutliersError(f"{label} is not an accept file; a report saves one")
    check_version(stored.get("version", 1), VERSION, label)
    check_keys(stored, _KEYS, label)
    pages, findings = stored.get("pages", []), stored.get("findings", [])
    if not isinstance(pages, list) or not all(isinstance(page, str) for page in pages):
        raise OutliersError(f'{label}: "pages" must be a list of names, such as ["/legal/*"]')
    if not isinstance(findings, list):
        raise OutliersError(f'{label}: "findings" must be a list')
    return [page.strip() for page in pages if page.strip()], [
        _finding(entry, f"{label}, finding {number}") for number, entry in enumerate(findings, 1)
    ]


def _finding(entry: Any, where: str) -> AcceptedFinding:
    if not isinstance(entry, dict):
        raise OutliersError(f'{where} must be an object with a "page" and a "kind"')
    check_keys(entry, AcceptedFinding._fields, where)
    for key, value in entry.items():
        if not isinstance(value, str):
            raise OutliersError(f'{where}: "{key}" must be a text in quotes')
    for key in ("page", "kind"):
        if not entry.get(key, "").strip():
            raise OutliersError(f'{where} has no "{key}"')
    try:
        Sketch.parse(entry.get("sketch", ""))
    except ValueError as error:
        raise OutliersError(
            f"{where} has a damaged sketch; delete that finding, and accept it again in the report"
        ) from error
    return AcceptedFinding(**entry | {"kind": entry["kind"].strip().lower()})


def _listed_in(file: InputFile) -> list[str]:
    """Read a list, or a table's column of ids, such as `rank --only flagged` prints."""
    if file.suffix in PAGE_SUFFIXES - {".md", ".markdown"}:
        raise OutliersError(
            f"{file.label} is a document, not a list of reviewed pages; --format urls prints one"
        )
    if file.suffix not in TABLE_SUFFIXES:
        return read_list(file)
    rows = list(read_rows(file, expect=_ID_COLUMNS, tolerant=True))
    cells = [_name_in(row) for row in rows]
    if names := [cell_text(cell) for cell in cells if not is_blank(cell)]:
        return names
    if table_format(file) == "csv" and all(len(row.cells) == 1 for row in rows):
        # A list that went through a spreadsheet, or a header with no rows under it.
        return [name for name in read_list(file) if not _HEADER.search(name)]
    if rows:
        raise OutliersError(f"{file.label} has no column of reviewed pages; call it id or url")
    return []


def _name_in(row: Row) -> object:
    if column := find_column(row.cells, *_ID_COLUMNS, BARE_VALUE):
        return row.cells[column]
    return next((cell for cell in row.cells.values() if holds_url([cell])), None)
