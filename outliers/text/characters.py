"""What a text is made of besides words: digits, tags, the signs of code, and separators.

Only a few hundred characters of each text are read, so that a long one costs no more.
"""

import re
from collections.abc import Sequence

import numpy as np

from outliers.text.blocks import BREAK

SHARES = np.dtype(
    [(name, np.float32) for name in ("numbers", "markup", "signs", "code", "separators")]
)
"""Each is a share of the characters that are not spaces.

`code` is `signs` where there are braces or semicolons among them, which a drawing lacks. Among
the `separators`, which mark a list, the end of a line counts as two commas.
"""

_WINDOWS = 3
_WINDOW = 256
_WIDTH = _WINDOWS * _WINDOW
_MIN_DIGITS = 16
_MIN_SIGNS = 6
_MIN_TAGS = 3

_SPACE, _OTHER, _LETTER, _DIGIT, _COMMA, _LINE_END, _SIGN, _BRACE = range(8)
_MEMBERS = {
    _SPACE: "\0 \t\xa0",
    _DIGIT: "0123456789",
    _COMMA: ",",
    _LINE_END: f"\n{BREAK}",
    _SIGN: "<[=\\",
    _BRACE: "{};",
}
# Encoding makes a question mark of each letter that Latin-1 lacks.
_CLASSES = bytes(
    next(
        (kind for kind, members in _MEMBERS.items() if character in members),
        _LETTER if character.isalpha() or character == "?" else _OTHER,
    )
    for character in map(chr, range(256))
)
# A bare <name> is as often a placeholder in a manual, unless HTML has that element.
_TAG = re.compile(
    r"""</[a-z][\w:-]*+\s*+>
    | <[a-z][\w:-]*+\s++[\w:-]++=[^<>]*+(?:>|$)
    | <(?:[a-z][\w:-]*+\s*+/|[abipu]|br|div|h\d|li|[ou]l|span|strong|t[dhr]|table|html|body|head)>
    | <![-d\[][^<>]*+>
    | &(?:lt|gt);/?(?:a|p|br|div|li|span|td)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_FILE_START = re.compile(r'(?i)[\s\[]*+(?:\{\s*+"[^"]{1,60}"\s*:|<(?:!doctype|html|\?xml)\b)')


def character_shares(texts: Sequence[str]) -> np.ndarray:
    samples = list(map(_sample, texts))
    encoded = np.array([text.encode("latin-1", "replace") for text in samples], f"S{_WIDTH}")
    classes = np.frombuffer(encoded.tobytes().translate(_CLASSES), np.uint8).reshape(-1, _WIDTH)

    def count(marked: np.ndarray) -> np.ndarray:
        return np.bitwise_count(np.packbits(marked, axis=1).view(np.uint64)).sum(axis=1)

    visible = np.maximum(count(classes != _SPACE), 1)
    digits, is_sign = count(classes == _DIGIT), classes >= _SIGN
    # A run of signs counts once, since people draw lines and arrows with them.
    is_sign[:, 1:] &= classes[:, :-1] < _SIGN
    signs = count(is_sign)
    shares = np.zeros(len(texts), SHARES)
    letters = count(classes == _LETTER)
    shares["numbers"] = digits / np.maximum(digits + letters, 1) * (digits >= _MIN_DIGITS)
    shares["signs"] = signs / visible * (signs >= _MIN_SIGNS)
    shares["code"] = shares["signs"] * (count(classes == _BRACE) >= _MIN_SIGNS)
    shares["separators"] = (count(classes == _COMMA) + 2 * count(classes == _LINE_END)) / visible
    for row in np.flatnonzero((signs >= _MIN_TAGS) | is_sign[:, :2].any(axis=1)).tolist():
        shares["markup"][row] = _markup_share(samples[row])
    return shares


def _sample(text: str) -> str:
    if len(text) <= _WIDTH:
        return text
    middle = (len(text) - _WINDOW) // 2
    return text[:_WINDOW] + text[middle : middle + _WINDOW] + text[-_WINDOW:]


def _markup_share(sample: str) -> float:
    if _FILE_START.match(sample):
        return 1.0
    tags = _TAG.findall(sample) if "<" in sample or "&lt;" in sample else []
    return sum(map(len, tags)) / len(sample) if len(tags) >= _MIN_TAGS else 0.0
