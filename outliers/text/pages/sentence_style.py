"""Tell a sentence about a wall, as a help desk writes it, from one that the wall itself says."""

import re

_SUPPOSING = re.compile(
    r"(if|when|whenever|once|unless)\b(?! you (can )?(see|read) this page)", re.IGNORECASE
)
_EXPLAINING = frozenset({"if", "when", "whenever", "unless", "after", "how", "why"})
_CLAUSE_WORDS = _EXPLAINING | {"i", "is", "are", "can", "cannot", "not", "should", "then", "will"}
_ADDRESSING = frozenset({"you", "your", "we", "our", "us", "this", "please", "sorry", "i"})
_ENGLISH = frozenset({"the", "of", "and", "with", "without", "that", "their", "them", "it", "from"})
_ITSELF = frozenset({"page", "site", "website", "server", "service", "link", "url", "requested"})
_MIN_NARRATIVE_WORDS = 9
_FULL_STOPS = (".", "。")
_REQUEST = re.compile(
    r"(please,? |bitte |veuillez |por favor,? |пожалуйста,? )?"
    r"((log|sign) ?in|(enter|provide|use) your (e-?mail|user|login|password|credentials)"
    r"|geben sie|melden sie|saisi|entre[rz]|vous connecter|connectez|introdu|ingres|inici|digit"
    r"|inserisci|введите|войдите|请输入)(?!.*(,|\bthen\b))",
    re.IGNORECASE,
)


def supposes(sentence: str) -> bool:
    """Whether it opens with a condition: "If the page is not found, ..." states nothing."""
    return bool(_SUPPOSING.match(sentence))


def explains(words: list[str]) -> bool:
    return not _EXPLAINING.isdisjoint(words)


def addresses_the_reader(words: list[str]) -> bool:
    return not _ADDRESSING.isdisjoint(words)


def narrates(sentence: str, words: list[str]) -> bool:
    """A wall speaks to its visitor, or of "the page". Prose speaks of others."""
    if len(words) < _MIN_NARRATIVE_WORDS or not sentence.endswith(_FULL_STOPS):
        return False
    if words[0] == "the" and not _ITSELF.isdisjoint(words[1:3]):
        return False
    return not addresses_the_reader(words) and not _ENGLISH.isdisjoint(words)


def could_be_on_a_form(sentence: str, words: list[str]) -> bool:
    """A log-in form holds labels, and at most a plain request to fill them in."""
    is_label = not sentence.endswith(_FULL_STOPS) and _CLAUSE_WORDS.isdisjoint(words)
    return is_label or bool(_REQUEST.match(sentence))
