"""One field's good and new values, as the checks see them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.verdicts import Status
from outliers.scrapers.verifying.wording import percent, portion, quoted

ODD, PLAINLY_ODD = 0.5, 0.95


@dataclass(frozen=True)
class Alarm:
    status: Status
    reason: str
    blame: Callable[[str], str | None] = lambda value: None
    """Says what is wrong with one value, if it is part of this fault."""


@dataclass(frozen=True)
class FieldComparison:
    good: FieldStatistics
    values: Sequence[str]
    """The new values, or an even sample of them."""
    is_whole_run: bool = False
    """Whether the new run is about as large as a good one, and so not just a part of the site."""

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.values)

    @cached_property
    def odd_probability(self) -> dict[str, float]:
        return {value: self.good.odd_probability(value) for value in self.counts}

    def share(self, test: Callable[[str], object]) -> float:
        return sum(n for value, n in self.counts.items() if test(value)) / len(self.values)

    def good_share(self, test: Callable[[str], object]) -> float:
        counts = self.good.counts
        return sum(n for value, n in counts.items() if test(value)) / counts.total()

    def example(self, test: Callable[[str], object]) -> str:
        return next(value for value, _ in self.counts.most_common() if test(value))


def severity(share: float) -> Status:
    """A fault in a quarter of the values makes a field unusable."""
    return "broken" if share >= 0.25 else "warning"


def rise_alarm(
    field: FieldComparison,
    test: Callable[[str], object],
    words: tuple[str, str],
    min_share: float,
    max_p_value: float,
) -> Alarm | None:
    """Raise an alarm if significantly more values pass `test` than good ones did.

    `words` are the plural of a verb, and a phrase that starts with its singular.
    """
    share = field.share(test)
    before = field.good_share(test) if share else 0
    good, new = field.good.counts.total(), len(field.values)
    if share * new < 1.5 or share < min_share + min(3 * before, (1 + before) / 2):
        return None
    if fisher_p_value(round(before * good), good, round(share * new), new) > max_p_value:
        return None
    verb, phrase = words
    return Alarm(
        severity(share - before),
        f"{percent(share)} of values {verb} {phrase.partition(' ')[2]}, against {portion(before)} "
        f"of the good ones, such as {quoted(field.example(test))}",
        lambda value: phrase if test(value) else None,
    )
