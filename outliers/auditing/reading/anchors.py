"""The form of a link's words. An owner names the target, and a spammer types a search query."""

import re
from typing import NamedTuple

NOT_LATIN = re.compile(r"[^\W\d\x00-\u036f\u1e00-\u1eff]")
_ACCENTED = re.compile(r"[\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff]")
_MAX_PHRASE_WORDS = 6
_MIN_SCRIPT_LETTERS = 4
_MATCHED_LETTERS = 5


class AnchorForm(NamedTuple):
    """Each is from 0 to 1."""

    is_phrase: float = 0
    is_lower_case: float = 0
    is_no_name: float = 0
    """Its first or last word has no capital."""
    names_host: float = 0
    has_script: float = 0
    """It has letters that are not Latin."""
    has_accents: float = 0


def form_of(anchor: str, host: str) -> AnchorForm:
    words, is_plain = anchor.split(), anchor.isascii()
    has_script = not is_plain and len(NOT_LATIN.findall(anchor)) >= _MIN_SCRIPT_LETTERS
    starts = [word[:_MATCHED_LETTERS] for word in anchor.lower().split() if len(word) > 2]
    are_several = len(words) > 1
    return AnchorForm(
        has_script or (are_several and len(words) <= _MAX_PHRASE_WORDS),
        are_several and anchor.islower() and "." not in anchor,
        are_several and (anchor[0].islower() or words[-1].islower()),
        sum(map(host.rpartition(".")[0].__contains__, starts)) / (len(starts) or 1),
        has_script,
        not is_plain and _ACCENTED.search(anchor) is not None,
    )
