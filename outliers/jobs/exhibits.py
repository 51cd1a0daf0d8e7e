"""What a report shows of a finding beside its verdict: a passage, its file, whether it is spam."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from outliers.errors import OutliersError
from outliers.ranking.collection import Collection
from outliers.ranking.findings import Finding
from outliers.ranking.kinds import bundled_kinds
from outliers.ranking.kinds.naming import NO_KIND, sure_kinds
from outliers.ranking.methods.adaptive.sample import text_vectors
from outliers.sources.loading import Documents
from outliers.sources.local import find_listed
from outliers.sources.rereading import read_again
from outliers.text.document import content_of
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.passages import MarkedText, telling_passage
from outliers.text.words.terms import count_terms

_PAGES_AT_ONCE = 5000
_SALES_GENRES = ("product", "service")
_MIN_SALES_LEAD = -2.0  # Low, since a link that is left out costs little.


def gather_exhibits(
    findings: Sequence[Finding], documents: Documents, analyzer: Analyzer
) -> dict[str, list[MarkedText]]:
    """Read these findings' documents again. One that has gone meanwhile gets no passage."""
    words = {finding.id: finding.telling_words for finding in findings}
    exhibits = {}
    with suppress(OutliersError):
        for document in read_again(documents, words):
            content = content_of(document)
            if content.problem:
                content = content_of(document, "all")
            if content.problem:
                continue
            exhibits[document.id] = telling_passage(content.blocks, words[document.id], analyzer)
    return exhibits


def files_of(ids: Iterable[str], documents: Documents) -> dict[str, Path]:
    """Return the file of each document that is one, by id."""
    sources = documents.sources
    folders = tuple(s.name.rstrip(os.sep) + os.sep for s in sources if s.kind == "folder")
    named = {s.name: s.file.path for s in sources if s.file and not s.file.is_pipe}
    lists = [source.file for source in sources if source.file and source.kind == "list"]
    files = {}
    for id in ids:
        places = [named.get(id), Path(id) if id.startswith(folders) else None]
        places += (find_listed(id, file) for file in lists)
        # A row of a table in a folder has a path in its id, and is no file.
        if found := next((place for place in places if place and os.path.isfile(place)), None):  # noqa: PTH113
            files[id] = found
    return files


def possible_spam(ids: set[str], on_the_web: set[str], collection: Collection) -> set[str]:
    """Return the ids of the pages that cannot be cleared of being spam.

    We know some trades of spam, and only in English. Pages of any other trade still sell
    something, which is enough to distrust a live one.
    """
    pages = collection.pages
    rows = np.array([row for row, page in enumerate(pages) if page.id in ids], dtype=int)
    english, spam = Analyzer(), {pages[row].id for row in rows if pages[row].language != "en"}
    for start in range(0, len(rows), _PAGES_AT_ONCE):
        part, kinds = rows[start : start + _PAGES_AT_ONCE], bundled_kinds()
        terms = count_terms(collection.excerpt(part).tokens, english)
        _, subjects = sure_kinds(kinds, terms, text_vectors(terms, english))
        is_spam = (subjects != NO_KIND) & kinds.having("spam")[subjects]
        leads = kinds.genres.margins_of(terms)[:, np.isin(kinds.genres.keys, _SALES_GENRES)]
        sells = leads.max(axis=1) > _MIN_SALES_LEAD
        spam.update(pages[row].id for row in part[is_spam])
        spam.update(on_the_web.intersection(pages[row].id for row in part[sells]))
    return spam
