"""From words to terms: drop stop words, stem the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import snowballstemmer

from outliers.errors import OutliersError
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.language import DEFAULT, language_name
from outliers.text.words.splitting import split_words
from outliers.text.words.stop_words import stop_words

Engine = Literal["pystemmer", "nltk"]
NO_STEMMING = "none"


@dataclass(frozen=True)
class Analyzer:
    """A language's stop words, stemmer and general word frequencies."""

    language: str = DEFAULT
    stemming: str = "porter"
    engine: Engine = "pystemmer"
    """Which implementation of Porter's algorithm runs. Both give the same stems."""

    def __post_init__(self) -> None:
        if self.stemming != NO_STEMMING and self.stemming not in snowballstemmer.algorithms():
            raise OutliersError(f"unknown stemming algorithm {self.stemming!r}")

    @classmethod
    def of(cls, language: str, engine: Engine = "pystemmer") -> "Analyzer":
        name = "porter" if language == "en" else language_name(language).lower()
        return cls(language, name if name in snowballstemmer.algorithms() else NO_STEMMING, engine)

    def stems(self, words: Sequence[str]) -> list[str]:
        """Return one stem for each word, and an empty string for a stop word."""
        stop, pairs = stop_words(self.language), zip(words, self._stemmed(words), strict=True)
        return ["" if word in stop else stem or word for word, stem in pairs]

    def terms(self, text: str) -> list[str]:
        """Return a text's stems in order, without stop words."""
        return list(filter(None, self.stems(split_words(text))))

    def general_frequencies(self) -> dict[str, float]:
        """Return each stem's share of running text in general language."""
        return _stem_frequencies(Analyzer(self.language, self.stemming))

    def _stemmed(self, words: Sequence[str]) -> Sequence[str]:
        if self.stemming == NO_STEMMING:
            return words
        if self.engine == "nltk" and self.stemming == "porter":
            return list(map(_nltk_porter(), words))
        # This is PyStemmer where that has a wheel, and the same algorithms in Python elsewhere.
        stemmer = snowballstemmer.stemmer(self.stemming)
        stemmer.maxCacheSize = 0  # The words are mostly distinct.
        return stemmer.stemWords(words)


@cache
def _nltk_porter() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return lru_cache(200_000)(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem)


@cache
def _stem_frequencies(analyzer: Analyzer) -> dict[str, float]:
    by_word = word_frequencies(analyzer.language)
    by_stem: dict[str, float] = defaultdict(float)
    for stem, frequency in zip(analyzer.stems(list(by_word)), by_word.values(), strict=True):
        by_stem[stem] += frequency
    by_stem.pop("", None)
    return dict(by_stem)
