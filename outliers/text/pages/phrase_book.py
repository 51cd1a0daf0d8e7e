"""Find phrases in many languages, at the cost of a set lookup for a text that has none.

A phrase is a regular expression over lower-case words with one space between them. Its `<a|b>`
names the words of which a text must hold one before the expression is compiled or tried, and `~`
stands for up to eight words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")

UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
"""A character of Chinese, Japanese or Korean, where spaces do not set a word apart."""

_ANCHOR = re.compile("<([^>]+)>")
_PUNCTUATION = re.compile(
    "[\xa0-\xbf\u060c\u061f\u2000-\u2bff\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f\uff5c]"
)
# An underscore stays, so that the name page_not_found is not taken for a phrase.
_ASCII_PUNCTUATION = bytes(c if c > 127 or re.match(r"\w", chr(c)) else 32 for c in range(256))


def words_of(text: str) -> list[str]:
    """Split at spaces and punctuation: "Can't log in!" gives can, t, log and in."""
    if not text.isascii():
        text = _PUNCTUATION.sub(" ", text)
    return text.lower().encode(errors="replace").translate(_ASCII_PUNCTUATION).decode().split()


class PhraseBook(Generic[T]):
    """Phrases, each with a label."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._by_anchor: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for phrase, label in entries:
            (anchors,) = _ANCHOR.findall(phrase)
            for anchor in anchors.split("|"):
                self._by_anchor[anchor].append((phrase, label))
        self.anchors = frozenset(self._by_anchor)
        self._unspaced = list(filter(UNSPACED.search, self._by_anchor))

    def found_in(self, words: list[str]) -> set[T]:
        """Return the labels of the phrases that occur in a text."""
        return self._matching(words, re.Pattern.search)

    def equal_to(self, words: list[str]) -> set[T]:
        """Return the labels of the phrases that make up the whole of a text."""
        return self._matching(words, re.Pattern.fullmatch)

    def _matching(self, words: list[str], test: Callable[[re.Pattern[str], str], object]) -> set[T]:
        anchors = self.anchors.intersection(words)
        line = f" {' '.join(words)} "
        if not line.isascii() and UNSPACED.search(line):
            anchors = anchors.union(filter(line.__contains__, self._unspaced))
        if not anchors:
            return set()
        entries = (entry for anchor in anchors for entry in self._by_anchor[anchor])
        return {label for phrase, label in entries if test(_compiled(phrase), line)}


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    pattern = _ANCHOR.sub(r"(\1)", phrase)
    if UNSPACED.search(phrase):
        return re.compile(f" ?(?:{pattern.replace('~', '.{0,20}')}) ?")
    return re.compile(" (?:" + pattern.replace("~ ", r"(?:\S+ ){0,8}?") + ") ")
