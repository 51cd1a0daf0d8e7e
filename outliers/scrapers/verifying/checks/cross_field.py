"""Faults that show between fields: one holds another's values, in place of its own or beside."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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


@dataclass(frozen=True)
class SampledField:
    name: str
    field: FieldComparison
    cells: Mapping[int, str]
    """The sampled new values, by record."""

    @cached_property
    def probes(self) -> list[str]:
        return list(self.field.counts)[:_MAX_PROBES]

    @cached_property
    def good_probes(self) -> list[str]:
        return list(self.field.good.counts)[:_MAX_PROBES]

    @cached_property
    def mean_odd_probability(self) -> float:
        return fmean(self.field.odd_probability[value] for value in self.probes)


def cross_field_alarm(
    own: SampledField, others: list[SampledField], alarm: Alarm | None
) -> Alarm | None:
    """Add to a field's fault where its values came from, or find one that only this shows."""
    others = [other for other in others if other is not own][:MAX_OTHER_FIELDS]
    for other in others:
        if found := _same_row(own, other, is_suspect=alarm is not None):
            return found
    if alarm:
        source = _source(own, others, alarm)
        told = f"{alarm.reason}; these look like the field `{source}`"
        return replace(alarm, reason=told) if source else alarm
    for other in others:
        if _has_words_of(own, other) or (_fits_better(own, other) and _fits_better(other, own)):
            return _taken_from(own, other)
    return None


def _taken_from(own: SampledField, other: SampledField) -> Alarm:
    def blame(value: str) -> str | None:
        is_theirs = _closeness(other.field.good, [value]) > _closeness(own.field.good, [value])
        return f"looks like the field `{other.name}`" if is_theirs else None

    example = quoted(next(filter(blame, own.probes), own.probes[0]))
    return Alarm(
        "broken",
        f"good values look like {quoted(typical(own.field.good))}, and the new ones, "
        f"such as {example}, look like the field `{other.name}`",
        blame,
    )


def _same_row(own: SampledField, other: SampledField, is_suspect: bool) -> Alarm | None:
    """Find values that equal, or are joined to, the other field's value in the same record."""
    pairs = [
        (value, part)
        for row, value in own.cells.items()
        if len(part := other.cells.get(row, "")) > 2
        and (value.startswith(part) or value.endswith(part))
    ]
    share = len(pairs) / len(own.cells)
    if share < 0.25 or len({part for _, part in pairs}) < (1 if is_suspect else 4):
        return None
    parts = tuple(other.field.good.counts)
    if (
        fmean(v.startswith(parts) or v.endswith(parts) for v in own.good_probes)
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
    return _closeness(other.field.good, own.probes) > _closeness(own.field.good, own.probes)


def _has_grown(own: SampledField) -> bool:
    lengths = [traits_of(value).length for value in own.probes]
    return mann_whitney_auc([traits.length for traits in own.field.good.traits], lengths) > 0.6


def _source(own: SampledField, others: list[SampledField], alarm: Alarm) -> str | None:
    odd = [value for value in own.field.counts if alarm.blame(value)][:_MAX_PROBES] or own.probes
    closeness = {other.name: _closeness(other.field.good, odd) for other in others}
    best = max(closeness, key=closeness.__getitem__, default=None)
    least = max(0.9, _closeness(own.field.good, odd) + 0.2)
    return best if best is not None and closeness[best] >= least else None


def _closeness(stats: FieldStatistics, values: list[str]) -> float:
    """From 0 to 2: how well values fit a field's shape, plus how familiar they are there."""
    seen = fmean(value in stats.counts for value in values)
    return 1 - fmean(map(stats.odd_probability, values)) + max(seen, _familiarity(stats, values))


def _familiarity(stats: FieldStatistics, values: list[str]) -> float:
    words = stats.sets["words"]
    return fmean(
        1 - words.new_share(held, left_out=False) if (held := traits_of(value).words) else 0
        for value in values
    )


def _has_words_of(own: SampledField, other: SampledField) -> bool:
    """Colours in place of brands have the same shape, but another field's vocabulary."""
    there = _familiarity(other.field.good, own.probes)
    if len(own.probes) < 2 or there < 0.4:
        return False
    here = _familiarity(own.field.good, own.probes)
    return there > 0.3 + max(here, 2 * _familiarity(other.field.good, own.good_probes))


def _fits_better(own: SampledField, other: SampledField) -> bool:
    return (
        own.mean_odd_probability > 0.15
        and fmean(map(other.field.good.odd_probability, own.probes)) < own.mean_odd_probability / 3
    )
