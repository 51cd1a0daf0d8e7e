"""Put a printed line of Arabic or Hebrew into the order in which it is read."""

import re
from typing import NamedTuple

_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_OTHER_LETTER = rf"[^\W\d_{_RIGHT_TO_LEFT}]"
_NUMBER = r"\d+(?:[-.,:/\u066b\u066c]\d+)*"
# A phrase in another script, or a number, as it stands once the line is turned round.
_REVERSED_INSERT = re.compile(
    rf"(?:{_NUMBER} ?)?{_OTHER_LETTER}(?:[^{_RIGHT_TO_LEFT}]*{_OTHER_LETTER})?|{_NUMBER}"
)
_RIGHT_TO_LEFT_INSERT = re.compile(rf"[{_RIGHT_TO_LEFT}](?:[\W\d]*+[{_RIGHT_TO_LEFT}])*")
_MIRRORED = str.maketrans("()[]", ")(][")


class Glyph(NamedTuple):
    character: str
    x: float
    """Of its middle, growing to the right."""


def in_reading_order(words: list[list[Glyph]]) -> str:
    """Go by where the glyphs stand: PDF writers store them in either order, even in one line."""
    # Sorted from the right, so that the letters of one ligature keep the order that they came in.
    ordered = [sorted(word, key=lambda glyph: -glyph.x)[::-1] for word in words]
    ordered.sort(key=lambda word: word[0].x)
    line = " ".join("".join(glyph.character for glyph in word) for word in ordered)
    if len(RIGHT_TO_LEFT_LETTER.findall(line)) < len(re.findall(_OTHER_LETTER, line)):
        return _RIGHT_TO_LEFT_INSERT.sub(lambda insert: _turned(insert[0]), line)
    line = _turned(line)
    # Some writers store a bracket by its look, and others by its meaning.
    is_mirrored = re.search(r"(?:^|\s)[)\]]\w|\w[(\[](?:$|[\s.,،])", line)
    return line.translate(_MIRRORED) if is_mirrored else line


def _turned(text: str) -> str:
    return _REVERSED_INSERT.sub(lambda insert: insert[0][::-1], text[::-1])
