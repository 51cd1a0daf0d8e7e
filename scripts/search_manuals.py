"""Lists as a retrieval system makes them: BM25's best passages of a manual that Debian packages.

No weight is fitted on these.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from search_lists import Corpus, Task, chunks

from outliers import Document
from outliers.text.words.analyzer import Analyzer

QUESTIONS = Path(__file__).with_name("manual_questions.toml")
PASSAGE_WORDS = 120
LENGTH = 10
_NOT_MANUAL = re.compile(r"^_|^releases?[/-]|genindex|bookindex|^contents|modindex")


def manual_lists(docs: Path) -> Iterator[Task]:
    questions = tomllib.loads(QUESTIONS.read_text("utf-8"))
    for folder, answers in questions["manuals"].items():
        name = folder.partition("-doc")[0]
        corpus = Corpus(
            [
                (page, passage)
                for page, document in _pages(docs / folder)
                for passage in chunks(document.text, PASSAGE_WORDS)
            ]
        )
        for query, pages in answers.items():
            yield corpus.search(name, query, LENGTH, pages.split())
        for query in questions["unanswerable"]:
            yield corpus.search(f"{name}, none", query, LENGTH)
        for query in questions["unanswerable_set_aside"]:
            yield corpus.search(f"{name}, none, set aside", query, LENGTH)


def handbook_lists(docs: Path, locale: str) -> Iterator[Task]:
    """Ask for a section of the Debian Handbook by its heading, with and without that section."""
    pages = [pair for pair in _pages(docs / "debian-handbook/html" / locale) if "sect." in pair[0]]
    headings = {page: document.title.split(maxsplit=1)[-1] for page, document in pages}
    analyzer = Analyzer.of(locale[:2])
    corpus = Corpus(
        [
            (page, passage)
            for page, document in pages
            for passage in chunks(document.text.replace(headings[page], " "), PASSAGE_WORDS)
        ],
        analyzer,
    )
    for page, query in headings.items():
        if len(analyzer.terms(query)) > 2:
            yield corpus.search(f"handbook {locale}", query, LENGTH, [page])
            yield corpus.search(f"handbook {locale}, none", query, LENGTH, without=page)


def _pages(folder: Path) -> Iterator[tuple[str, Document]]:
    if not folder.is_dir():
        raise SystemExit(f"{folder} is missing; install that manual's Debian package")
    for path in sorted(folder.rglob("*.html")):
        page = path.relative_to(folder).with_suffix("").as_posix()
        if not _NOT_MANUAL.search(page) and not path.is_symlink():
            yield page, Document.from_html(path.read_bytes(), id=page)
