"""TREC runs, with their documents."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.phrases import counted, listed
from outliers.sources.inputs import InputFile
from outliers.sources.search.entries import Results, Search, SearchResult
from outliers.text.document import Document

_RUN_LINE = re.compile(r"[^\s,;]+\s+[Qq]?\d\s+\S+\s+\d+\s+[-+.\deE]+\s+\S")
_OPENING_LINES = 5
_DOCUMENT_IDS = ("docno", "docid", "doc_id", "_id", "pid")


class RunLine(NamedTuple):
    qid: str
    iteration: str
    docno: str
    rank: str
    score: float
    tag: str


def is_run(file: InputFile) -> bool:
    return any(_RUN_LINE.match(line) for _, line in islice(trec_lines(file), _OPENING_LINES))


def trec_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, but for blank ones and comments."""
    for number, line in enumerate(file.lines(), 1):
        if (text := line.strip().strip("\ufeff\x1a")) and not text.startswith("#"):
            yield number, text


def read_run(file: InputFile, documents: Iterable[Document] | None) -> Results:
    """Return a search for each topic. As in trec_eval, the score sets the order, not the rank."""
    topics: dict[str, dict[str, RunLine]] = {}
    for number, text in trec_lines(file):
        place = f"{file.label}, line {number}"
        line = _run_line(text, place)
        if topics.setdefault(line.qid, {}).setdefault(line.docno, line) is not line:
            raise OutliersError(f"{place}: topic {line.qid} lists {line.docno} twice")
    if documents is None:
        raise OutliersError(f"{file.label} is a TREC run; name its texts with --documents")
    wanted = {docno for lines in topics.values() for docno in lines}
    found = _find(documents, wanted)
    missing = sorted(wanted - set(found))
    if not found:
        raise OutliersError(
            f"none of the run's documents ({listed(missing, 3)}) is among --documents; "
            "name the column of ids with --id-column"
        )
    searches = tuple(Search(qid, "", _entries(lines, found)) for qid, lines in topics.items())
    remark = f"--documents lacks {counted(len(missing), 'document')} of the run: {listed(missing)}"
    return Results("trec", searches, remarks=(remark,) if missing else ())


def _run_line(text: str, place: str) -> RunLine:
    try:
        qid, iteration, docno, rank, score, tag, *_ = text.split()
        if math.isfinite(float(score)):
            return RunLine(qid, iteration, docno, rank, float(score), tag)
    except ValueError:
        pass
    raise OutliersError(f"{place}: a run's line is `qid Q0 docno rank score tag`")


def _find(documents: Iterable[Document], wanted: set[str]) -> dict[str, SearchResult]:
    found = {}
    for document in documents:
        own = [str(document.fields[key]) for key in _DOCUMENT_IDS if key in document.fields]
        file_name = re.split(r"[/\\]", document.id)[-1]
        names = own or [document.id, file_name, file_name.rpartition(".")[0]]
        for name in wanted.intersection(names):
            found[name] = SearchResult(
                name, document.url or "", document.title, document.text, None
            )
    return found


def _entries(
    lines: Mapping[str, RunLine], found: Mapping[str, SearchResult]
) -> tuple[SearchResult, ...]:
    ordered = sorted(lines.values(), key=lambda line: (line.score, line.docno), reverse=True)
    absent = SearchResult("", "", "", "", None, "it is not among the documents")
    return tuple(
        replace(found.get(line.docno, absent), id=line.docno, given=line._asdict())
        for line in ordered
    )
