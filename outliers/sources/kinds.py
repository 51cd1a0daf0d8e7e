"""Tell what a file on the command line is."""

import re
from typing import Literal

from outliers.errors import OutliersError
from outliers.sources.http.addresses import looks_like_url
from outliers.sources.inputs import InputFile, suffix_of
from outliers.sources.lists import entries_of
from outliers.sources.local import (
    FILE_SUFFIXES,
    LIST_SUFFIXES,
    OTHER_SUFFIXES,
    PACKED_SUFFIXES,
    PAGE_SUFFIXES,
    find_listed,
)
from outliers.sources.sitemaps import is_sitemap
from outliers.sources.tables import find_column, table_format
from outliers.sources.tables.reading import TABLE_SUFFIXES
from outliers.sources.warc import is_warc
from outliers.text.content import ReadError
from outliers.text.formats.registry import format_of

SourceKind = Literal["url", "folder", "document", "list", "table", "sitemap", "warc"]

_SAMPLE_LINES = 200
_SENTENCE = re.compile(r"[^\s#/]+(?: +\S+){6}")


def kind_of(file: InputFile, *, alone: bool) -> SourceKind:
    """Tell what a file is. Among several, as from `pages/*`, an odd file is only a bad page."""
    if file.suffix in PAGE_SUFFIXES | OTHER_SUFFIXES:
        return "document"
    if alone and file.suffix in PACKED_SUFFIXES:
        raise OutliersError(
            f"{file.label} is packed in a way that is not read; unpack it, or use gzip"
        )
    if is_warc(file):
        return "warc"
    if is_sitemap(file.head):
        return "sitemap"
    if file.suffix in TABLE_SUFFIXES:
        return "list" if _is_one_column_of_paths(file) else "table"
    if table_format(file) != "csv":
        return "document" if b"word/" in file.head and file.head.startswith(b"PK") else "table"
    try:
        if format_of(file.head, "", file.name) != "text":
            return "document"
        return _kind_of_text(file, alone)
    except (ReadError, OutliersError) as error:
        if not alone and file.suffix not in LIST_SUFFIXES:
            return "document"
        raise OutliersError(
            f"{file.label} is not a text file; a list holds one URL or path a line"
        ) from error


def _kind_of_text(file: InputFile, alone: bool) -> SourceKind:
    lines = file.first_lines(_SAMPLE_LINES)
    if any(_is_header(line) for line in lines[:5]):
        return "table"
    entries = [entry.text for entry in entries_of(lines)]
    if not entries:
        return "list" if alone else "document"
    others = [entry for entry in entries if not _names_a_document(entry, file)]
    sentences = [line for line in map(str.strip, lines) if _SENTENCE.match(line)]
    more_than_a_title = len(sentences) > (1 if set(sentences) & set(others) else 2)
    if more_than_a_title and 3 * sum(map(len, sentences)) > sum(map(len, entries)):
        return "document"  # A few paragraphs over a table of contents, say.
    # A tie goes to the list, unless the other lines read as prose.
    doubt = 2 * len(others) + any(" " in entry for entry in others)
    return "list" if doubt <= len(entries) else "document"


def _is_one_column_of_paths(file: InputFile) -> bool:
    """A list that went through a spreadsheet."""
    if file.suffix != ".csv" or table_format(file) != "csv":
        return False
    entries = [entry.text for entry in entries_of(file.first_lines(_SAMPLE_LINES))]
    return 2 * sum(find_listed(entry, file) is not None for entry in entries) > len(entries)


def _is_header(line: str) -> bool:
    cells = [cell.strip(' "\r\n') for cell in re.split("[,;\t|]", line[:5000])]
    named = find_column(cells, "url", "text", "html", "address", "top pages") is not None
    return named and sum(map(bool, cells)) > 1 and all(len(cell.split()) <= 5 for cell in cells)


def _names_a_document(entry: str, file: InputFile) -> bool:
    if len(entry) < 1000 and suffix_of(entry) in FILE_SUFFIXES and entry.count(" ") < 4:
        return True
    return (looks_like_url(entry) and entry.count(" ") < 4) or find_listed(entry, file) is not None
