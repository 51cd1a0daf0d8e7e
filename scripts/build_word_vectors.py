"""Rebuild the bundled word vectors: python scripts/build_word_vectors.py DATA

The commonest word of each stem is embedded alone. A linear map, fitted on passages of web pages,
then brings the sum of a text's word vectors close to the model's embedding of the whole text.
No pool and no site of the ranking benchmark is read.
"""

import argparse
from pathlib import Path

import numpy as np
import wordfreq
from ranking_data import read_jsonl

from outliers import Document
from outliers.ranking.options import DEFAULT_MODEL
from outliers.runtime.encoder import load_encoder
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import count_terms
from outliers.text.words.tokens import tokenize
from outliers.text.words.vectors import TABLE, save_table, unit

STEMS = 60_000
DIMENSIONS = 128
PASSAGE_WORDS = 70
# A word of this frequency counts half (smooth inverse frequency; Arora, Liang and Ma, 2017).
HALF_WEIGHT_FREQUENCY = 1e-3
RAREST_FREQUENCY = 3e-7
RIDGE = 10.0
ENGLISH = Analyzer()


def commonest_words() -> dict[str, str]:
    """Return the commonest word of each stem, commonest first."""
    words = wordfreq.top_n_list("en", 3 * STEMS)
    words = [word for word in words if word.isascii() and word.isalpha() and len(word) > 1]
    by_stem: dict[str, str] = {}
    for stem, word in zip(ENGLISH.stems(words), words, strict=True):
        if stem and len(by_stem) < STEMS:
            by_stem.setdefault(stem, word)
    return by_stem


def passages(data: Path) -> list[str]:
    def cut(text: str, most: int) -> list[str]:
        words = text.split()
        starts = range(0, len(words) - 20, PASSAGE_WORDS)
        return [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts[:most]]

    found = []
    for row in read_jsonl(data / "pages.jsonl.gz"):
        found += cut(row["main_text"], 40)
    for row in read_jsonl(data / "redesigns.jsonl.gz"):
        for html in (row["old_html"], row["new_html"]):
            found += cut(Document.from_html(html, id=row["site"]).text, 20)
    return list(dict.fromkeys(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    texts, words = passages(parser.parse_args().data), commonest_words()
    encode, general = load_encoder(DEFAULT_MODEL), ENGLISH.general_frequencies()

    frequencies = np.array([general.get(stem, RAREST_FREQUENCY) for stem in words])
    vectors = encode(list(words.values()))
    vectors -= np.average(vectors, axis=0, weights=frequencies)
    vectors *= (HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + frequencies))[:, None]

    terms, rows = count_terms(tokenize(texts), ENGLISH), {stem: n for n, stem in enumerate(words)}
    known = [column for column, stem in enumerate(terms.stems) if stem in rows]

    def text_vectors() -> np.ndarray:
        return unit(terms.damped[:, known] @ vectors[[rows[terms.stems[c]] for c in known]])

    sums, targets = text_vectors(), encode(texts)
    targets = unit(targets - targets.mean(axis=0))
    # Where the passages say little, the map stays near a shrunken identity.
    prior = RIDGE * np.eye(sums.shape[1])
    vectors = vectors @ np.linalg.solve(sums.T @ sums + prior, sums.T @ targets + 0.7 * prior)

    spread = np.cov(text_vectors().T) + np.cov(unit(vectors[: STEMS // 3]).T)
    axes = np.linalg.eigh(spread)[1][:, ::-1][:, :DIMENSIONS]
    save_table(list(words), vectors @ axes)
    print(f"{len(words):,} stems from {len(texts):,} passages: {TABLE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
