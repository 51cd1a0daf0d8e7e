"""Rebuild the bundled dictionaries that are made from example documents.

    python scripts/build_dictionaries.py DATA_FOLDER [--docs FOLDER]

DATA_FOLDER holds rank/pools. FOLDER holds Debian's documentation packages, as /usr/share/doc does;
without it software-docs.txt is left as it is.
"""

import argparse
import random
from collections.abc import Iterable
from pathlib import Path

from ranking_data import read_jsonl

from outliers import Dictionary, Document
from outliers.jobs.dictionary import contents_of
from outliers.ranking.dictionary.contents import DictionaryEntry, LengthIndex
from outliers.ranking.dictionary.file import write_dictionary

FOLDER = Path(__file__).parent.parent / "dictionaries"
# A word that few examples share may be somebody's name or street.
MIN_DOCUMENTS = 6
MAX_TERMS = 2400
MAX_FORMS = 1800
PAGES_A_SITE = 100

BBC = "BBC News articles of 2004 and 2005 (Greene and Cunningham, 2006)"
FROM_POOLS = {
    "resumes": (
        "resumes",
        "resume",
        "Resumes in many trades",
        "LiveCareer examples in Kaggle's resume data set",
    ),
    "job-adverts": ("resumes", "job", "Job adverts", "Monster postings collected by PromptCloud"),
    "business-news": ("bbc", "business", "Business and economic news", BBC),
    "entertainment-news": ("bbc", "entertainment", "Film, music and television news", BBC),
    "politics-news": ("bbc", "politics", "British political news", BBC),
    "sport-news": ("bbc", "sport", "Sport news", BBC),
    "technology-news": ("bbc", "tech", "Technology news", BBC),
}
SITES = {
    "Apache": "apache2-doc/manual/en",
    "Django": "python-django-doc",
    "Git": "git-doc",
    "PostgreSQL": "postgresql-doc-15",
    "Python": "python3.11/html",
    "SQLite": "sqlite3",
}


def pool_texts(data: Path, pool: str, label: str) -> list[str]:
    return [
        row["text"]
        for row in read_jsonl(data / "rank" / "pools" / f"{pool}.jsonl.gz")
        if row["label"] == label
    ]


def manual_texts(docs: Path) -> list[str]:
    texts = []
    for folder in SITES.values():
        paths = sorted(filter(Path.is_file, (docs / folder).rglob("*.html")))
        for path in random.Random(0).sample(paths, PAGES_A_SITE):
            texts.append(Document.from_html(path.read_bytes(), id=path.name).text)
    return texts


def commonest(entries: Iterable[DictionaryEntry], most: int) -> LengthIndex:
    shared = [entry for entry in entries if entry.documents >= MIN_DOCUMENTS]
    return LengthIndex(sorted(shared, key=lambda entry: (-entry.documents, entry.stem))[:most])


def build(name: str, texts: list[str], subject: str, origin: str) -> None:
    contents = contents_of(Dictionary.build(texts, language="en"))
    about = (
        f"{subject}.\nBuilt by scripts/build_dictionaries.py from {contents.examples} {origin}.\n"
        f"It holds counts only, of the commonest terms that {MIN_DOCUMENTS} or more of them use."
    )
    terms, forms = commonest(contents.terms, MAX_TERMS), commonest(contents.forms, MAX_FORMS)
    path = FOLDER / f"{name}.txt"
    write_dictionary(contents._replace(terms=terms, forms=forms, about=about), path)
    print(f"{path.name}: {len(terms):,} terms, {path.stat().st_size // 1000} KB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--docs", type=Path)
    arguments = parser.parse_args()
    for name, (pool, label, subject, origin) in FROM_POOLS.items():
        build(name, pool_texts(arguments.data, pool, label), subject, origin)
    if arguments.docs:
        origin = f"pages of the manuals of {', '.join(SITES)}, as Debian packages them"
        build("software-docs", manual_texts(arguments.docs), "Software manuals", origin)


if __name__ == "__main__":
    main()
