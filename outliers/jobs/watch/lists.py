"""What `watch add` is given: URLs, lists of them, and tables with a column for each option."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.jobs.watch.options import Options, option_named
from outliers.phrases import listed, shortened
from outliers.sources.inputs import InputFile
from outliers.sources.lists import read_entries
from outliers.sources.opening import Source
from outliers.sources.row_items import NoContentColumnError, row_items
from outliers.sources.settings import SourceSettings
from outliers.sources.tables.rows import cell_text, is_blank

_OTHER_TOOLS = (".yaml", ".yml", ".toml")


class Listed(NamedTuple):
    url: str
    where: str
    """The place to name if it is wrong."""
    options: Options


def listed_watches(names: Iterable[str], remark: Callable[[str], None]) -> list[Listed]:
    if not (found := [entry for name in names for entry in _entries(name, remark)]):
        raise OutliersError("the list holds no URL; write one a line")
    return found


def _entries(name: str, remark: Callable[[str], None]) -> Iterator[Listed]:
    if "://" in name and not name.startswith("file:"):
        yield Listed(name, "", {})
        return
    source = Source(name, alone=True)
    file = source.file
    if source.kind == "url":
        yield Listed(name, "", {})
    elif name.lower().endswith(_OTHER_TOOLS):
        raise OutliersError(f"{name} is no list of URLs; try `outliers watch import {name}`")
    elif file and source.kind == "table":
        yield from _table_entries(file, remark)
    elif file and source.kind == "list":
        for entry in read_entries(file):
            yield Listed(entry.text, f"{file.label}, line {entry.line}: ", {})
    else:
        raise OutliersError(
            f"{name} is not a list of URLs; give one URL a line, or a table of them"
        )


def _table_entries(file: InputFile, remark: Callable[[str], None]) -> Iterator[Listed]:
    try:
        items = list(row_items(file, SourceSettings()))
    except NoContentColumnError as error:
        raise OutliersError(f'{error.cause}; head one of them "url"') from error
    unused: dict[str, None] = {}
    for item in items:
        if not item.url:
            raise OutliersError(f"{file.label}, line {item.line}: no URL; nothing was added")
        options: Options = {"name": item.title} if item.title else {}
        for column, cell in (item.fields or {}).items():
            if is_blank(cell):
                continue
            if option := option_named(column):
                options[option] = cell if isinstance(cell, list | dict) else cell_text(cell)
            else:
                unused[shortened(column, 30)] = None
        yield Listed(item.url, f"{file.label}, line {item.line}: ", options)
    if unused:
        remark(f"{file.label}: left out {listed(list(unused))}, as no option has that name.")
