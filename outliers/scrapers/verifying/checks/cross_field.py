"""Faults that show between fields: one holds another's values, in place of its own or beside."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison, severity
from outliers.scrapers.verifying.checks.significance import mann_whitney_auc
from outliers.scrapers.verifying.model.differences import typical
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.wording import percent, quoted

MAX_OTHER_FIELDS = 60
_MAX_PROBES = 60
_MAX_CHANCE_OVERLAP = 0.1
_MAX_SUSPECTS = 6
_MIN_GAIN = 0.3
_MIN_PART_LENGTH = 3
_MIN_SHARE_OF_ROWS = 0.25


class Probes:
    """Some values, counted once so that each other field can be asked about them quickly."""

    def __init__(self, values: Sequence[str]) -> None:
        self.values = values[:_MAX_PROBES]
        traits = [traits_of(value) for value in self.values]
        self._shapes = Counter(one.shape for one in traits)
        self._words: dict[str, float] = defaultdict(float)
        for one in traits:
            for word in one.words:
                self._words[word] += 1 / len(one.words) / len(traits)

    def familiarity(self, stats: FieldStatistics) -> float:
        """Return the mean share of a value's words that a field has had."""
        shared = self._words.keys() & stats.sets["words"].counts.keys()
        return math.fsum(map(self._words.__getitem__, shared))

    def closeness(self, stats: FieldStatistics) -> float:
        """From 0 to 2: how well the values fit a field's shape, plus how familiar they are."""
        return 1 - fmean([stats.odd_probability(one) for one in self.values]) + self._known(stats)

    def rough_closeness(self, stats: FieldStatistics) -> float:
        alike = sum(self._shapes[shape] for shape in self._shapes.keys() & stats.shapes)
        return alike / len(self.values) + self._known(stats)

    def _known(self, stats: FieldStatistics) -> float:
        seen = len(stats.counts.keys() & self.values) / len(self.values)
        return max(seen, self.familiarity(stats))


@dataclass(frozen=True)
class SampledField:
    name: str
    field: FieldComparison
    cells: Mapping[int, str]
    """The sampled new values, by record."""

    @cached_property
    def probes(self) -> Probes:
        return Probes(list(self.field.counts))

    @cached_property
    def good_probes(self) -> Probes:
        return Probes(list(self.field.good.counts))

    @cached_property
    def ends(self) -> frozenset[int]:
        """Both ends of each record's value. A value that holds another shares one with it."""
        size = _MIN_PART_LENGTH
        return frozenset(
            hash(end)
            for row, value in self.cells.items()
            for end in ((row, value[:size]), (-row, value[-size:]))
        )

    @cached_property
    def mean_odd_probability(self) -> float:
        return fmean(self.field.odd_probability[value] for value in self.probes.values)

    @cached_property
    def familiarity(self) -> float:
        return self.probes.familiarity(self.field.good)

    @property
    def is_strange(self) -> bool:
        return self.mean_odd_probability > 0.15


def cross_field_alarm(
    own: SampledField, others: list[SampledField], alarm: Alarm | None
) -> Alarm | None:
    """Add to a field's fault where its values came from, or find one that only this shows."""
    others = [one for one in others[: MAX_OTHER_FIELDS + 1] if one is not own][:MAX_OTHER_FIELDS]
    for other in others:
        if found := _same_row(own, other, is_suspect=alarm is not None):
            return found
    if alarm:
        source = _source(own, others, alarm)
        told = f"{alarm.reason}; these look like the field `{source}`"
        return replace(alarm, reason=told) if source else alarm
    strange = [one for one in others if own.is_strange and one.is_strange]
    partners = {one.name for one in _suspects(own.probes, strange)}
    for other in others:
        is_swap = other.name in partners and _fits_better(own, other) and _fits_better(other, own)
        if is_swap or _has_words_of(own, other):
            return _taken_from(own, other)
    return None


def _suspects(probes: Probes, others: list[SampledField]) -> list[SampledField]:
    """Weighing each value in each other field is slow, so a rough look chooses a few."""
    if len(others) <= _MAX_SUSPECTS:
        return others
    return heapq.nlargest(
        _MAX_SUSPECTS, others, key=lambda other: probes.rough_closeness(other.field.good)
    )


def _taken_from(own: SampledField, other: SampledField) -> Alarm:
    def blame(value: str) -> str | None:
        closeness = Probes([value]).closeness
        is_theirs = closeness(other.field.good) > closeness(own.field.good)
        return f"looks like the field `{other.name}`" if is_theirs else None

    example = quoted(next(filter(blame, own.probes.values), own.probes.values[0]))
    return Alarm(
        "broken",
        f"good values look like {quoted(typical(own.field.good))}, and the new ones, "
        f"such as {example}, look like the field `{other.name}`",
        blame,
    )


def _same_row(own: SampledField, other: SampledField, is_suspect: bool) -> Alarm | None:
    """Find values that equal, or are joined to, the other field's value in the same record."""
    if len(own.ends & other.ends) < _MIN_SHARE_OF_ROWS * len(own.cells):
        return None
    pairs = [
        (value, part)
        for row, value in own.cells.items()
        if len(part := other.cells.get(row, "")) >= _MIN_PART_LENGTH
        and (value.startswith(part) or value.endswith(part))
    ]
    share = len(pairs) / len(own.cells)
    if share < _MIN_SHARE_OF_ROWS or len({part for _, part in pairs}) < (1 if is_suspect else 4):
        return None
    parts = tuple(other.field.good.counts)
    if (
        fmean(v.startswith(parts) or v.endswith(parts) for v in own.good_probes.values)
        > _MAX_CHANCE_OVERLAP
    ):
        return None
    is_copy = sum(value == part for value, part in pairs) > len(pairs) / 2
    if not (_is_stray(own, other) if is_copy else _has_grown(own)):
        return None
    if share < 0.5 and not is_suspect:
        return None
    values = {value for value, _ in pairs}
    how = f"{'copied from' if is_copy else 'merged with'} the field `{other.name}`"
    return Alarm(
        severity(share),
        f"{percent(share)} of values are {how}, such as {quoted(pairs[0][0])}",
        lambda value: f"is {how}" if value in values else None,
    )


def _is_stray(own: SampledField, other: SampledField) -> bool:
    """If the other field took this one's values, they still fit here and not there."""
    return own.probes.closeness(other.field.good) > own.probes.closeness(own.field.good)


def _has_grown(own: SampledField) -> bool:
    lengths = [traits_of(value).length for value in own.probes.values]
    return mann_whitney_auc([traits.length for traits in own.field.good.traits], lengths) > 0.6


def _source(own: SampledField, others: list[SampledField], alarm: Alarm) -> str | None:
    blamed = list(islice(filter(alarm.blame, own.field.counts), _MAX_PROBES))
    odd = Probes(blamed) if blamed else own.probes
    closeness = {other.name: odd.closeness(other.field.good) for other in _suspects(odd, others)}
    best = max(closeness, key=closeness.__getitem__, default=None)
    least = max(0.9, odd.closeness(own.field.good) + 0.2)
    return best if best is not None and closeness[best] >= least else None


def _has_words_of(own: SampledField, other: SampledField) -> bool:
    """Colours in place of brands have the same shape, but another field's vocabulary."""
    if len(own.probes.values) < 2 or own.familiarity >= 1 - _MIN_GAIN:
        return False
    there = own.probes.familiarity(other.field.good)
    if there < 0.4:
        return False
    before = own.good_probes.familiarity(other.field.good)
    return there > _MIN_GAIN + max(own.familiarity, 2 * before)


def _fits_better(own: SampledField, other: SampledField) -> bool:
    there = fmean([other.field.good.odd_probability(value) for value in own.probes.values])
    return there < own.mean_odd_probability / 3
