"""The phrases of `stand_in_phrases.toml`, and where a text holds them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from outliers.text.pages.phrase_book import PhraseBook, words_of
from outliers.text.pages.stand_in_vocabulary import SiteVocabulary, stems_of

_MAX_HEADLINE = 70
_HEADLINE_PARTS = re.compile(r" [-–—·•»/] |[|｜:：!！]|[.,] ")


class Rule(NamedTuple):
    allowance: int
    also_on_real_pages: bool


class Cue(NamedTuple):
    problem: str
    subjects: frozenset[str]
    companions: set[str]
    """Stems, of which one must stand in the same text as a subject."""


class Phrases:
    """Each method answers with names of problems."""

    def __init__(self, table: dict, word_list: list[str]) -> None:
        sections = {name: one for name, one in table.items() if isinstance(one, dict)}
        self.rules = {
            name: Rule(one["allowance"], one.get("also_on_real_pages", False))
            for name, one in sections.items()
        }
        statements, headlines = (
            [(phrase, name) for name, one in sections.items() for phrase in one[key].splitlines()]
            for key in ("statements", "headlines")
        )
        cues = [
            (name, cue["subject"].split(), cue["with"].split())
            for name, one in sections.items()
            for cue in one.get("cues", ())
        ]
        self.statements, self.headlines = PhraseBook(statements), PhraseBook(headlines)
        self.marks = PhraseBook(
            (phrase, name)
            for name in table.keys() - sections.keys()
            for phrase in table[name].splitlines()
        )
        """The lists at the top of the file, each under its name."""
        self.cues = [Cue(name, frozenset(one), stems_of(other)) for name, one, other in cues]
        self.subjects = frozenset().union(*(cue.subjects for cue in self.cues))
        words = word_list + [phrase for phrase, _ in statements + headlines]
        words += [word for _, subjects, others in cues for word in subjects + others]
        self.vocabulary = SiteVocabulary(" ".join(words))

    def headed_by(self, line: str, max_length: int = _MAX_HEADLINE) -> set[str]:
        """Return those whose headline is this line, or a part of it as in "Log in | Acme"."""
        if not line or len(line) > max_length:
            return set()
        parts = map(words_of, _HEADLINE_PARTS.split(line))
        return set().union(*map(self.headlines.equal_to, parts))

    def subjects_in(self, words: list[str]) -> set[str]:
        return {cue.problem for cue in self.cues if not cue.subjects.isdisjoint(words)}

    def best_cued(self, words: list[str]) -> str | None:
        """Return the one with the most cues, among those that have a subject and a companion."""
        stems = stems_of(words)
        counts = {
            problem: len(subjects.intersection(words)) + len(companions & stems)
            for problem, subjects, companions in self.cues
            if not subjects.isdisjoint(words) and not companions.isdisjoint(stems)
        }
        return max(counts, key=counts.__getitem__, default=None)


@cache
def phrases() -> Phrases:
    folder = Path(__file__).parent
    table = tomllib.loads((folder / "stand_in_phrases.toml").read_text(encoding="utf-8"))
    lines = (folder / "stand_in_words.txt").read_text(encoding="utf-8").splitlines()
    return Phrases(table, [line for line in lines if not line.startswith("#")])
