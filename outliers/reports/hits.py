"""Judged search results, in the shape they came in or in another."""

import csv
import io
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from outliers.filtering.hits import Hit
from outliers.phrases import counted, shortened
from outliers.reports.data import print_json, write_csv, write_jsonl
from outliers.reports.terminal import Column, plain, print_table, remark
from outliers.sources.search.engines import with_results
from outliers.sources.search.entries import VERDICT_NAMES, Results, Search, SearchResult

FORMATS = ("same", "table", "json", "jsonl", "csv", "urls")
SELECTIONS = ("kept", "dropped")
_TITLE_WIDTH = 70

Shown = Sequence[tuple[Search, Sequence[Hit]]]


def print_hits(
    results: Results, verdicts: Sequence[Sequence[Hit]], form: str, only: str | None
) -> None:
    if form in ("jsonl", "csv") and results.shape == "replies" and len(results.searches) > 1:
        results = replace(results, searches=tuple(map(_with_query_in_rows, results.searches)))
    shown = [
        (search, [hit for hit in hits if only is None or hit.keep == (only == "kept")])
        for search, hits in zip(results.searches, verdicts, strict=True)
    ]
    pairs = [(search.entries[hit.index], hit) for search, hits in shown for hit in hits]
    shape = results.shape if form == "same" else form
    if shape == "table":
        _print_tables(shown)
    elif shape == "urls":
        sys.stdout.writelines(plain(entry.url or entry.id) + "\n" for entry, _ in pairs)
    elif shape == "lines" and only is not None:
        sys.stdout.writelines(plain(entry.given) + "\n" for entry, _ in pairs)
    elif shape == "trec":
        _print_run(shown)
    elif shape == "csv":
        _print_csv(results, [_record(*pair) for pair in pairs], form == "same")
    elif results.shape == "replies" and shape != "jsonl":
        _print_replies(shown, as_array=results.is_array, as_json=form == "json")
    else:
        as_given = form == "same" and only == "kept"  # A list of strings stays one.
        rows = [
            e.given if as_given and isinstance(e.given, str) else _record(e, h) for e, h in pairs
        ]
        (print_json if shape == "json" else write_jsonl)(rows)
    _summarise([hit for hits in verdicts for hit in hits], form, only)


def _with_query_in_rows(search: Search) -> Search:
    """Out of their replies, the rows of several searches could not be told apart."""
    named = (replace(e, given={"query": search.query} | _fields(e)) for e in search.entries)
    return replace(search, entries=tuple(named))


def _summarise(hits: Sequence[Hit], form: str, only: str | None) -> None:
    kept = sum(hit.keep for hit in hits)
    line = (
        f"Kept {kept:,} of {counted(len(hits), 'result')}" if hits else "The search found nothing"
    )
    if only == "kept" and kept < len(hits):
        line += "; --all also shows the dropped ones"
    (print if form == "table" else remark)(line + ".")


def _fields(entry: SearchResult) -> dict[str, Any]:
    given = entry.given
    return dict(given) if isinstance(given, Mapping) else {"url" if entry.url else "text": given}


def _record(entry: SearchResult, hit: Hit) -> dict[str, Any]:
    given = _fields(entry)
    judged_before = all(name in given for name in VERDICT_NAMES)
    own = {
        f"input_{name}" if name in VERDICT_NAMES and not judged_before else name: value
        for name, value in given.items()
    }
    return own | {"relevance": hit.relevance, "keep": hit.keep, "reason": hit.reason}


def _print_replies(shown: Shown, *, as_array: bool, as_json: bool) -> None:
    replies = [
        with_results(search.reply, [_record(search.entries[hit.index], hit) for hit in hits])
        for search, hits in shown
    ]
    if len(replies) == 1 and not as_array:
        print_json(replies[0])
    else:
        (print_json if as_array or as_json else write_jsonl)(replies)


def _print_run(shown: Shown) -> None:
    for search, hits in shown:
        for rank, hit in enumerate(hits, 1):
            line = search.entries[hit.index].given
            # trec_eval orders by the score, in single precision, so the place must outweigh a tie.
            score = f"{len(hits) - rank + hit.relevance:.4f}"
            cells = (line["qid"], line["iteration"], line["docno"], rank, score, line["tag"])
            print(*map(plain, cells))


def _print_csv(results: Results, rows: Sequence[Mapping[str, Any]], same_separator: bool) -> None:
    blank = Hit(0, 0, False, "")
    every = [_record(entry, blank) for search in results.searches for entry in search.entries]
    own = {name: None for row in every for name in row if name not in VERDICT_NAMES}
    table = io.StringIO(newline="")
    write_csv([*own, *VERDICT_NAMES], rows, table)
    table.seek(0)
    separator = results.separator if same_separator else ","
    csv.writer(sys.stdout, delimiter=separator, lineterminator="\n").writerows(csv.reader(table))


def _print_tables(shown: Shown) -> None:
    columns = [
        Column("was", "right", wrap=False),
        Column("", wrap=False),
        Column("relevance", "right", wrap=False),
        Column("result"),
    ]
    for search, hits in shown:
        if not hits:
            continue
        if len(shown) > 1:
            print(plain(f"{search.id} {search.query}".strip()))
        rows = [
            [hit.index + 1, "keep" if hit.keep else "drop", f"{hit.relevance:.2f}", _label(entry)]
            for hit in hits
            for entry in [search.entries[hit.index]]
        ]
        styles = ["bold" if hit.keep else "dim" for hit in hits]
        print_table(columns, rows, styles, notes=[hit.reason for hit in hits])
        print()


def _label(entry: SearchResult) -> str:
    name = entry.url or ("" if entry.id.isdigit() else entry.id)
    return f"{shortened(entry.title or entry.text, _TITLE_WIDTH)}  {name}".strip()
