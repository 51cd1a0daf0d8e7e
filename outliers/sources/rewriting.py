"""Copy a file of each format, leaving out the rows that start at some lines."""

import codecs
import gzip
import io
import sys
import warnings
import zlib
from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext
from itertools import chain, groupby, pairwise
from typing import IO, Any
from zipfile import BadZipFile

from outliers.errors import OutliersError
from outliers.sources.inputs import InputFile
from outliers.sources.tables.json_rows import array_items, json_encoding
from outliers.sources.tables.parquet import open_parquet
from outliers.sources.tables.workbooks import excel_sheet
from outliers.sources.warc import read_warc_records

_PARQUET_GROUP_ROWS = 10_000
_CHUNK = 1 << 20
# The errors of both XML parsers derive from SyntaxError.
_WORKBOOK_DAMAGE = (
    BadZipFile,
    zlib.error,
    LookupError,
    ValueError,
    TypeError,
    SyntaxError,
    OSError,
)


def copy_list(file: InputFile, dropped: set[int], output: IO[bytes]) -> None:
    _copy_lines(file, file.encoding, lambda line: line not in dropped, output)


def copy_jsonl(file: InputFile, dropped: set[int], output: IO[bytes]) -> None:
    _copy_lines(file, json_encoding(file), lambda line: line not in dropped, output)


def copy_csv(file: InputFile, dropped: set[int], output: IO[bytes], *, kept: set[int]) -> None:
    keeping = True

    def keeps(line: int) -> bool:
        nonlocal keeping  # A row goes on until the next one starts.
        keeping = line in kept or (keeping and line not in dropped)
        return keeping

    _copy_lines(file, file.encoding, keeps, output)


def _copy_lines(
    file: InputFile, encoding: str, keeps: Callable[[int], bool], output: IO[bytes]
) -> None:
    with file.text(encoding, errors="surrogateescape") as lines:
        # A byte-order mark stays even if its line goes.
        pieces = (
            text if keeps(line) else "\ufeff" * (line == 1 and text[0] == "\ufeff")
            for line, text in enumerate(lines, 1)
        )
        _write(pieces, encoding, output)


def _write(pieces: Iterable[str], encoding: str, output: IO[bytes]) -> None:
    output.writelines(codecs.iterencode(pieces, encoding, errors="surrogateescape"))


def copy_json(file: InputFile, dropped: set[int], output: IO[bytes]) -> None:
    """Each item keeps its own text; only the space between items is new."""
    encoding = json_encoding(file)
    is_array = file.head.decode(encoding, errors="replace").lstrip().startswith("[")
    items = (text for place, (_, text) in enumerate(array_items(file), 1) if place not in dropped)
    if is_array:
        joined = (("," if index else "") + "\n  " + text for index, text in enumerate(items))
        _write(chain(["["], joined, ["\n]\n"]), encoding, output)
    else:
        _write((text + "\n" for text in items), encoding, output)


def copy_parquet(file: InputFile, dropped: set[int], output: IO[bytes]) -> None:
    with open_parquet(file) as table:
        import pyarrow
        from pyarrow.parquet import ParquetWriter

        with ParquetWriter(output, table.schema_arrow, compression=_codec(table)) as writer:
            first = 1
            for batch in table.iter_batches(_PARQUET_GROUP_ROWS):
                places = range(first, first + batch.num_rows)
                writer.write(batch.filter(pyarrow.array([at not in dropped for at in places])))
                first = places.stop


def _codec(table: Any) -> str:
    if not table.metadata.num_row_groups:
        return "snappy"
    codec = table.metadata.row_group(0).column(0).compression.lower()
    return codec if codec in ("snappy", "gzip", "brotli", "zstd", "lz4") else "none"


def copy_excel(
    file: InputFile, dropped: set[int], output: IO[bytes], *, expect: Collection[str]
) -> None:
    """Other sheets, the cells' styles and their links stay."""
    import openpyxl

    with file.binary() as stream:
        data = io.BytesIO(stream.read())
    try:
        with warnings.catch_warnings(action="ignore"):  # Of each Excel feature that it lacks.
            book = openpyxl.load_workbook(data, keep_vba=file.suffix == ".xlsm", rich_text=True)
        sheet = book[excel_sheet(file, expect)[0]]
    except _WORKBOOK_DAMAGE as error:
        raise OutliersError(f"{file.label} cannot be written again; save it as CSV") from error
    # Each run of kept rows moves once; deleting row by row would move them all every time.
    last_row, last_column, gap = sheet.max_row, sheet.max_column, 0
    for is_dropped, run in groupby(range(1, last_row + 1), dropped.__contains__):
        rows = list(run)
        if is_dropped:
            gap += len(rows)
        elif gap:
            cells = openpyxl.worksheet.cell_range.CellRange(None, 1, rows[0], last_column, rows[-1])
            sheet.move_range(cells, rows=-gap, translate=True)
    if gap:
        sheet.delete_rows(last_row - gap + 1, gap)
    for cell in chain.from_iterable(sheet.iter_rows()):
        if cell.hyperlink:
            cell.hyperlink.ref = cell.coordinate
    saved = io.BytesIO()
    book.save(saved)
    output.write(saved.getvalue())


def copy_warc(file: InputFile, dropped: set[int], output: IO[bytes], *, gzipped: bool) -> None:
    """A dropped page takes its request and metadata along. Each record is gzipped by itself."""
    records = list(read_warc_records(file, _ties))
    offsets, ties = [offset for offset, _ in records], [tie for _, tie in records]
    gone = {id for number in dropped for id in ties[number - 1][1]}
    with file.binary() as stream:
        for number, (start, end) in enumerate(pairwise([*offsets, sys.maxsize]), 1):
            follows, tied_to = ties[number - 1]
            if number in dropped or (follows and not gone.isdisjoint(tied_to)):
                continue
            stream.seek(start)
            member = gzip.GzipFile("", "wb", 6, output, 0) if gzipped else nullcontext(output)
            with member as target:
                while chunk := stream.read(min(_CHUNK, end - stream.tell())):
                    target.write(chunk)


def _ties(number: int, record: Any) -> tuple[bool, tuple[str, ...]]:
    """Return whether a record only goes with another, and the ids that tie it to others."""
    ids = map(record.rec_headers.get_header, ("WARC-Record-ID", "WARC-Concurrent-To"))
    return record.rec_type in ("request", "metadata"), tuple(filter(None, ids))
