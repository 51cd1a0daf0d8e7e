"""The terms of a query and of its results, counted over one vocabulary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from outliers.filtering.hits import Passage
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.splitting import is_unspaced, split_words

_RAREST = 2e-6
"""The frequency taken for a word that general language does not list."""

_TITLE_WEIGHT = 2
_NUMBER_FREQUENCY = 2e-4
_STOP_WORD_FREQUENCY = 2e-3
_SHORTEST_COMPOUND_PART = 4
_NUMBER = re.compile(r"\d{1,12}")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Instructions to the engine: site:example.org, -word, and SearXNG's !engine and :language.
# Of intitle:word, the word is still wanted.
_OPERATOR = re.compile(
    r"(?<!\S)(?:(?:site|filetype|ext|inurl|lang|before|after):\S+|-\"[^\"]*\"|[-!:]!?[^\W\d]\S*"
    r"|(?:all)?in(?:title|text|body):)"
)
_LETTER_AS_NAME = re.compile(r"(?<![\w'’.])[b-hj-z](?![\w'’]|\.\w)", re.IGNORECASE)


class QueryVocabulary:
    """Reads texts as the query needs: what it asks for is never a stop word or half a compound."""

    def __init__(self, query: str, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.stems: dict[str, str] = {}
        """Each term's stem, which may have accents that the term has lost."""
        query = _OPERATOR.sub(" ", query).strip() or query
        words = split_words(query)
        self._spared = set(words)
        if any(analyzer.stems(words)):  # The C of "vitamin C" still counts.
            letters = _LETTER_AS_NAME.findall(query) if analyzer.language == "en" else []
            self._spared = {letter.lower() for letter in letters}
        self.asked: dict[str, str] = {}
        """The query's terms, each with the user's spelling."""
        typed = {word.lower(): word for word in re.findall(r"\w+", query)}
        for term, word in self.pairs(query):
            self.asked.setdefault(term, typed.get(word, word))
        self._parts = {term for term in self.asked if self._may_be_part(term)}

    def pairs(self, text: str) -> list[tuple[str, str]]:
        """Return each term of a text with the word that it came from."""
        words = split_words(text)
        found = [
            (self._term(stem or word), word)
            for stem, word in zip(self.analyzer.stems(words), words, strict=True)
            if stem or word in self._spared
        ]
        return found + [(number, number) for number in _NUMBER.findall(text)]

    def count(self, passage: Passage) -> Counter[str]:
        counts = Counter(term for term, _ in self.pairs(passage.text))
        for term, _ in self.pairs(passage.title):
            counts[term] += _TITLE_WEIGHT
        parts: Counter[str] = Counter()
        for term, uses in counts.items() if self._parts else ():
            parts.update(dict.fromkeys(self._parts.intersection(_ends(term)), uses))
        return counts | parts

    def frequencies(self, terms: Sequence[str]) -> np.ndarray:
        """Return each term's share of general language."""
        general = self.analyzer.general_frequencies()

        def frequency(term: str) -> float:
            if term.isdigit():
                return _NUMBER_FREQUENCY
            unlisted = _STOP_WORD_FREQUENCY if term in self._spared else _RAREST
            return max(general.get(self.stems.get(term, term), unlisted), _RAREST)

        return np.array([frequency(term) for term in terms])

    def _term(self, stem: str) -> str:
        if stem.isascii():
            return stem
        bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", stem))
        term = unicodedata.normalize("NFC", bare)
        self.stems.setdefault(term, stem)
        return term

    def _may_be_part(self, term: str) -> bool:
        """English writes its compounds apart. Other languages join them, or pile up endings."""
        if is_unspaced(term):
            return len(term) == 1
        shortest = 2 if "가" <= term[0] <= "힣" else _SHORTEST_COMPOUND_PART
        return self.analyzer.language != "en" and term.isalpha() and len(term) >= shortest


def _ends(term: str) -> list[str]:
    """Return every way that a term starts or ends, the whole included."""
    return [end for cut in range(len(term)) for end in (term[: cut + 1], term[cut:])]


@dataclass(frozen=True)
class Bags:
    """One row for each distinct result, so that copies do not vouch for each other."""

    vocabulary: QueryVocabulary
    terms: list[str]
    """The columns. The query's terms come first."""
    counts: sparse.csr_array
    rows: list[int]
    """Each result's row."""
    general: np.ndarray
    rarity: np.ndarray
    """From near 0 for the commonest words of the language to near 1 for names."""
    weights: np.ndarray
    """Rarity, lowered for terms that most of these results share."""
    vectors: sparse.csr_array
    """Damped, weighted counts of unit length."""

    @cached_property
    def contexts(self) -> sparse.csr_array:
        """The vectors without the query's commonplace terms, which would make all results alike."""
        asked = len(self.vocabulary.asked)
        scale = np.ones(len(self.terms))
        scale[:asked] = (1 - (self.counts[:, :asked] > 0).mean(axis=0)) ** 2
        return sparse.csr_array(self.vectors * scale)

    @property
    def lengths(self) -> np.ndarray:
        return self.counts.sum(axis=1)


def count_bags(passages: Sequence[Passage], query: str, analyzer: Analyzer) -> Bags:
    vocabulary = QueryVocabulary(query, analyzer)
    each = [tuple(sorted(vocabulary.count(passage).items())) for passage in passages]
    distinct = {bag: row for row, bag in enumerate(sorted(set(each)))}
    columns = {term: column for column, term in enumerate(vocabulary.asked)}
    places = [columns.setdefault(term, len(columns)) for bag in distinct for term, _ in bag]
    uses = np.array([count for bag in distinct for _, count in bag], dtype=float)
    starts = np.cumsum([0, *map(len, distinct)])
    indices, shape = np.array(places, dtype=int), (len(distinct), len(columns))

    general = vocabulary.frequencies(list(columns))
    rarity = np.maximum(-np.log(30 * general) / 10, 0.05)
    users = np.bincount(indices, minlength=len(columns))
    weights = rarity * np.sqrt(np.log((len(distinct) + 2) / (users + 1)))
    values = (1 + np.log(uses)) * weights[indices]
    owners = np.repeat(np.arange(len(distinct)), np.diff(starts))
    values /= np.sqrt(np.bincount(owners, values**2))[owners]
    return Bags(
        vocabulary,
        list(columns),
        sparse.csr_array((uses, indices, starts), shape=shape),
        [distinct[bag] for bag in each],
        general,
        rarity,
        weights,
        sparse.csr_array((values, indices, starts), shape=shape),
    )
