"""Refit the term weights of the known genres: python scripts/build_genres.py DATA"""

import argparse
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from ranking_data import read_jsonl, read_pool
from sklearn.linear_model import LogisticRegression

from outliers.ranking.kinds import GENRES, Genres
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import count_terms, document_frequencies, unit_rows
from outliers.text.words.tokens import tokenize

# By pool, the genre of each class, or of all.
FROM_POOLS = {
    "resumes": {"resume": "resume", "job": "job-advert"},
    "bbc": "news",
    "reddit": "forum",
    "newsgroups": "forum",
    "legal_pages": "legal-terms",
    "dbpedia": "encyclopedia",
}
FROM_PAGES = {
    "article": "advice",
    "service": "service",
    "forum": "forum",
    "documentation": "manual",
    "product": "product",
    "collection": "product",
}
TEXTS_A_SOURCE = 400
PIECE_WORDS = 250
TERMS = 6000
# The articles are of every sort, so at full weight they would claim whatever is new.
CLASS_WEIGHTS = {"advice": 0.4}


def examples(data: Path, pools: frozenset[str]) -> Iterator[tuple[str, str]]:
    for pool in sorted(pools):
        genres, classes = FROM_POOLS[pool], read_pool(data, pool)[1]
        for label, documents in classes.items():
            genre = genres if isinstance(genres, str) else genres[label]
            count = TEXTS_A_SOURCE // len(classes) if isinstance(genres, str) else len(documents)
            for document in random.Random(0).sample(documents, count):
                yield from _pieces(genre, document.text)
    for row in read_jsonl(data / "pages.jsonl.gz"):
        if row["kind"] in FROM_PAGES:
            yield from _pieces(FROM_PAGES[row["kind"]], row["main_text"])


def _pieces(genre: str, text: str) -> Iterator[tuple[str, str]]:
    """Yield a text and its first parts, so that a genre is not told by length or by a heading."""
    words = text.split()
    yield genre, " ".join(words[: 4 * PIECE_WORDS])
    if len(words) > 1.3 * PIECE_WORDS:
        for start in range(0, len(words) - 60, PIECE_WORDS)[:3]:
            yield genre, " ".join(words[start : start + PIECE_WORDS])


@cache
def fit_genres(data: Path, pools: frozenset[str] = frozenset(FROM_POOLS)) -> Genres:
    genres, texts = zip(*examples(data, pools), strict=True)
    terms = count_terms(tokenize(texts), Analyzer())
    columns = np.sort(np.argsort(-document_frequencies(terms.counts), kind="stable")[:TERMS])
    keys, counts = np.unique(genres, return_counts=True)
    weights = {
        key: CLASS_WEIGHTS.get(key, 1) * counts.mean() / count
        for key, count in zip(keys.tolist(), counts, strict=True)
    }
    model = LogisticRegression(C=3, class_weight=weights, fit_intercept=False, max_iter=300)
    model.fit(unit_rows(terms.damped)[:, columns], genres)
    rows = {terms.keys[column]: row for row, column in enumerate(columns)}
    return Genres(tuple(model.classes_.tolist()), rows, model.coef_.T)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    genres = fit_genres(parser.parse_args().data)
    genres.save(GENRES)
    print(f"{', '.join(genres.keys)}: {GENRES.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
