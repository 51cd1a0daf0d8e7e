"""Compare values: by what they say, and by how they look."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

MAX_COMPARED = 400
"""Characters of a value that are compared. The rest counts by its length alone."""
_MAX_PAIRS = 2_000_000
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_DIGIT = re.compile(r"\d")
_WORDS = re.compile(r"a(?: a)+")
_TOKEN = re.compile(r"[^\W\d_]+|[^\w\s]")


def key_of(text: str) -> str:
    """Return the letters and digits, so that `1/4 Cup` and `¼ cup` are the same."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_SIGNS).lower().decode() or text
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_ALPHANUMERIC.sub("", folded) or folded


def spelling_of(text: str) -> str:
    """Return a stricter key, in which punctuation counts."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_figure(text: str) -> bool:
    """Tell a price, count or date, which may change at any time or recur by chance, from prose."""
    return len(text) <= 24 and bool(_DIGIT.search(text))


def similarity(wanted: Sequence[str], keys: Sequence[str]) -> np.ndarray:
    """Compare keys, one row for each wanted: 1 if equal, and 0 unless one is the other edited."""
    alike = process.cdist(wanted, keys, scorer=fuzz.ratio, score_cutoff=55, dtype=np.float32) / 100
    for row, key in zip(alike, wanted, strict=True):
        if len(key) < 5 or (is_figure(key) and len(_LETTERS.sub("", key)) * 3 > len(key)):
            # One digit more or less makes another figure, not the same one edited.
            digits = _LETTERS.sub("", key)
            for column in ((row > 0) & (row < 1)).nonzero()[0]:
                row[column] *= key in keys[column] and _LETTERS.sub("", keys[column]) == digits
    return alike


def affordable(wanted: Sequence[str], keys: Sequence[str]) -> bool:
    return len(wanted) * len(keys) <= _MAX_PAIRS


def number_in(text: str) -> float | None:
    """Return the only number in a short text, however its thousands and decimals are marked."""
    numbers = _NUMBER.findall(text) if len(text) <= 24 else []
    if len(numbers) != 1:
        return None
    *whole, last = re.split("[.,]", numbers[0])
    return float("".join(whole) + ("." if whole and len(last) != 3 else "") + last)


def shape_of(text: str) -> str:
    """Return `$9.9` for `$12.99`, and `9 w` for `2 large eggs`."""
    shape = _NUMBER.sub(_number_shape, _LETTERS.sub("a", text[:60]))
    return _WORDS.sub("w", shape)[:12]


def _number_shape(number: re.Match[str]) -> str:
    return "9" if number[0].isdigit() else "9.9"


def tokens_of(text: str) -> set[str]:
    return set(_TOKEN.findall(text[:200].casefold()))


def measures_of(text: str) -> tuple[float, float, float, float]:
    """Return the shares of digits and of capitalised words, and how a value starts and ends."""
    head = text[:100]
    words = head.split() or [""]
    return (
        (len(_DIGIT.findall(head)) / max(len(head), 1)) ** 0.5,
        sum(word[:1].isupper() for word in words) / len(words),
        float(head[:1].isnumeric()),
        float(text[-1:] in ".!。" or len(text) >= MAX_COMPARED),
    )
