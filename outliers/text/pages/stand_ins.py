"""Tell a stand-in for a page (a wall, an error, a parked domain) by what it says.

A stand-in makes its statement in the few words that sites use about themselves, and says little
else. The plainer the statement, the more else it may say. An article about cookies or errors
brings words of its own, or quotes the statement, or explains it.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from outliers.text.blocks import BREAK, shows_at_most, split_blocks
from outliers.text.pages.phrase_book import words_of
from outliers.text.pages.problems import Problem
from outliers.text.pages.sentence_style import (
    addresses_the_reader,
    could_be_on_a_form,
    explains,
    narrates,
    supposes,
)
from outliers.text.pages.stand_in_phrases import phrases
from outliers.text.pages.stand_in_vocabulary import Coverage

# Lengths are in characters, and allowances in words from outside the vocabulary.
_MAX_LENGTH = 2500
_MAX_LENGTH_WITH_MENUS = 10_000
_MAX_SHORT_TEXT = 600
_MAX_BARE_NOTICE = 160
_MAX_TITLE = 120
_END_LENGTH = 160
_MAX_ALLOWANCE = 50
_MAX_SHORT_SENTENCE_WORDS = 9
_MIN_MENU_LINES = 3
_MAX_FULL_STOPS = 50
_UNFAMILIAR_SHARE = 0.12
"""Of the words of any stand-in, about this many are missing from the vocabulary."""
_MAX_DIALOG_SHARE = 0.45

_NOT_FOUND_HINTS = ("404", "not found", "t Found", "FOUND", "be found", "page you")
_OTHER_STATUS = re.compile(r"\b(200|30[124]|40[0135]|50[023])\W{1,3}[A-Z][A-Za-z]")
_JOINED_LABELS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<=[.!?…]) +|(?<=[。！？])")
_STOPS = tuple(".!?…。！？")
_QUOTED = re.compile(
    r'"[^"]{1,120}"|“[^”]{1,120}”|„[^“]{1,120}“|«[^»]{1,120}»|「[^」]{1,60}」|`[^`]{1,120}`'
    r"|(?<!\w)['‘][^'‘’]{1,120}['’](?!\w)"
)


def stand_in_by_text(title: str, raw_text: str) -> Problem | None:
    """Say what a text stands in for, or nothing if it is a real one."""
    name = _bare_stand_in(title, raw_text) if shows_at_most(raw_text, _MAX_LENGTH) else None
    if name is None and _is_not_found_page(title, raw_text):
        name = "not-found"
    return Problem.named(name) if name else None


def _bare_stand_in(title: str, raw_text: str) -> str | None:
    known, text = phrases(), " ".join(raw_text.split())
    first = " ".join(raw_text.lstrip().partition(BREAK)[0].split())
    if not text or not (_is_suspect(text) or any(map(known.headed_by, (title, first)))):
        return None
    marks = known.marks.found_in(words_of(f"{title} {text}"))
    if "explaining" in marks:
        return None
    coverage = known.vocabulary.coverage(text)
    name, blocks = None, split_blocks(raw_text)
    if coverage.within(_MAX_ALLOWANCE, _UNFAMILIAR_SHARE):
        name = _stated_problem(title, [_QUOTED.sub("", block) for block in blocks], coverage)
    # Above a paywall stands the start of an article, which may well report.
    if "reporting" in marks and name != "paywall":
        return None
    if name not in (None, "cookie-wall"):
        return name
    # A cookie policy says all that a cookie wall says. Only the wall wants an answer.
    asks = len(text) <= _MAX_BARE_NOTICE or (len(text) <= _MAX_SHORT_TEXT and "asking" in marks)
    return "cookie-wall" if (name and asks) or _is_consent_dialog(blocks) else None


def _is_suspect(text: str) -> bool:
    """Clear most texts quickly. A long stand-in comes to the point at once, or after a teaser."""
    known = phrases()
    short = len(text) <= _MAX_SHORT_TEXT
    for words in map(words_of, (text,) if short else (text[:_END_LENGTH], text[-_END_LENGTH:])):
        cued = not known.subjects.isdisjoint(words)
        if (cued and "cookie-wall" in known.subjects_in(words)) or (
            short and known.statements.found_in(words)
        ):
            return True
        if not cued and (short or known.statements.anchors.isdisjoint(words)):
            continue
        if known.vocabulary.mostly_holds(words) and (cued or known.statements.found_in(words)):
            return True
    return False


def _stated_problem(title: str, blocks: Sequence[str], coverage: Coverage) -> str | None:
    known = phrases()
    in_title = known.headed_by(title)
    headed = in_title.union(*map(known.headed_by, blocks[:3]))
    sentences = _sentences_of(blocks)
    if not headed:
        sentences = [sentence for sentence in sentences if not _is_advice(sentence)]
    stated, excused = _statements(sentences)
    for name, rule in known.rules.items():
        # A banner or a log-in box brings its own heading along, but not the page's title.
        is_headed = name in (in_title if rule.also_on_real_pages else headed)
        allowance = 4 * rule.allowance if is_headed else rule.allowance
        if name in stated and coverage.within(allowance + excused, _UNFAMILIAR_SHARE):
            return name
    if any(narrates(sentence, words_of(sentence)) for sentence in sentences):
        return None
    # A headline alone may be a film's or a chapter's, and cues are weaker still.
    if headed and coverage.within(1, 1.5 * _UNFAMILIAR_SHARE):
        return min(headed, key=list(known.rules).index)
    if coverage.within(0.5, _UNFAMILIAR_SHARE) and sum(map(len, blocks)) <= _MAX_SHORT_TEXT:
        return known.best_cued(words_of(" ".join(sentences)))
    return None


def _is_consent_dialog(blocks: Sequence[str]) -> bool:
    """It ends in buttons, and its sentences that are not about consent say next to nothing."""
    known, sentences = phrases(), _sentences_of(blocks)
    labels = takewhile(lambda sentence: not sentence.endswith(_STOPS), reversed(sentences))
    buttons = _JOINED_LABELS.sub(" ", " ".join(reversed(list(labels)))[-_END_LENGTH:])
    if "answering" not in known.marks.found_in(words_of(buttons)):
        return False
    text = " ".join(sentences)
    if "cookie-wall" not in known.subjects_in(words_of(text)):
        return False
    others = [one for one in sentences if "consenting" not in known.marks.found_in(words_of(one))]
    whole, rest = map(known.vocabulary.coverage, (text, " ".join(others)))
    allowance = 1 + _UNFAMILIAR_SHARE / 2 * whole.words
    return rest.within(allowance, 0) and whole.within(0, _MAX_DIALOG_SHARE)


def _is_not_found_page(title: str, raw_text: str) -> bool:
    """Know one that comes with a whole site's menus, which are labels and not sentences."""
    if not shows_at_most(raw_text, _MAX_LENGTH_WITH_MENUS) or raw_text.count(".") > _MAX_FULL_STOPS:
        return False
    if not (_hints_at_not_found(title) or _hints_at_not_found(raw_text)):
        return False
    if raw_text.count(BREAK) < _MIN_MENU_LINES:
        return False
    known, blocks = phrases(), split_blocks(raw_text)
    hinting = [_QUOTED.sub("", one) for one in (title, *blocks) if _hints_at_not_found(one)]
    said = [
        sentence
        for sentence in filter(_hints_at_not_found, _sentences_of(hinting))
        if "not-found" in _statements([sentence])[0] and not _is_advice(sentence)
    ]
    if not said:
        return False
    titled = any("not-found" in known.headed_by(one, _MAX_TITLE) for one in (title, *blocks[:1]))
    # "File not found" may be a line of a log, and "404 Not Found" one in a list of statuses.
    numbered = any("404" in one and known.headed_by(one) for one in hinting)
    addressed = any(addresses_the_reader(words_of(sentence)) for sentence in said)
    if not (titled or addressed or (numbered and not _OTHER_STATUS.search(raw_text))):
        return False
    prose = " ".join(block for block in blocks if block.endswith((".", "。")) or ". " in block)
    allowance = _MAX_ALLOWANCE if titled else _MAX_ALLOWANCE / 2
    if not known.vocabulary.coverage(prose).within(allowance, _UNFAMILIAR_SHARE):
        return False
    # A site's menus may hold any words, such as "How to pay".
    return not known.marks.found_in(words_of(f"{title} {prose}")) & {"explaining", "reporting"}


def _hints_at_not_found(text: str) -> bool:
    """Spare most texts the cost of being split into sentences."""
    return any(map(text.__contains__, _NOT_FOUND_HINTS))


def _sentences_of(blocks: Iterable[str]) -> list[str]:
    return [sentence for block in blocks for sentence in _SENTENCE_END.split(block)]


def _is_advice(sentence: str) -> bool:
    """Help texts and support tickets use a wall's own vocabulary, but to talk about it."""
    known, words = phrases(), words_of(sentence)
    if supposes(sentence) or narrates(sentence, words):
        return True
    stated = known.statements.found_in(words)
    if stated - {"log-in"}:
        return False
    if stated or "log-in" in known.subjects_in(words):
        return not could_be_on_a_form(sentence, words)
    return explains(words)


def _statements(sentences: list[str]) -> tuple[set[str], float]:
    """Return the problems whose statement fills a sentence, and its unfamiliar words."""
    known = phrases()
    found: set[str] = set()
    unfamiliar = 0.0
    for sentence in sentences:
        names = known.statements.found_in(words_of(sentence))
        if not names:
            continue
        coverage = known.vocabulary.coverage(sentence)
        # A short sentence has no place for a second subject, whatever words it uses.
        share = 0.35 if coverage.words <= _MAX_SHORT_SENTENCE_WORDS else _UNFAMILIAR_SHARE
        if coverage.within(0.7, share):
            found |= names
            unfamiliar += coverage.unfamiliar
    return found, unfamiliar
