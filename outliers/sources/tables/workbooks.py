"""Files with several tables: Excel workbooks, and the zip of CSVs that Search Console gives."""

import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.files import decode_text
from outliers.sources.inputs import InputFile
from outliers.sources.tables.delimited import delimited_grid
from outliers.sources.tables.grids import (
    SAMPLE_ROWS,
    Grid,
    GridRow,
    expected_header,
    filled_rows,
    holds_url,
)

MAX_UNPACKED_BYTES = 2_000_000_000

_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, OSError, EOFError)


def excel_sheet(file: InputFile, expect: Collection[str]) -> tuple[str, Grid]:
    """Return the name and cells of the visible sheet that is meant."""
    calamine = import_extra("python_calamine", extra="excel", purpose=f"reading {file.label}")
    try:
        with file.binary() as stream:
            data = io.BytesIO(stream.read())
        if zipfile.is_zipfile(data):
            _check_size(zipfile.ZipFile(data), file)
        data.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(data)

        def grid(name: str) -> Grid:
            sheet = book.get_sheet_by_name(name)
            first = sheet.start[0] + 1 if sheet.start else 1
            rows = enumerate(sheet.to_python(skip_empty_area=True), first)
            return (GridRow(line, [_plain_cell(cell) for cell in row]) for line, row in rows)

        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        if not names:
            raise OutliersError(f"{file.label} has no visible sheet")
        name = _choose_table(names, grid, expect)
        return name, grid(name)
    except (calamine.CalamineError, *_ZIP_DAMAGE) as error:
        raise OutliersError(f"{file.label} is not a readable workbook ({error})") from error


def zipped_grid(file: InputFile, expect: Collection[str]) -> Grid:
    try:
        with zipfile.ZipFile(file.path) as archive:
            _check_size(archive, file)

            def grid(name: str) -> Grid:
                label = f"{name} in {file.label}"
                text = decode_text(archive.read(name), label)
                return delimited_grid(io.StringIO(text, newline=""), expect, label)

            names = [name for name in archive.namelist() if _is_table(name)]
            if not names:
                raise OutliersError(
                    f"{file.label} holds no CSV file; unpack it and give the folder"
                )
            return grid(_choose_table(names, grid, expect))
    except _ZIP_DAMAGE as error:
        raise OutliersError(f"{file.label} is not a readable zip file ({error})") from error


def _is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv")) and not name.startswith("__MACOSX")


def _check_size(archive: zipfile.ZipFile, file: InputFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise OutliersError(f"{file.label} unpacks to more than 2 GB; save the table as CSV")


def _choose_table(
    names: Sequence[str], grid: Callable[[str], Grid], expect: Collection[str]
) -> str:
    """Take the first table with an expected column, else the one most full of URLs if one is."""

    def scores() -> Iterator[tuple[tuple[bool, float, bool], str]]:
        for name in names:
            sample = [row.cells for row in islice(filled_rows(grid(name)), SAMPLE_ROWS)]
            named = bool(sample) and expected_header(sample, expect) is not None
            urls = sum(map(holds_url, sample)) if "url" in expect and not named else 0
            yield (named, urls / (len(sample) or 1), len(sample) > 1), name

    return names[0] if len(names) == 1 else max(scores(), key=lambda pair: pair[0])[1]


def _plain_cell(cell: Any) -> Any:
    """Excel keeps every number as a float, so the id 7 would otherwise come out as 7.0."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, date | time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, timedelta) else cell
