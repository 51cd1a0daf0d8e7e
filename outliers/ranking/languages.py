"""The language of a collection, and the pages that are in another."""

from functools import cache

import numpy as np

from outliers.ranking.collection import Collection
from outliers.text.batches import Batch
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.language import UNKNOWN, commonest_language
from outliers.text.words.lexicon import Lexicon

_MIN_WORDS = 5
_WORDS_SEEN = 200
_COMMON_WORD = 1e-4


def collection_language(collection: Collection) -> str:
    return commonest_language(collection.pages[row].language for row in collection.distinct)


def foreign_pages(collection: Collection, language: str) -> np.ndarray:
    """Return the distinct pages that are surely in another language, in rising order."""
    usual = (language, UNKNOWN)
    rows = [
        row for row in collection.distinct.tolist() if collection.pages[row].language not in usual
    ]
    doubted = np.sort(np.array(rows, dtype=int))
    for other in {collection.pages[row].language for row in rows}:
        _common_words(other)  # Or several threads would read the same list at once.
    return doubted[np.concatenate(collection.map_rows(are_foreign, doubted, language))]


def are_foreign(batch: Batch, rows: np.ndarray, language: str) -> np.ndarray:
    """Confirm the detector, which takes names and code for foreign text, by common words."""
    detected = np.array([batch.pages[row].language for row in rows], dtype=str)
    foreign = np.zeros(len(rows), dtype=bool)
    for other in set(detected.tolist()) - {language, UNKNOWN}:
        tokens = batch.tokens.take(rows[detected == other]).compacted()
        ours, theirs = (
            tokens.uses_of(_common_words(code)) / tokens.lengths for code in (language, other)
        )
        sure = (theirs > np.maximum(1.5 * ours, 0.2)) | (ours < 0.03)
        # A list of file names repeats two or three words, which may look like any language.
        varied = [
            len(set(words[:_WORDS_SEEN].tolist())) >= _MIN_WORDS
            for words in np.split(tokens.numbers, tokens.offsets[1:-1])
        ]
        foreign[detected == other] = sure & np.array(varied)
    return foreign


@cache
def _common_words(language: str) -> Lexicon:
    known = word_frequencies(language, _COMMON_WORD)
    # A lone Latin letter is common in every list.
    return Lexicon.of_words([word for word in known if len(word) > 1 or not word.isascii()])
