"""The word-level difference between two versions of a page."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest

from outliers.files import PathLike
from outliers.jobs.watch.records import Diff
from outliers.phrases import counted
from outliers.reports.data import print_json
from outliers.reports.pages import write_page
from outliers.reports.terminal import console, plain
from outliers.reports.watch.events import clock_time, held_lines, watch_name
from outliers.watching.changes.word_diffs import DiffLine, DiffPart
from outliers.watching.records import moment

# The marks of `git diff --word-diff`, which also serve where there is no colour.
_MARKS = {"removed": ("[-", "-]"), "added": ("{+", "+}")}
_STYLES = {"same": "", "removed": "red", "added": "green"}


def print_diffs(diffs: Sequence[Diff], form: str) -> None:
    if form == "json":
        print_json({"diffs": [_diff_data(diff) for diff in diffs]})
        return
    for position, diff in enumerate(diffs):
        if position:
            print()
        _print_line([(watch_name(diff.url, None, diff.name), "bold")])
        _print_line([(caption(diff), "dim")])
        for line in diff.lines:
            _print_line(_parts(line))
        if not diff.lines:
            print("The words are the same.")
        for text in held_lines(diff.held):
            _print_line([(text, "dim")])


def write_diff_page(diffs: Sequence[Diff], path: PathLike) -> None:
    write_page(path, "watch_diff.html", diffs=diffs, caption=caption)


def caption(diff: Diff) -> str:
    (older, newer), (then, now) = diff.numbers, map(clock_time, diff.times)
    part = f", in {diff.selector}" if diff.selector else ""
    return f"Version {older} of {then} against version {newer} of {now} (UTC){part}"


def _parts(line: DiffLine) -> list[tuple[str, str]]:
    if line.skipped:
        return [(f"… {counted(line.skipped, 'unchanged line')}", "dim")]
    return [
        (_marked(piece, following), _STYLES[piece.kind])
        for piece, following in zip_longest(line.pieces, line.pieces[1:])
    ]


def _marked(piece: DiffPart, following: DiffPart | None) -> str:
    if piece.kind == "same":
        return piece.text
    words = piece.text.rstrip()
    is_replaced = following is not None and following.kind == "added"
    return words.join(_MARKS[piece.kind]) + ("" if is_replaced else piece.text[len(words) :])


def _print_line(parts: Sequence[tuple[str, str]]) -> None:
    if not sys.stdout.isatty():
        print("".join(plain(text) for text, _ in parts))
        return
    from rich.text import Text

    console().print(Text.assemble(*((plain(text), style) for text, style in parts)))


def _diff_data(diff: Diff) -> dict[str, object]:
    older, newer = (
        {"version": number, "time": moment(time)}
        for number, time in zip(diff.numbers, diff.times, strict=True)
    )
    return {
        "url": diff.url,
        "selector": diff.selector or None,
        "from": older,
        "to": newer,
        "lines": [
            [{"kind": piece.kind, "text": piece.text} for piece in line.pieces]
            for line in diff.lines
            if not line.skipped
        ],
        "held": [asdict(held) for held in diff.held],
    }
