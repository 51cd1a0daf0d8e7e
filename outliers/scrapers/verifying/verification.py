"""Judge a new run against a profile: the batch, each field, and the odd rows."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from outliers.errors import OutliersError
from outliers.phrases import counted, listed
from outliers.scrapers.verifying.checks.appearance import changed_appearance, odd_minority
from outliers.scrapers.verifying.checks.block_pages import block_page_text
from outliers.scrapers.verifying.checks.comparison import PLAINLY_ODD, Alarm, FieldComparison
from outliers.scrapers.verifying.checks.cross_field import SampledField, cross_field_alarm
from outliers.scrapers.verifying.checks.dates import reformatted_dates
from outliers.scrapers.verifying.checks.formatting import lost_formatting
from outliers.scrapers.verifying.checks.leaks import doubled, leaked_label, leaked_markup
from outliers.scrapers.verifying.checks.presence import (
    count_alarm,
    emptiness_alarm,
    leanest_run,
    new_field_alarm,
)
from outliers.scrapers.verifying.checks.repeated_value import repeated_value
from outliers.scrapers.verifying.checks.scale import other_scale
from outliers.scrapers.verifying.checks.truncation import cut_at_one_length, ellipses
from outliers.scrapers.verifying.checks.vewra import vewra_alarm
from outliers.scrapers.verifying.field_profile import FieldProfile, latest_values, statistics_of
from outliers.scrapers.verifying.model.differences import difference, typical
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.profile import (
    Profile,
    load_profile,
    parents_of,
    rules_of,
    tally_for,
    with_run,
)
from outliers.scrapers.verifying.profile_file import is_profile
from outliers.scrapers.verifying.tally import Records, Tally
from outliers.scrapers.verifying.verdicts import STATUSES, FieldVerdict, OddRow, Verdict, worst
from outliers.scrapers.verifying.violations import MAX_LISTED_ROWS, Violations
from outliers.scrapers.verifying.wording import commonest, quoted
from outliers.sources.inputs import InputFile, as_input
from outliers.sources.records import read_records

METHODS = ("adaptive", "vewra")
MIN_GOOD_VALUES, MIN_NEW_VALUES = 15, 5
_MAX_EXAMPLES = 8
_CHECKS = (
    leaked_markup,
    block_page_text,
    doubled,
    ellipses,
    leaked_label,
    cut_at_one_length,
    repeated_value,
    other_scale,
    changed_appearance,
    odd_minority,
    lost_formatting,
)
_UNKNOWN = FieldProfile((), ())


def verify(records: Records, *, against: Records | Profile, method: str = "adaptive") -> Verdict:
    """Say whether a scraper's new records still look like its good ones.

    `records` and `against` are dicts, read once, or the path of a table; `against` may be a
    `Profile` or its path. A field needs about 30 good and 10 new values: with too few it is "ok",
    and its reason says so. `method="vewra"` is Tsourakakis and Paliouras's algorithm (2009).
    """
    if method not in METHODS:
        raise OutliersError(f"there is no method {method!r}; use {' or '.join(METHODS)}")
    profile = as_profile(against)
    return judge(tally_for(profile).add_all(records), profile, method)


def as_profile(good: Records | InputFile | Profile) -> Profile:
    if isinstance(good, Profile):
        return good
    if not isinstance(good, str | os.PathLike | InputFile):
        return Profile.build(good)
    file = as_input(good)
    if is_profile(file):
        return load_profile(file)
    run = Tally().add_all(read_records(file))
    if not run.records:
        raise OutliersError(f"{file.label} has no records; give a run that is known to be right")
    return with_run(Profile(), run)


def judge(
    run: Tally, profile: Profile, method: str = "adaptive", *, is_part: bool = False
) -> Verdict:
    """The number of records says nothing of a run that `is_part` of a larger one."""
    names = dict.fromkeys([*profile.fields, *rules_of(profile).fields])
    parents = parents_of(run.fields)
    names |= {n: None for n in run.fields if run.field(n).filled or n not in parents}
    judged = [_Field(name, run, profile) for name in names]
    alarms = _value_alarms([f.sampled() for f in judged if f.comparable], profile, method)
    fields, odd_rows = {}, []
    for field in judged:
        fields[field.name], rows = field.judge(alarms.get(field.name))
        odd_rows += rows
    batch = None if is_part else count_alarm(profile, run.records)
    return Verdict(
        status=worst([batch.status if batch else "ok", *(f.status for f in fields.values())]),
        reason=_summary(batch, fields) if run.records or not batch else batch.reason,
        good_records=profile.runs[-1] if profile.runs else 0,
        new_records=run.records,
        fields=fields,
        odd_rows=tuple(sorted(odd_rows, key=lambda odd: odd.row)),
    )


def _value_alarms(
    fields: list[SampledField], profile: Profile, method: str
) -> dict[str, Alarm | None]:
    if method == "vewra":
        return {own.name: vewra_alarm(own.field.good.values, own.field.values) for own in fields}
    fullest = sorted(fields, key=lambda own: (-len(own.cells), own.name))
    return {
        own.name: cross_field_alarm(
            own, fullest, _lasting_alarm(own.field, profile.fields[own.name])
        )
        for own in fields
    }


def _lasting_alarm(field: FieldComparison, good: FieldProfile) -> Alarm | None:
    """Where the last good run brought a new look, it is enough to look like that run."""
    alarm = _own_alarm(field)
    latest = latest_values(good)
    if not alarm or len(latest) < MIN_GOOD_VALUES:
        return alarm
    oldest = FieldStatistics(good.sample[: max(len(good.sample) // 4, MIN_GOOD_VALUES)])
    is_new_look = _own_alarm(FieldComparison(oldest, latest)) is not None
    return _own_alarm(replace(field, good=FieldStatistics(latest))) if is_new_look else alarm


def _own_alarm(field: FieldComparison) -> Alarm | None:
    """The plainest explanation gives the reason, and the gravest the status."""
    if reformatted := reformatted_dates(field):
        return reformatted
    alarms = [alarm for check in _CHECKS if (alarm := check(field))]
    return replace(alarms[0], status=worst(alarm.status for alarm in alarms)) if alarms else None


def _summary(batch: Alarm | None, fields: dict[str, FieldVerdict]) -> str:
    parts = [batch.reason] if batch else []
    if broken := [name for name, field in fields.items() if field.status == "broken"]:
        parts.append(f"{listed(broken)} {'is' if len(broken) == 1 else 'are'} broken")
    if doubtful := [name for name, field in fields.items() if field.status == "warning"]:
        parts.append(f"{listed(doubtful)} {'needs' if len(doubtful) == 1 else 'need'} a look")
    if parts:
        return "; ".join(parts)
    if judged := sum(field.judged for field in fields.values()):
        parts.append(f"{counted(judged, 'field looks', 'fields look')} right")
    empty = [n for n, f in fields.items() if not (f.judged or f.good_examples or f.new_examples)]
    if empty:
        parts.append(f"{listed(empty)} never {'has' if len(empty) == 1 else 'have'} a value")
    if unjudged := len(fields) - judged - len(empty):
        parts.append(f"{counted(unjudged, 'field has', 'fields have')} too few values to judge")
    return "; ".join(parts) or "there are no fields"


class _Field:
    def __init__(self, name: str, run: Tally, profile: Profile) -> None:
        self.name, self.run, self.profile = name, run, profile
        self.good, self.new = profile.fields.get(name, _UNKNOWN), run.field(name)
        self.values = [text for _, text in self.new.sample()]
        ruled = run.ruled.get(name)
        self.violations = ruled.violations(self.good.sample) if ruled else Violations()
        self.good_counts = leanest_run(self.good, profile.runs) if self.good.filled else (0, 1)
        self.comparable = (
            len(self.good.sample) >= MIN_GOOD_VALUES and len(self.values) >= MIN_NEW_VALUES
        )

    def sampled(self) -> SampledField:
        is_whole_run = self.run.records >= 0.9 * min(self.profile.runs)
        comparison = FieldComparison(statistics_of(self.good), self.values, is_whole_run)
        return SampledField(self.name, comparison, dict(self.new.sample()))

    def judge(self, content: Alarm | None) -> tuple[FieldVerdict, list[OddRow]]:
        presence = self._presence_alarm()
        alarms = [alarm for alarm in (self._rule_alarm(), content, presence) if alarm]
        alarms.sort(key=lambda alarm: -STATUSES.index(alarm.status))
        blame = cache(content.blame if content else self._plainly_odd)
        odd_rows = self._odd_rows(blame, with_empty=presence is not None)
        odd_values = [*filter(blame, self.values), *(odd.value for odd in odd_rows if odd.value)]
        verdict = FieldVerdict(
            status=worst(alarm.status for alarm in alarms),
            reason="; ".join(alarm.reason for alarm in alarms) or self._remark(),
            judged=bool(alarms) or self.comparable or self._has_rule_alone(),
            good_fill=self.good_counts[0] / self.good_counts[1],
            new_fill=self.new.filled / (self.run.records or 1),
            good_examples=commonest(self.good.sample, _MAX_EXAMPLES),
            new_examples=commonest(self.values, _MAX_EXAMPLES),
            odd_examples=commonest(odd_values, _MAX_EXAMPLES),
        )
        return verdict, odd_rows

    def _has_rule_alone(self) -> bool:
        return self.name in rules_of(self.profile).fields and not self.good.sample

    def _presence_alarm(self) -> Alarm | None:
        new = self.new.filled, self.run.records
        if any(self.good.filled):
            return emptiness_alarm(self.good_counts, new, self.name in self.run.keys)
        if self.name in rules_of(self.profile).fields:
            return None
        return new_field_alarm(sum(self.profile.runs), *new)

    def _rule_alarm(self) -> Alarm | None:
        if not self.violations.count:
            return None
        _, text, alarm = self.violations.first[0]
        records = counted(self.violations.count, "record breaks", "records break")
        example = f", but is {quoted(text)}" if text else ""
        return Alarm("broken", f"{records} a rule: it {alarm}{example}")

    def _remark(self) -> str:
        if self.comparable:
            return f"still looks like {quoted(typical(statistics_of(self.good)))}"
        if self._has_rule_alone():
            return "keeps its rules"
        if not (self.good.sample or self.new.filled):
            return "too few values to judge: it is empty in every record, good or new"
        return (
            f"too few values to judge: {sum(self.good.filled):,} good and {self.new.filled:,} new, "
            "where about 30 and 10 are needed"
        )

    def _plainly_odd(self, value: str) -> str | None:
        if (
            len(self.good.sample) < MIN_GOOD_VALUES
            or statistics_of(self.good).odd_probability(value) < PLAINLY_ODD
        ):
            return None
        return difference(statistics_of(self.good), value)

    def _odd_rows(self, blame: Callable[[str], str | None], with_empty: bool) -> list[OddRow]:
        found: dict[int, OddRow] = {}
        for row, value, reason in self._suspects(blame, with_empty):
            found.setdefault(row, OddRow(row, self.name, value, reason))
            if len(found) == MAX_LISTED_ROWS:
                break
        return list(found.values())

    def _suspects(
        self, blame: Callable[[str], str | None], with_empty: bool
    ) -> Iterator[tuple[int, str, str]]:
        yield from self.violations.first
        for row, value in self.new.kept():
            if reason := blame(value):
                yield row, value, reason
        # Where no record has a value, no row is odder than the next.
        if with_empty and self.good.sample and self.new.filled:
            yield from ((row, "", "is empty") for row in self.new.empty_rows(self.run.records))
