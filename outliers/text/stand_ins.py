"""Tell a stand-in for a page (a wall, an error, a parked domain) by what it says.

A stand-in makes its statement in the few words that sites use about themselves, and says little
else. The plainer the statement, the more else it may say. An article about cookies or errors
brings words of its own, or quotes the statement, or explains it.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from outliers.text.blocks import split_blocks, visible_length
from outliers.text.phrase_book import PhraseBook, words_of
from outliers.text.problems import Problem
from outliers.text.sentence_style import could_be_on_a_form, explains, narrates, supposes
from outliers.text.stand_in_vocabulary import Coverage, Vocabulary, stems_of

_MAX_ALLOWANCE = 50
_MAX_LENGTH = 2500
_SHORT = 600
_END = 160
_SHORT_SENTENCE = 9
_MAX_HEADLINE = 70
_UNFAMILIAR_SHARE = 0.12
"""Of the words of any stand-in, about this many are missing from the vocabulary."""

_SENTENCE_END = re.compile(r"(?<=[.!?…]) +|(?<=[。！？])")
_HEADLINE_PARTS = re.compile(r" [-–—·•»/] |[|｜:：!！]|[.,] ")
_QUOTED = re.compile(
    r'"[^"]{1,120}"|“[^”]{1,120}”|„[^“]{1,120}“|«[^»]{1,120}»|「[^」]{1,60}」|`[^`]{1,120}`'
    r"|(?<!\w)['‘][^'‘’]{1,120}['’](?!\w)"
)


class _Rule(NamedTuple):
    allowance: int
    also_on_real_pages: bool


class _Phrases(NamedTuple):
    rules: dict[str, _Rule]
    statements: PhraseBook[str]
    headlines: PhraseBook[str]
    about: PhraseBook[str]
    cues: list[tuple[str, set[str], set[str]]]
    subjects: frozenset[str]
    vocabulary: Vocabulary


@cache
def _phrases() -> _Phrases:
    home = Path(__file__).parent
    table = tomllib.loads((home / "stand_in_phrases.toml").read_text(encoding="utf-8"))
    lines = (home / "stand_in_words.txt").read_text(encoding="utf-8").splitlines()
    rules = {
        name: _Rule(section["allowance"], section.get("also_on_real_pages", False))
        for name, section in table.items()
        if isinstance(section, dict)
    }
    statements, headlines = (
        [(phrase, kind) for kind in rules for phrase in table[kind][key].splitlines()]
        for key in ("statements", "headlines")
    )
    cues = [
        (kind, cue["subject"].split(), cue["with"].split())
        for kind in rules
        for cue in table[kind].get("cues", ())
    ]
    words = [line for line in lines if not line.startswith("#")]
    words += [phrase for phrase, _ in statements + headlines]
    words += [word for _, subjects, others in cues for word in subjects + others]
    return _Phrases(
        rules,
        PhraseBook(statements),
        PhraseBook(headlines),
        PhraseBook(
            (phrase, way)
            for way in ("explaining", "reporting")
            for phrase in table[way].splitlines()
        ),
        [(kind, set(subjects), stems_of(others)) for kind, subjects, others in cues],
        frozenset(word for _, subjects, _ in cues for word in subjects),
        Vocabulary(" ".join(words)),
    )


def stand_in_by_text(title: str, raw_text: str) -> Problem | None:
    """Say what a text stands in for, or nothing if it is a real one."""
    if len(raw_text) > _MAX_LENGTH and visible_length(raw_text) > _MAX_LENGTH:
        return None
    if not (blocks := split_blocks(raw_text)):
        return None
    text = " ".join(blocks)
    if not (_is_suspect(text) or _headlines(title) or _headlines(blocks[0])):
        return None
    coverage = _phrases().vocabulary.coverage(text)
    if not coverage.within(_MAX_ALLOWANCE, _UNFAMILIAR_SHARE):
        return None
    about = _phrases().about.found_in(words_of(f"{title} {text}"))
    if "explaining" in about:
        return None
    kind = _kind_of(title, tuple(_QUOTED.sub("", block) for block in blocks), coverage)
    # Above a paywall stands the start of an article, which may well report.
    return Problem.named(kind) if kind and (not about or kind == "paywall") else None


def _is_suspect(text: str) -> bool:
    """Clear most texts quickly. A long stand-in comes to the point at once, or after a teaser."""
    known = _phrases()
    short = len(text) <= _SHORT
    for words in map(words_of, (text,) if short else (text[:_END], text[-_END:])):
        cued = not known.subjects.isdisjoint(words)
        if short and known.statements.found_in(words):
            return True
        if not cued and (short or known.statements.anchors.isdisjoint(words)):
            continue
        if known.vocabulary.mostly_holds(words) and (cued or known.statements.found_in(words)):
            return True
    return False


def _kind_of(title: str, blocks: tuple[str, ...], coverage: Coverage) -> str | None:
    in_title = _headlines(title)
    headed = in_title.union(*map(_headlines, blocks[:3]))
    sentences = [sentence for block in blocks for sentence in _SENTENCE_END.split(block)]
    if not headed:
        sentences = [sentence for sentence in sentences if not _is_advice(sentence)]
    stated, excused = _statements(sentences)
    for name, kind in _phrases().rules.items():
        # A banner or a log-in box brings its own heading along, but not the page's title.
        is_headed = name in (in_title if kind.also_on_real_pages else headed)
        allowance = 4 * kind.allowance if is_headed else kind.allowance
        if name in stated and coverage.within(allowance + excused, _UNFAMILIAR_SHARE):
            return name
    if any(narrates(sentence, words_of(sentence)) for sentence in sentences):
        return None
    # A headline alone may be a film's or a chapter's, and cues are weaker still.
    if headed and coverage.within(1, 1.5 * _UNFAMILIAR_SHARE):
        return min(headed, key=list(_phrases().rules).index)
    if coverage.within(0.5, _UNFAMILIAR_SHARE):
        return _cued_kind(words_of(" ".join(sentences)))
    return None


def _is_advice(sentence: str) -> bool:
    """Help texts and support tickets use a wall's own vocabulary, but to talk about it."""
    words = words_of(sentence)
    if supposes(sentence) or narrates(sentence, words):
        return True
    stated = _phrases().statements.found_in(words)
    if stated - {"log-in"}:
        return False
    subjects = (subjects for kind, subjects, _ in _phrases().cues if kind == "log-in")
    if stated or any(each.intersection(words) for each in subjects):
        return not could_be_on_a_form(sentence, words)
    return explains(words)


def _statements(sentences: list[str]) -> tuple[set[str], float]:
    """Return the kinds whose statement fills a sentence, and those sentences' unfamiliar words."""
    known = _phrases()
    found: set[str] = set()
    unfamiliar = 0.0
    for sentence in sentences:
        kinds = known.statements.found_in(words_of(sentence))
        if not kinds:
            continue
        coverage = known.vocabulary.coverage(sentence)
        # A short sentence has no place for a second subject, whatever words it uses.
        share = 0.35 if coverage.words <= _SHORT_SENTENCE else _UNFAMILIAR_SHARE
        if coverage.within(0.7, share):
            found |= kinds
            unfamiliar += coverage.unfamiliar
    return found, unfamiliar


def _headlines(line: str) -> set[str]:
    """Return the kinds whose headline is this line, or a part of it as in "Log in | Acme"."""
    if not line or len(line) > _MAX_HEADLINE:
        return set()
    parts = map(words_of, _HEADLINE_PARTS.split(line))
    return set().union(*map(_phrases().headlines.equal_to, parts))


def _cued_kind(words: list[str]) -> str | None:
    """Return the kind with the most cues, among those that have a subject and a word with it."""
    stems = stems_of(words)
    counts = {
        kind: len(subjects.intersection(words)) + len(others & stems)
        for kind, subjects, others in _phrases().cues
        if not subjects.isdisjoint(words) and not others.isdisjoint(stems)
    }
    return max(counts, key=counts.__getitem__, default=None)
