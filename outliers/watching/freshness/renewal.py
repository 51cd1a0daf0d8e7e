"""Decide which old words an edit renews.

Whoever changes what a line says has read it, so it dates from that edit, as in `git blame`.
A typo, new line breaks and a search and replace vouch for nothing but the words that they bring.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import OSA, Postfix, Prefix

from outliers.watching.freshness.versions import spaced_words

MIN_BULK_PLACES = 3
"""A commit that makes the same change so often has searched and replaced."""
_LONG_WORD = 6
"""A typo is one wrong letter or, from this many letters on, two."""
_RUN = 3
"""Words in a row that show on which line of the source they stand."""
_TERM = re.compile(r"[^\W_]+")

Replacement = tuple[str, str]
"""The words that went and those that came."""


def rewordings(replacements: Iterable[Replacement]) -> set[Replacement]:
    """Of all that one commit replaced, return what changes the sense in a place of its own."""
    counts = Counter(replacements)
    letters = {one: (_letters(one[0]), _letters(one[1])) for one in counts}
    cores = {one: _core(*letters[one]) for one in counts}
    places = Counter(cores[one] for one in counts.elements())
    return {
        one
        for one in counts
        if places[cores[one]] < MIN_BULK_PLACES and not _is_typo(*letters[one])
    }


class ChangedLines:
    """The lines of a file's source that a commit wrote. White space does not count."""

    def __init__(self, old: str, new: str) -> None:
        before = {"".join(line.split()) for line in old.splitlines()}
        lines = ["" if "".join(line.split()) in before else line for line in new.splitlines()]
        terms = [term for line in lines for term in _TERM.findall(spaced_words(line)) or [""]]
        self._runs = set(_runs(terms))

    def places(self, words: Sequence[str]) -> set[int]:
        """Return which of a paragraph's words stand on them, whatever markup is between."""
        terms = [(at, term) for at, word in enumerate(words) for term in _TERM.findall(word)]
        runs = enumerate(_runs([term for _, term in terms]))
        return {
            at for start, run in runs if run in self._runs for at, _ in terms[start : start + _RUN]
        }


def _runs(terms: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(terms[start:] for start in range(_RUN)), strict=False)


def _letters(text: str) -> str:
    return "".join(_TERM.findall(text)).casefold()


def _core(old: str, new: str) -> Replacement:
    """`acme.run` to `apex.run` is the same change as `Acme` to `Apex`."""
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    return old[start : len(old) - end], new[start : len(new) - end]


def _is_typo(old: str, new: str) -> bool:
    """Another figure is never a typo."""
    slips = 1 + (min(len(old), len(new)) >= _LONG_WORD)
    is_close = OSA.distance(old, new, score_cutoff=slips) <= slips
    return is_close and re.findall(r"\d", old) == re.findall(r"\d", new)
