"""Judge a line against its earlier self, when only the values in it differ."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from rapidfuzz.distance import Levenshtein

from outliers.watching.changes import patterns
from outliers.watching.changes.differences import Differences, Edit, Held
from outliers.watching.changes.json_blocks import JSON_TAGS
from outliers.watching.changes.lines import Line
from outliers.watching.changes.links import new_destinations
from outliers.watching.changes.memory import STRONG_EVIDENCE, WEAK_EVIDENCE, Memory
from outliers.watching.changes.values import CLOCK, RELATIVE_DATE, TOKEN, Value, looks_random

LEARNED = "it changes at every visit"
_MAX_TOKEN_VISITS = 4
"""Visits after which a code that never changed is no token, but perhaps a key or an account."""
_QUANTITY = re.compile(r"\d{1,5}|\d{1,3}(?:[,.' ]\d{3})+")
_MAX_SLIP = 20
_MIN_LARGE_NUMBER = 1000
"""A number below this may rise a few times in a row and still be a price."""


@dataclass
class LineComparer:
    old_time: datetime
    new_time: datetime
    memory: Memory
    differences: Differences
    selected: bool = False

    def compare(self, old: Line, new: Line, item: str | None) -> None:
        """Record an edit, or why it is none. The two lines have the same shape or key."""
        if old.block.text != new.block.text:
            if reason := self.noise_reason(old, new):
                self.differences.held.append(Held(reason, old.block.text, new.block.text))
            else:
                self.differences.edits.append(Edit(old.block.text, new.block.text, item))
                self.differences.dropped.append(old.block)
        elif old.block.links != new.block.links:
            self._compare_links(old, new)

    def noise_reason(self, old: Line, new: Line) -> str:
        """Return why the difference is noise, or an empty string if any part of it is not."""
        if old.text == new.text:
            return "only the typography differs"
        if old.shape != new.shape or len(old.values) != len(new.values):
            return ""
        is_data = self.selected or new.block.tag in JSON_TAGS
        if is_data and any(
            self._is_old_stamp(new, one) for one in new.values if one not in old.values
        ):
            return ""
        reasons = [
            self._value_noise_reason(before, after, new.slot(index))
            for index, (before, after) in enumerate(zip(old.values, new.values, strict=True))
            if before.text != after.text
        ]
        return ", ".join(dict.fromkeys(reasons)) if all(reasons) else ""

    def _is_old_stamp(self, line: Line, value: Value) -> bool:
        """`updated_at` on a day other than the visit's dates an edit, and is no clock."""
        if value.kind != "date" or value.noise != CLOCK or not re.search(r"\d{4}", value.text):
            return False
        return not (_day_named(value.text, self.new_time) or patterns.NOW.search(line.text))

    def _value_noise_reason(self, old: Value, new: Value, slot: str) -> str:
        if old.noise and new.noise:
            return new.noise
        if old.noise == RELATIVE_DATE and new.kind == "date":
            return RELATIVE_DATE
        if not (old.learnable and new.learnable):
            return ""
        if old.kind == new.kind == "date":
            return self._date_noise_reason(old.text, new.text, slot)
        if not (weight := self._noise_weight(old.text, new.text, slot)):
            return ""
        self.differences.noise_evidence[slot] = weight
        if _are_tokens(old.text, new.text) and (
            self.memory.visits < _MAX_TOKEN_VISITS or slot in self.memory.slots
        ):
            return TOKEN
        return LEARNED if self.memory.is_noise(slot) else ""

    def _noise_weight(self, old: str, new: str, slot: str) -> int:
        """Say how much a change looks like noise. A bare number may be a price or a stock level.

        A counter never falls, and a random number soon plunges, so one that slips is neither.
        """
        if not (_QUANTITY.fullmatch(old) and _QUANTITY.fullmatch(new)):
            return STRONG_EVIDENCE
        before, after = (int(re.sub(r"\D", "", text)) for text in (old, new))
        fall = self.memory.falls.get(slot)
        if after < before and fall != "plunge":
            plunged = before - after > max(before / 4, _MAX_SLIP)
            fall = self.differences.falls[slot] = "plunge" if plunged else "slip"
        if fall == "slip":
            return 0
        return WEAK_EVIDENCE if fall is None and after < _MIN_LARGE_NUMBER else STRONG_EVIDENCE

    def _date_noise_reason(self, old: str, new: str, slot: str) -> str:
        old_day, new_day = _day_named(old, self.old_time), _day_named(new, self.new_time)
        if old_day and new_day:
            days = (self.new_time - self.old_time) / timedelta(days=1)
            in_step = new_day > old_day and abs(new_day - old_day - days) < 0.9
            if in_step or patterns.WITH_SECONDS.search(new):
                self.differences.noise_evidence[slot] = STRONG_EVIDENCE
                return CLOCK
        # A date that is not today's says something, however often it changes.
        if new_day or re.fullmatch(r"[\d:]+\D*", new) or patterns.WITH_SECONDS.search(new):
            self.differences.noise_evidence[slot] = STRONG_EVIDENCE
            return LEARNED if self.memory.is_noise(slot) else ""
        return ""

    def _compare_links(self, old: Line, new: Line) -> None:
        text = new.block.text
        before, after = (
            f"{text} <{' '.join(sorted(set(one.block.links) - set(other.block.links)))}>"
            for one, other in ((old, new), (new, old))
        )
        reason = "a link moved within its site, or was dropped"
        if new_destinations(old.block.links, new.block.links):
            slot = new.slot(-1)
            self.differences.noise_evidence[slot] = STRONG_EVIDENCE
            if not self.memory.is_noise(slot):
                self.differences.edits.append(Edit(before.removesuffix(" <>"), after))
                return
            reason = LEARNED
        self.differences.held.append(Held(reason, before, after))


def _are_tokens(old: str, new: str) -> bool:
    """A token is drawn anew. A code with one character changed was edited."""
    both = looks_random(old) + looks_random(new) + (len(old) == len(new))
    return both >= 2 and Levenshtein.normalized_similarity(old, new) < 0.6


def _day_named(text: str, visit: datetime) -> int:
    """Return the ordinal of the date, if it is the day of the visit in some time zone, or 0."""
    calendar = re.sub(r"\d\d?:\d\d.*", "", text.lower())
    numbers = sorted(int(digits) for digits in re.findall(r"\d+", calendar))
    words = set(re.findall(r"[^\W\d]+", calendar))
    for hours in (0, -12, 14):
        day = (visit + timedelta(hours=hours)).date()
        month = [] if words & set(patterns.MONTHS[day.month - 1].split()) else [day.month]
        years: tuple[list[int], ...] = ([day.year], [day.year % 100], [])
        if any(numbers == sorted([day.day, *month, *year]) for year in years):
            return day.toordinal()
    return 0
