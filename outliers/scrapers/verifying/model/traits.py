"""What a value looks like, with what honestly drifts (digits, months, weekdays) left out."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import groupby, pairwise

import regex

from outliers.scrapers.verifying.flattening import unclipped

NUMBER, CODE, CAPITALS, CAPITALIZED, LOWER, CASELESS = "9", "X", "A", "C", "a", "o"
LETTERS, DIGITS = "letters", "digits"
KIND_NAMES = {
    NUMBER: "a number",
    CODE: "a code of letters and digits",
    CAPITALS: "a word in capitals",
    CAPITALIZED: "a capitalised word",
    LOWER: "a lower-case word",
    CASELESS: "a word in a script without capitals",
}
_WORD_KINDS = (CAPITALS, CAPITALIZED, LOWER, CASELESS)

_TOKEN = regex.compile(
    r"\d+(?:[.,]\d+)*(?![\p{Latin}\d])"
    r"|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]{1,2}"
    r"|[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+"
    r"(?:['’]\p{L}+|(?<=\p{L})-\p{Lu}\p{Ll}+)?"  # O'Neil and Mercedes-Benz are one word each.
    r"|\S",
    regex.V1,
)
_CALENDAR = re.compile(
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b\.?",
    re.IGNORECASE,
)
_FOREIGN_MONTH = regex.compile(
    r"(?<=\b\d\d?\.? (?:de )?)\p{L}{3,12}\.?(?= (?:de )?(?:19|20)\d\d\b)"
)
_DATE_OR_TIME = re.compile(r"Month|\d[-/.]\d\d?[-/.]\d\d?(?:\d\d)?\b|\d:\d\d|\d[年月]|\bago\b")
_DAY_OR_YEAR = re.compile(r"\b(?:\d\d?(?:st|nd|rd|th)?|(?:19|20)\d\d)\b")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_TIME_SEAM = re.compile(r"(?<=\d\d-\d\d)T(?=\d\d:)")
_PLAIN_NUMBER = re.compile(r"-?\d+\.\d+")
_SCIENTIFIC = re.compile(r"-?\d(?:\.\d+)?[eE][-+]\d\d?")
_AMOUNT = re.compile(r"(\d{1,3}(?:,\d{3})+(?!\d)|\d{1,3}(?:\.\d{3})+(?![\d]|$)|\d+)(?:[.,](\d+))?")
_NUMBERS = re.compile(r"\d+(?:[.,]\d+)*")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Traits:
    first: str
    """The kind of the first token. A punctuation mark is a kind of its own."""
    last: str
    shape: str
    """The kinds of all tokens, with runs cut to one: "$9", "C,C"."""
    outline: str
    """The shape, with every run of words alike."""
    contents: frozenset[str]
    """LETTERS, DIGITS, or both."""
    marks: frozenset[str]
    pairs: frozenset[str]
    words: frozenset[str]
    ending: str
    """The last token, if it is a word and not the only one."""
    length: int
    """In characters, a number counting as one."""
    tokens: int
    digits: int
    decimals: str
    """How many the first number has: "0" to "3", or empty without one."""
    amount: int | None
    """The whole part of the first number, unless that is part of a date."""

    @property
    def is_date_or_time(self) -> bool:
        return DIGITS in self.contents and self.amount is None


def comparable(text: str) -> str:
    """Spell numbers and times one way: a spreadsheet or JSON turns 12.50 into 12.5."""
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text):f}"
    if _PLAIN_NUMBER.fullmatch(text):
        return text.rstrip("0").rstrip(".")
    return _TIME_SEAM.sub(" ", unicodedata.normalize("NFC", text))


@lru_cache(maxsize=20_000)
def traits_of(value: str) -> Traits:
    """Describe a value that is not empty."""
    text, whole_length = unclipped(value)
    scale = whole_length / len(text)
    text = comparable(text)
    has_digits = bool(_DIGIT.search(text))
    if has_digits and _DAY_OR_YEAR.search(text):
        text = _ORDINAL.sub("", _CALENDAR.sub("Month", _FOREIGN_MONTH.sub("Month", text)))
    amount = _AMOUNT.search(text) if has_digits and not _DATE_OR_TIME.search(text) else None
    tokens = _TOKEN.findall(text) or [text]
    kinds = "".join(map(_kind, tokens))
    words = frozenset([t.lower() for t, k in zip(tokens, kinds, strict=True) if k in _WORD_KINDS])
    shape, outline, contents, marks, pairs = _build_of(kinds, has_digits)
    return Traits(
        first=kinds[0],
        last=kinds[-1],
        shape=shape,
        outline=outline,
        contents=contents,
        marks=marks,
        pairs=pairs,
        words=words,
        ending=tokens[-1].lower() if len(tokens) > 1 and kinds[-1] in _WORD_KINDS else "",
        length=round(len(_NUMBERS.sub("9", text)) * scale),
        tokens=round(len(tokens) * scale),
        digits=len(_DIGIT.findall(text)),
        decimals=str(min(len(amount[2] or ""), 3)) if amount else "",
        amount=int(re.sub("[,.]", "", amount[1])[:30]) if amount else None,
    )


@lru_cache(maxsize=5_000)
def _build_of(
    kinds: str, has_digits: bool
) -> tuple[str, str, frozenset[str], frozenset[str], frozenset[str]]:
    """Return the traits that follow from the kinds of the tokens, which many values share."""
    has_letters = any(kind in kinds for kind in (*_WORD_KINDS, CODE))
    return (
        "".join(kind for kind, _ in groupby(kinds)),
        "".join(k for k, _ in groupby(LOWER if k in _WORD_KINDS else k for k in kinds)),
        frozenset([LETTERS] * has_letters + [DIGITS] * has_digits),
        frozenset(kind for kind in kinds if not kind.isalnum()),
        frozenset(a + b for a, b in pairwise(kinds)),
    )


@lru_cache(maxsize=20_000)
def _kind(token: str) -> str:
    if not token[0].isalnum():
        return token[0]
    if not token.isalpha() and (_DIGIT.search(token) or token.isnumeric()):
        return CODE if any(map(str.isalpha, token)) else NUMBER
    if token.isupper():
        return CAPITALS
    if token[0].isupper():
        return CAPITALIZED
    return LOWER if token[0].islower() else CASELESS
