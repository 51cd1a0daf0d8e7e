"""Count the words of a text that a site would not use when talking about itself."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from outliers.text.pages.phrase_book import UNSPACED, words_of

_STEM = 5
_ADDRESS = re.compile(r"\b[\w-]{1,60}+(?:[.@/]++[\w-]++)++")
_KANA = frozenset(map(chr, range(0x3040, 0x3100)))


class Coverage(NamedTuple):
    words: float
    unfamiliar: float

    def within(self, allowance: float, share: float) -> bool:
        return self.unfamiliar <= allowance + share * self.words


class SiteVocabulary:
    def __init__(self, text: str) -> None:
        self._stems = stems_of(words_of(text))
        self._characters = _KANA.union(UNSPACED.findall(text))

    def coverage(self, text: str) -> Coverage:
        """Addresses, codes and very short words are not counted; two characters make a word."""
        characters = [] if text.isascii() else UNSPACED.findall(text)
        spaced = UNSPACED.sub(" ", text) if characters else text
        words = [w for w in words_of(_ADDRESS.sub(" ", spaced)) if len(w) > 2 and w.isalpha()]
        unfamiliar = sum(word[:_STEM] not in self._stems for word in words)
        unfamiliar_characters = sum(character not in self._characters for character in characters)
        return Coverage(len(words) + len(characters) / 2, unfamiliar + unfamiliar_characters / 2)

    def mostly_holds(self, words: list[str]) -> bool:
        """A quick, rough test for the many texts that are about something else."""
        return 5 * sum(len(stem) > 2 for stem in stems_of(words) - self._stems) <= len(words)


def stems_of(words: Iterable[str]) -> set[str]:
    return {word[:_STEM] for word in words}
