"""The records that break a field's rule, counted in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from outliers.scrapers.amounts import DECIMAL_MARKS, DecimalVotes
from outliers.scrapers.verifying.flattening import clipped
from outliers.scrapers.verifying.rules import FieldRule

MAX_LISTED_ROWS = 100


@dataclass
class Violations:
    count: int = 0
    first: list[tuple[int, str, str]] = field(default_factory=list)
    """Each with its row, its text and what it should be."""


class RuleTally:
    """The decimal mark is known only at the column's end, so both readings are counted."""

    def __init__(self, rule: FieldRule) -> None:
        marks = DECIMAL_MARKS if rule.reads_amounts and not rule.list else DECIMAL_MARKS[:1]
        self._readings = {mark: (replace(rule, mark=mark), Violations()) for mark in marks}
        self._votes = DecimalVotes()

    def add(self, row: int, text: str) -> None:
        if len(self._readings) > 1:
            self._votes.add(text)
        for rule, found in self._readings.values():
            if violation := rule.violation(text):
                found.count += 1
                if len(found.first) < MAX_LISTED_ROWS:
                    found.first.append((row, clipped(text), violation))

    def violations(self, good: Sequence[str]) -> Violations:
        """`good` are the field's values in earlier runs, which count where this one is silent."""
        if len(self._readings) == 1:
            return self._readings["."][1]
        return self._readings[self._votes.mark(good)][1]
