"""Read the number in a value, however its country groups digits.

`1.149` and `1,149` can each be a thousand or a fraction, so the rest of their column decides.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal
from unicodedata import category

DecimalMark = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

_AMOUNT = re.compile(
    r"(?P<sign>(?<!\w)[-−]\s?[$€£¥₹]?\s?)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<!\w)\.\d+)"
    r"(?P<exponent>[eE][-+]?\d{1,3}\b)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3}){2,})")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


class DecimalVotes:
    """What a column's values show of its decimal mark."""

    def __init__(self) -> None:
        self._votes: Counter[str] = Counter()

    def add(self, text: str) -> None:
        match = _AMOUNT.search(text)
        if match is None or _value(match, ".") is None:
            return
        digits, marks = match["digits"], re.findall("[.,]", match["digits"])
        if _AMBIGUOUS.fullmatch(digits):
            self._votes[f"{marks[0]} in money"] += any(category(sign) == "Sc" for sign in text)
        elif not marks:
            self._votes["whole"] += len(digits) > 1
        elif _GROUPED.fullmatch(digits):
            self._votes["," if marks[0] == "." else "."] += 1
        else:
            self._votes[marks[-1]] += 1

    def mark(self, earlier: Sequence[str] = ()) -> DecimalMark:
        """Values of earlier runs are asked if none of these shows its mark."""
        votes = self._votes
        if votes[","] or votes["."]:
            return "," if votes[","] > votes["."] else "."
        if earlier and decimal_mark(earlier) == ",":
            return ","
        # Beside 899 €, 1.149 € is no price of fuel.
        return "," if votes["whole"] and votes[". in money"] > votes[", in money"] else "."


def decimal_mark(column: Iterable[str], earlier: Sequence[str] = ()) -> DecimalMark:
    votes = DecimalVotes()
    for text in column:
        votes.add(text)
    return votes.mark(earlier)


def is_ambiguous(text: str) -> bool:
    """Tell quickly whether the decimal mark could matter to a text."""
    return bool(_AMBIGUOUS.search(text))


def first_amount(text: str, mark: DecimalMark = ".") -> float | None:
    """Return the first number in a text. `mark` counts only where the text leaves it open."""
    match = _AMOUNT.search(text)
    return _value(match, mark) if match else None


def whole_amount(text: str, mark: DecimalMark = ".") -> float | None:
    """Return the number that a text is, if it holds nothing else."""
    match = _AMOUNT.fullmatch(text.removeprefix("+"))
    return _value(match, mark) if match else None


def _value(match: re.Match[str], mark: DecimalMark) -> float | None:
    digits = re.sub("[ '’]", "", match["digits"])
    *groups, fraction = re.split("[.,]", digits)
    ambiguous = _AMBIGUOUS.fullmatch(digits)
    if not groups or (ambiguous[1] != mark if ambiguous else _GROUPED.fullmatch(digits)):
        groups, fraction = [*groups, fraction], "0"
    elif len(groups) > 1 and len(groups[-1]) != 3:
        return None  # A version or a date.
    number = float(f"{''.join(groups)}.{fraction}{match['exponent'] or ''}")
    return -number if match["sign"] else number
