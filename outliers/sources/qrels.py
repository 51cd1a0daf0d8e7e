"""Relevance judgements: TREC's `qid iter docno rel`, or a table with those columns, as BEIR has."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.search.topics import topic_key
from outliers.sources.search.trec import trec_lines
from outliers.sources.small_tables import has_header, is_total
from outliers.sources.tables import find_column, read_rows
from outliers.sources.tables.rows import cell_text, is_blank

_TOPICS = ("qid", "query id", "topic")
_DOCUMENTS = ("docno", "corpus id", "doc id", "docid", "url", "id")
_GRADES = ("rel", "relevance", "score", "label")
_HIGHEST_GRADE = 127


@dataclass(frozen=True)
class Qrels:
    source: str
    topics: dict[str, dict[str, int]]
    """Each topic's grades by document. A grade above 0 is relevant."""


def read_qrels(source: Readable) -> Qrels:
    file = as_input(source)
    topics: dict[str, dict[str, int]] = {}
    read = _table_rows if has_header(file, _TOPICS, _DOCUMENTS, _GRADES) else _trec_rows
    for line, cells in read(file):
        place = f"{file.label}, line {line}"
        if len(cells) != 3 or any(map(is_blank, cells)):
            raise OutliersError(f"{place}: a judgement is `qid iter docno rel`")
        topic, document, given = map(cell_text, cells)
        grade = _grade(given, place)
        if topics.setdefault(topic_key(topic), {}).setdefault(document, grade) != grade:
            raise OutliersError(f"{place}: topic {topic} grades {shortened(document, 80)} twice")
    if not topics:
        raise OutliersError(f"{file.label} holds no judgements")
    return Qrels(file.label, topics)


def _trec_rows(file: InputFile) -> Iterator[tuple[int, list[Any]]]:
    for number, line in trec_lines(file):
        fields = line.split()
        if not find_column(fields[-1:], *_GRADES):  # A header with spaces between its names.
            yield number, fields[:1] + fields[2:]


def _table_rows(file: InputFile) -> Iterator[tuple[int, list[Any]]]:
    for row in read_rows(file, expect=_TOPICS + _DOCUMENTS + _GRADES):
        if is_total(row.cells.values()):
            continue
        cells = [row.get(*names) for names in (_TOPICS, _DOCUMENTS, _GRADES)]
        if None in cells:
            raise OutliersError(f"{file.label}, line {row.line}: it needs qid, docno and rel")
        yield row.line, cells


def _grade(text: str, place: str) -> int:
    with suppress(ValueError):
        if float(text).is_integer():
            return min(max(int(float(text)), 0), _HIGHEST_GRADE)
    raise OutliersError(f"{place}: relevance is a whole number, not {shortened(text, 40)!r}")
