"""Printing for people. Users' text goes through `plain`, so it cannot steer the terminal."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")
Note = str | list[str]

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPED_WIDTH = 1000


class Column(NamedTuple):
    heading: str
    justify: Literal["left", "right"] = "left"
    wrap: bool = True


def plain(text: object) -> str:
    """Return one line with no escape codes or direction overrides."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", str(text))


def remark(message: str) -> None:
    """Say something beside the result, on stderr."""
    print(plain(message), file=sys.stderr)


def console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def print_table(
    columns: Sequence[Column],
    rows: Iterable[Sequence[object]],
    styles: Sequence[str] = (),
    notes: Sequence[Note] = (),
) -> None:
    """Print a table that wraps on a terminal and keeps a row on one line in a pipe.

    `styles` holds a Rich style for each row, and `notes` one or more lines under its last cell.
    """
    if not sys.stdout.isatty():
        print_aligned(columns, rows, notes)
        return
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(
            column.heading, justify=column.justify, no_wrap=not column.wrap, overflow="fold"
        )
    for index, row in enumerate(rows):
        cells = [Text.assemble((plain(cell), styles[index] if styles else "")) for cell in row]
        for line in _lines_of(notes[index]) if notes else ():
            cells[-1].append("\n" + line)
        table.add_row(*cells)
    console().print(table)


def print_aligned(
    columns: Sequence[Column], rows: Iterable[Sequence[object]], notes: Sequence[Note] = ()
) -> None:
    lines = [[column.heading for column in columns], *([plain(c) for c in row] for row in rows)]
    widths = [max(len(line[index]) for line in lines) for index in range(len(columns))]
    indent = " " * sum(width + 2 for width in widths[:-1])
    for line, note in zip_longest(lines, ["", *notes]):
        padded = (
            cell.rjust(width) if column.justify == "right" else cell.ljust(width)
            for cell, width, column in zip(line, widths, columns, strict=True)
        )
        print("  ".join(padded).rstrip())
        for text in _lines_of(note or ""):
            print(indent + text)


def _lines_of(note: Note) -> list[str]:
    return [plain(line) for line in ([note] if isinstance(note, str) else note) if line]


def with_progress(
    items: Iterable[T], label: str, total: int | Callable[[], int | None] | None = None
) -> Iterator[T]:
    """Pass items through, counting them on stderr when that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as progress:
        yield from progress.track(items, total=total() if callable(total) else total)
