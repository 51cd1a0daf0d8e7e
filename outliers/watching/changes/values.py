"""Find the values in a line (prices, dates, ages, counts, codes) and say which look like noise.

The words around a value decide. A value in a long sentence is prose, and prose is content.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from outliers.watching.changes import patterns

Kind = Literal["price", "age", "date", "count", "number", "code"]

RELATIVE_DATE = "a relative date"
CLOCK = "the time of the visit"
COUNTER = "a counter"
TOKEN = "a token"

_VALUE = re.compile(
    r"(?!\s|(?<=[a-z])[a-z])"  # Most places are inside a word, and nothing need be tried there.
    rf"(?:(?P<price>{patterns.PRICE})|(?P<age>{patterns.AGE})|(?P<date>{patterns.DATE})"
    rf"|(?P<count>{patterns.COUNT})"
    rf"|(?P<number>(?<![a-z\d]){patterns.NUMBER}(?![a-z\d]|-[a-z\d]{{4}}))"
    rf"|(?P<code>{patterns.CODE}))",
    re.IGNORECASE,
)
_MAY_HOLD_VALUE = re.compile(rf"\d|{patterns.WORDY_VALUE}", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[。！？|·•]")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_WINDOW = 160
_MAX_CAPTION_WORDS = 14
"""Words. A sentence with more is prose."""


class Value(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind
    noise: str
    """Why a change in it would mean nothing, or empty if it might mean something."""
    learnable: bool
    """Whether changing at every visit would show it to be noise."""


class _Context(NamedTuple):
    """A value's sentence on either side of it, and its label, all in lower case."""

    before: str
    after: str
    label: str

    @property
    def words(self) -> int:
        return len(_WORD.findall(f"{self.before} {self.after}"))


@lru_cache(maxsize=50_000)
def values_in(text: str, label: str = "") -> tuple[Value, ...]:
    if not _MAY_HOLD_VALUE.search(text):
        return ()
    values = []
    for found in _VALUE.finditer(text):
        start, end = found.span()
        before = _SENTENCE_END.split(text[max(0, start - _WINDOW) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _WINDOW])[0]
        context = _Context(_plain(before), _plain(after), _plain(label))
        values.append(Value(start, end, found[0], *_classify(found, context)))
    return tuple(values)


def _plain(text: str) -> str:
    """Spell `requestId` and `request_id` as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()


def _classify(found: re.Match[str], context: _Context) -> tuple[Kind, str, bool]:
    text, is_caption = found[0], context.words <= _MAX_CAPTION_WORDS
    if found["price"]:
        return "price", "", False
    if found["age"]:
        is_age = _is_age_of_post(text, context)
        is_noise = is_age and (
            is_caption or not context.after.strip() or patterns.BYLINE.search(context.before)
        )
        return "age", RELATIVE_DATE if is_noise else "", is_caption and is_age
    if found["date"]:
        return "date", CLOCK if is_caption and _is_clock(text, context) else "", is_caption
    if found["count"]:
        is_quota = patterns.LIMIT_BEFORE.search(context.before) or patterns.QUOTA.match(
            context.after
        )
        is_noise = is_caption and not is_quota and not patterns.TERM.search(context.before)
        return "count", COUNTER if is_noise else "", is_noise
    kind: Kind = "number" if found["number"] else "code"
    near = f"{context.before[-30:]} {'' if context.words else context.label}".rstrip()
    if is_caption and (noise := _labelled_noise(text, kind, near, context)):
        return kind, noise, True
    if kind == "number" and patterns.MONEY.search(f"{near} {context.after[:16]} {context.label}"):
        return "price", "", False
    is_fact = patterns.FACT_BEFORE.search(near) or patterns.UNIT.match(context.after)
    is_fact = is_fact or patterns.STOCK.search(f"{near} {context.after[:16]} {context.label}")
    return (
        kind,
        "",
        is_caption and not is_fact and not patterns.DECIMAL_OR_VERSION.fullmatch(text),
    )


def _is_age_of_post(text: str, context: _Context) -> bool:
    """Tell a post's age from a term ("over 30 days ago") or a statement ("12 years ago we met")."""
    if patterns.TERM.search(context.before):
        return False
    if patterns.LIMIT_BEFORE.search(context.before) and context.words > 3:
        return False
    is_statement = patterns.YEARS.search(text) and context.words >= 3
    return not is_statement or bool(patterns.BYLINE.search(context.before + context.after[:5]))


def _is_clock(text: str, context: _Context) -> bool:
    near = f"{context.before} {'' if context.words else context.label}"
    if patterns.DEADLINE.search(near):
        return False
    if patterns.NOW.search(near) or (
        patterns.UPDATED.search(near) and patterns.TIME_OF_DAY.search(text)
    ):
        return True
    return not context.words and patterns.WITH_SECONDS.search(text) is not None


def _labelled_noise(text: str, kind: Kind, near: str, context: _Context) -> str:
    if patterns.TOKEN_BEFORE.search(near) and len(text) >= (4 if kind == "code" else 5):
        return TOKEN
    if patterns.COPYRIGHT.search(near) and re.fullmatch(r"20\d\d", text):
        return CLOCK
    if patterns.TIMING.search(near) and re.fullmatch(r"[\d.,]+(?:m?s)?", text):
        return CLOCK
    if kind == "code" and not re.fullmatch(r"[\d.,]+[km]", text, re.IGNORECASE):
        return ""
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", text) and patterns.STAMP_BEFORE.search(near):
        return CLOCK
    is_named = not context.words and patterns.COUNT_NAME.search(context.label)
    is_counted = patterns.COUNT_BEFORE.search(near) and not patterns.UNIT.match(context.after)
    return COUNTER if (is_named or is_counted) and not patterns.QUOTA.match(context.after) else ""


def looks_random(text: str) -> bool:
    """Tell a hash or a session key from a model number such as RTX4090."""
    if re.fullmatch(r"[0-9a-f-]{8,}", text, re.IGNORECASE):
        return re.search("[a-f]", text, re.IGNORECASE) is not None
    return len(text) >= 12 and len(re.findall(r"\d+|[a-z]+|[A-Z]+", text)) >= 6
