"""The words that a query asks for, and how a result's words are matched with them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from outliers.filtering.hits import Passage
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.splitting import is_unspaced, split_words

_RAREST = 2e-6
"""The frequency taken for a word that general language does not list."""
_NUMBER_FREQUENCY = 2e-4
_STOP_WORD_FREQUENCY = 2e-3
_MIN_COMPOUND_PART = 4
_NUMBER = re.compile(r"\d{1,12}")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Instructions to the engine: site:example.org, -word, and SearXNG's !engine and :language.
# Of intitle:word, the word is still wanted.
_OPERATOR = re.compile(
    r"(?<!\S)(?:(?:site|filetype|ext|inurl|lang|before|after):\S+|-\"[^\"]*\"|[-!:]!?[^\W\d]\S*"
    r"|(?:all)?in(?:title|text|body):)"
)
_LETTER_AS_NAME = re.compile(r"(?<![\w'’.])[b-hj-z](?![\w'’]|\.\w)", re.IGNORECASE)
_SIGNED_NAME = re.compile(r"(?<![\w%&/#+-])([A-Za-z](?:\+\+|#(?!\d)))(?![A-Za-z+#])")
"""C++, C# and F#, which differ from a letter only by their signs."""
_OPTION = re.compile(r"(?<![\w-])-[^\W\d]\w*")


def without_operators(query: str, passages: Sequence[Passage]) -> str:
    """The -rf of "rm -rf" excludes nothing if a result writes it the same way."""
    options: set[str] = set()
    if _OPTION.search(query):
        options = {option for passage in passages for option in _OPTION.findall(passage.whole)}

    def spared(operator: re.Match[str]) -> str:
        option = _OPTION.match(operator[0])
        return operator[0] if option and option[0] in options else " "

    return _OPERATOR.sub(spared, query).strip() or query


class QueryVocabulary:
    """Reads texts as the query needs: what it asks for is never a stop word or half a compound."""

    def __init__(self, query: str, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.stems: dict[str, str] = {}
        """Each term's stem, which may have accents that the term has lost."""
        words = split_words(query)
        self._spared = set(words)
        if any(analyzer.stems(words)):  # The C of "vitamin C" still counts.
            letters = _LETTER_AS_NAME.findall(query) if analyzer.language == "en" else []
            self._spared = {letter.lower() for letter in letters}
        self.asked: dict[str, str] = {}
        """The query's terms, each with the user's spelling."""
        typed = {word.lower(): word for word in re.findall(r"\w+", query)}
        typed |= {name.lower(): name for name in _SIGNED_NAME.findall(query)}
        words = words_of(query)
        for term, word in zip(self.terms(words), words, strict=True):
            if term:
                self.asked.setdefault(term, typed.get(word, word))
        self._parts = {term for term in self.asked if self._may_be_part(term)}

    def terms(self, words: Sequence[str]) -> list[str]:
        """Return a term for each word, and an empty string for a stop word."""
        return [
            word if _is_verbatim(word) else self._term(stem or word * (word in self._spared))
            for stem, word in zip(self.analyzer.stems(words), words, strict=True)
        ]

    def parts(self, term: str) -> list[str]:
        """Return the query's terms with which a longer term starts or ends."""
        return sorted(self._parts.intersection(_ends(term))) if self._parts else []

    def frequencies(self, terms: Sequence[str]) -> np.ndarray:
        """Return each term's share of general language."""
        general = self.analyzer.general_frequencies()
        spared = dict.fromkeys(self._spared, _STOP_WORD_FREQUENCY)
        shares = [
            general.get(self.stems.get(term, term))
            or (_NUMBER_FREQUENCY if term.isdigit() else spared.get(term, _RAREST))
            for term in terms
        ]
        return np.maximum(shares, _RAREST)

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
        shortest = 2 if "가" <= term[0] <= "힣" else _MIN_COMPOUND_PART
        return self.analyzer.language != "en" and term.isalpha() and len(term) >= shortest


def words_of(text: str) -> list[str]:
    """Return the words in order, and then the numbers."""
    parts = _SIGNED_NAME.split(text) if "++" in text or "#" in text else [text]
    words = split_words(parts[0])
    for name, rest in zip(parts[1::2], parts[2::2], strict=True):
        words += [name.lower(), *split_words(rest)]
    return words + _NUMBER.findall(text)


def _is_verbatim(word: str) -> bool:
    return word.isdigit() or word.endswith(("+", "#"))


def _ends(term: str) -> list[str]:
    """Return every way that a term starts or ends, but for the whole."""
    return [end for cut in range(1, len(term)) for end in (term[:cut], term[cut:])]
