"""Search results as they were read, and how to find the text in one."""

import html
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from outliers.errors import OutliersError
from outliers.sources.http.addresses import has_scheme
from outliers.sources.settings import Columns
from outliers.sources.tables.rows import folded
from outliers.text.document import Document

Shape = Literal["replies", "json", "jsonl", "csv", "trec", "lines"]

ID_NAMES = ("id", "_id", "docno", "docid", "doc_id")
URL_NAMES = ("url", "link", "href", "uri", "address")
TITLE_NAMES = ("title", "name", "headline")
TEXT_NAMES = (
    *("content", "snippet", "description", "text", "body", "page_content", "passage"),
    *("contents", "abstract", "summary", "extra_snippets", "raw_content"),
)
VERDICT_NAMES = ("relevance", "keep", "reason")

_NOT_PROSE = {*ID_NAMES, *VERDICT_NAMES, "query", "qid", "engine", "template", "category"}
_TYPE_OR_DATE = re.compile(
    r"[\w.+-]+/[\w.+-]+ ?;.*|(?:\w{3}, )?(?:\d+ \w{3} \d{4}|\d{4}-\d\d-\d\d) \d\d:[\d:. A-Z+-]+"
)
_HIGHLIGHT = re.compile(r"</?(?:b|i|em|strong|mark|span)(?: [^<>]{0,200})?>", re.IGNORECASE)
_MAX_FIELD_DEPTH = 4


@dataclass(frozen=True, slots=True)
class SearchResult:
    id: str
    url: str
    title: str
    text: str
    given: Any
    """The result as it came, to be written out again."""
    note: str = ""
    """What its reason should add, such as that the page could not be fetched."""


@dataclass(frozen=True)
class Search:
    """The results of one query, in the engine's order."""

    id: str
    """Its topic, if the input names one."""
    query: str
    entries: tuple[SearchResult, ...]
    reply: Any = None
    """The engine's reply around them, if there was one."""


@dataclass(frozen=True)
class Results:
    shape: Shape
    searches: tuple[Search, ...]
    separator: str = ","
    is_array: bool = False
    """Whether replies came in a JSON array, and not one after another."""
    remarks: tuple[str, ...] = ()


def entry_of(given: Any, place: int, columns: Columns, fields: Any = None) -> SearchResult:
    """Read a string, a document or a mapping. `fields` is where an engine keeps the content."""
    if isinstance(given, Document):
        return SearchResult(given.id, given.url or "", given.title, given.text, given)
    if isinstance(given, str):
        url = given.strip() if _is_url(given) else ""
        return SearchResult(url or str(place), url, "", "" if url else given, given)
    if given is None or (isinstance(given, float) and math.isnan(given)):
        return SearchResult(str(place), "", "", "", given)
    if not isinstance(given, Mapping):
        advice = "strings, or objects with url, title and content"
        if isinstance(given, list | tuple):
            advice = "only one query's list of results, with no scores or ids beside them"
        raise OutliersError(f"result {place} is {type(given).__name__}; give {advice}")
    cells = _Cells(given if fields is None else fields)
    url = cells.first(columns.url, URL_NAMES) or next(filter(_is_url, cells.texts.values()), "")
    title = cells.first(None, TITLE_NAMES)
    if markup := cells.first(columns.html, () if columns.text else ("html",)):
        page = Document.from_html(markup, id="")
        title, text = title or page.title, page.text
    else:
        text = cells.joined(columns.text, TEXT_NAMES)
        if not text and not columns.text:
            title = title or next(iter(cells.nested(("title",))), "")
            text = cells.prose(besides=title)
    id = cells.first(columns.id, ()) or _Cells(given, depth=0).first(None, ID_NAMES)
    return SearchResult(id or url or str(place), url, _unmarked(title), _unmarked(text), given)


def field_names(given: Any) -> set[str]:
    return set(_Cells(given).texts) if isinstance(given, Mapping) else set()


class _Cells:
    """A result's texts by their folded names. A nested one is `outer.inner`."""

    def __init__(self, fields: Mapping[str, Any], depth: int = _MAX_FIELD_DEPTH) -> None:
        self.texts = dict(_texts(fields, "", depth))

    def first(self, named: str | None, usual: tuple[str, ...]) -> str:
        return next(self._filled(named, usual), "")

    def joined(self, named: str | None, usual: tuple[str, ...]) -> str:
        return "\n".join(dict.fromkeys(self._filled(named, usual)))

    def prose(self, *, besides: str) -> str:
        """Where no outer field has a usual name, take inner ones that have, or all that is prose.

        Beside `attachment.content`, a shorter field is taken for a detail such as the author.
        """
        named = self.nested(TEXT_NAMES)
        longest = max(map(len, named), default=0)
        others = [
            text
            for name, text in self.texts.items()
            if name not in _NOT_PROSE and text != besides and len(text) > longest
            if " " in text or not text.isascii()
            if not _is_url(text) and not _TYPE_OR_DATE.fullmatch(text)
        ]
        return "\n".join(dict.fromkeys(named + others))

    def nested(self, usual: tuple[str, ...]) -> list[str]:
        endings = tuple(f".{field_key(name)}" for name in usual)
        return [text for name, text in self.texts.items() if text and name.endswith(endings)]

    def _filled(self, named: str | None, usual: tuple[str, ...]) -> Iterator[str]:
        names = [named] if named else usual
        return filter(None, (self.texts.get(field_key(name)) for name in names))


@lru_cache(1024)
def field_key(name: str) -> str:
    return folded(name)


def _texts(fields: Mapping[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        name = prefix + field_key(str(key))
        if isinstance(value, Mapping):
            yield from _texts(value, name + ".", depth - 1) if depth else ()
        elif isinstance(value, list):
            yield name, "\n".join(part for part in value if isinstance(part, str))
        else:
            yield name, str(value).strip() if isinstance(value, str | int) else ""


def _is_url(text: str) -> bool:
    return has_scheme(text.strip()) and len(text.split()) == 1


def _unmarked(text: str) -> str:
    """Engines mark the query's words with tags, and escape the rest."""
    return html.unescape(_HIGHLIGHT.sub("", text))
