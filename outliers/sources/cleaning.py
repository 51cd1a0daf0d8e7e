"""Write a source again without some of its rows. The others keep their order and their bytes."""

import gzip
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.files import PathLike, replacing, require_apart
from outliers.sources import rewriting
from outliers.sources.http import Fetcher
from outliers.sources.inputs import InputFile, suffix_of
from outliers.sources.items import with_unique_ids
from outliers.sources.loading import Documents
from outliers.sources.local import names_a_folder
from outliers.sources.row_items import expected_columns
from outliers.sources.tables import table_format
from outliers.sources.wacz import is_wacz

_SUFFIXES = {
    "list": (".txt", ".list", ".lst", ".urls", ".csv"),
    "csv": (".csv", ".tsv", ".txt"),
    "jsonl": (".jsonl", ".ndjson", ".jl", ".json"),
    "json": (".json",),
    "excel": (".xlsx", ".xlsm"),
    "parquet": (".parquet",),
    "warc": (".warc", ".wet"),
}


class Cleaned(NamedTuple):
    kept: int
    dropped: int


def check_cleanable(documents: Documents, target: PathLike) -> None:
    """Raise now what `write_cleaned` would raise only after the ranking."""
    file, format = _cleanable(documents)
    require_apart(target, [file.path])
    name = os.fspath(target)
    suffix = suffix_of(name)
    another_format = any(suffix in suffixes for suffixes in _SUFFIXES.values())
    if another_format and suffix not in (*_SUFFIXES[format], file.suffix):
        raise OutliersError(
            f"the cleaned rows keep the format of {file.label}, which {name} does not suggest; "
            f"end the name in {_SUFFIXES[format][0]}"
        )
    if format == "excel":
        import_extra("openpyxl", extra="excel", purpose=f"writing {name}")
    if format == "list" and names_a_folder(file):
        raise OutliersError(f"{file.label} names a folder, so it has no line for each page to drop")


def write_cleaned(documents: Documents, drop: Collection[str], target: PathLike) -> Cleaned:
    """Write all but the rows with these ids, atomically; gzipped if the name ends in `.gz`."""
    check_cleanable(documents, target)
    file, format = _cleanable(documents)
    if file.has_changed():
        raise OutliersError(f"{file.label} changed during the run, so nothing was written")
    kept, dropped = _sort_lines(documents, set(drop))
    gzipped = os.fspath(target).lower().endswith(".gz")
    with replacing(target) as scratch:
        if format == "warc":
            with scratch.open("wb") as output:
                rewriting.copy_warc(file, dropped, output, gzipped=gzipped)
        else:
            with _writing(scratch, gzipped) as output:
                _copier(format, documents, kept)(file, dropped, output)
    return Cleaned(len(kept), len(dropped))


def _cleanable(documents: Documents) -> tuple[InputFile, str]:
    source, *others = documents.sources
    if others:
        raise OutliersError("only one source can be cleaned at a time; join the files first")
    if source.file is None or source.kind not in ("list", "table", "warc"):
        raise OutliersError(
            f"{source.name} has no rows to drop; only a list, a table or a WARC file can be cleaned"
        )
    format = table_format(source.file) if source.kind == "table" else source.kind
    if format == "zip":
        raise OutliersError(f"{source.name} cannot be cleaned; unpack it and clean the CSV file")
    if format == "warc" and is_wacz(source.file):
        raise OutliersError(f"{source.name} cannot be cleaned; unpack it and clean a WARC file")
    if format == "excel" and source.file.suffix in (".xls", ".xlsb", ".ods"):
        raise OutliersError(f"{source.name} cannot be written again; save it as .xlsx or CSV")
    return source.file, format


def _sort_lines(documents: Documents, drop: set[str]) -> tuple[set[int], set[int]]:
    """Return the lines where kept rows start, and those where dropped ones do."""
    source = documents.sources[0]
    kept: set[int] = set()
    dropped: set[int] = set()
    with Fetcher(documents.settings.fetching) as idle:
        items = source.items(documents.settings, idle)
        for item in with_unique_ids(items, source.name, several=False, taken=set(), repeats=True):
            (dropped if item.id in drop else kept).add(item.line)
    return kept, dropped


def _copier(
    format: str, documents: Documents, kept: set[int]
) -> Callable[[InputFile, set[int], IO[bytes]], None]:
    if format == "csv":
        return partial(rewriting.copy_csv, kept=kept)
    if format == "excel":
        return partial(rewriting.copy_excel, expect=expected_columns(documents.settings.columns))
    return {
        "list": rewriting.copy_list,
        "jsonl": rewriting.copy_jsonl,
        "json": rewriting.copy_json,
        "parquet": rewriting.copy_parquet,
    }[format]


@contextmanager
def _writing(path: Path, gzipped: bool) -> Iterator[IO[bytes]]:
    with path.open("wb") as output:
        if not gzipped:
            yield output
            return
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=output, mtime=0) as packed:
            yield cast(IO[bytes], packed)
