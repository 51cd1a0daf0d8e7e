"""Judge a new run against a profile: the batch, each field, and the odd rows."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from outliers.errors import OutliersError
from outliers.phrases import counted, listed
from outliers.scrapers.verifying.block_pages import block_page_text
from outliers.scrapers.verifying.checks import doubled, leaked_debris, leaked_label
from outliers.scrapers.verifying.comparison import PLAINLY_ODD, Comparison, Fault
from outliers.scrapers.verifying.constants import one_value
from outliers.scrapers.verifying.dates import respelled_dates
from outliers.scrapers.verifying.describing import difference, typical
from outliers.scrapers.verifying.field_profile import FieldProfile, habits_of, latest_values
from outliers.scrapers.verifying.formatting import lost_habit
from outliers.scrapers.verifying.habits import Habits
from outliers.scrapers.verifying.looks import changed_look, odd_part
from outliers.scrapers.verifying.neighbours import Neighbour, with_neighbours
from outliers.scrapers.verifying.presence import (
    count_fault,
    emptiness_fault,
    leanest_run,
    novelty_fault,
)
from outliers.scrapers.verifying.profile import (
    Profile,
    is_parent,
    load_profile,
    rules_of,
    tally_for,
    with_run,
)
from outliers.scrapers.verifying.profile_file import is_profile
from outliers.scrapers.verifying.scale import other_scale
from outliers.scrapers.verifying.tally import LISTED_ROWS, Records, Tally
from outliers.scrapers.verifying.truncation import cut_short, ellipses
from outliers.scrapers.verifying.verdicts import STATUSES, FieldVerdict, OddRow, Verdict, worst
from outliers.scrapers.verifying.vewra import vewra_fault
from outliers.scrapers.verifying.wording import commonest, quoted
from outliers.sources.inputs import InputFile, as_input
from outliers.sources.records import read_records

METHODS = ("adaptive", "vewra")
LEAST_GOOD, LEAST_NEW = 15, 5
_EXAMPLES = 8
_CHECKS = (
    leaked_debris,
    block_page_text,
    doubled,
    ellipses,
    leaked_label,
    cut_short,
    one_value,
    other_scale,
    changed_look,
    odd_part,
    lost_habit,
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
    names |= {n: None for n in run.fields if run.field(n).filled or not is_parent(n, run.fields)}
    judged = [_Field(name, run, profile) for name in names]
    faults = _value_faults([f.neighbour() for f in judged if f.comparable], profile, method)
    fields, odd_rows = {}, []
    for field in judged:
        fields[field.name], rows = field.judge(faults.get(field.name))
        odd_rows += rows
    batch = None if is_part else count_fault(profile, run.records)
    return Verdict(
        status=worst([batch.status if batch else "ok", *(f.status for f in fields.values())]),
        reason=_summary(batch, fields) if run.records or not batch else batch.reason,
        good_records=profile.runs[-1] if profile.runs else 0,
        new_records=run.records,
        fields=fields,
        odd_rows=tuple(sorted(odd_rows, key=lambda odd: odd.row)),
    )


def _value_faults(
    fields: list[Neighbour], profile: Profile, method: str
) -> dict[str, Fault | None]:
    if method == "vewra":
        return {own.name: vewra_fault(own.field.good.values, own.field.values) for own in fields}
    fullest = sorted(fields, key=lambda own: (-len(own.cells), own.name))
    return {
        own.name: with_neighbours(own, fullest, _lasting_fault(own.field, profile.fields[own.name]))
        for own in fields
    }


def _lasting_fault(field: Comparison, good: FieldProfile) -> Fault | None:
    """Where the last good run brought a new look, it is enough to look like that run."""
    fault = _own_fault(field)
    latest = latest_values(good)
    if not fault or len(latest) < LEAST_GOOD:
        return fault
    oldest = Habits(good.sample[: max(len(good.sample) // 4, LEAST_GOOD)])
    is_new_look = _own_fault(Comparison(oldest, latest)) is not None
    return _own_fault(replace(field, good=Habits(latest))) if is_new_look else fault


def _own_fault(field: Comparison) -> Fault | None:
    """The plainest explanation gives the reason, and the gravest the status."""
    if respelled := respelled_dates(field):
        return respelled
    faults = [fault for check in _CHECKS if (fault := check(field))]
    return replace(faults[0], status=worst(fault.status for fault in faults)) if faults else None


def _summary(batch: Fault | None, fields: dict[str, FieldVerdict]) -> str:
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
        self.good_counts = leanest_run(self.good, profile.runs) if self.good.filled else (0, 1)
        self.comparable = len(self.good.sample) >= LEAST_GOOD and len(self.values) >= LEAST_NEW

    def neighbour(self) -> Neighbour:
        is_whole_run = self.run.records >= 0.9 * min(self.profile.runs)
        comparison = Comparison(habits_of(self.good), self.values, is_whole_run)
        return Neighbour(self.name, comparison, dict(self.new.sample()))

    def judge(self, content: Fault | None) -> tuple[FieldVerdict, list[OddRow]]:
        presence = self._presence_fault()
        faults = [fault for fault in (self._rule_fault(), content, presence) if fault]
        faults.sort(key=lambda fault: -STATUSES.index(fault.status))
        blame = cache(content.blame if content else self._plainly_odd)
        odd_rows = self._odd_rows(blame, with_empty=presence is not None)
        odd_values = [*filter(blame, self.values), *(odd.value for odd in odd_rows if odd.value)]
        verdict = FieldVerdict(
            status=worst(fault.status for fault in faults),
            reason="; ".join(fault.reason for fault in faults) or self._remark(),
            judged=bool(faults) or self.comparable or self._has_rule_alone(),
            good_fill=self.good_counts[0] / self.good_counts[1],
            new_fill=self.new.filled / (self.run.records or 1),
            good_examples=commonest(self.good.sample, _EXAMPLES),
            new_examples=commonest(self.values, _EXAMPLES),
            odd_examples=commonest(odd_values, _EXAMPLES),
        )
        return verdict, odd_rows

    def _has_rule_alone(self) -> bool:
        return self.name in rules_of(self.profile).fields and not self.good.sample

    def _presence_fault(self) -> Fault | None:
        new = self.new.filled, self.run.records
        if any(self.good.filled):
            return emptiness_fault(self.good_counts, new, self.name in self.run.keys)
        if self.name in rules_of(self.profile).fields:
            return None
        return novelty_fault(sum(self.profile.runs), *new)

    def _rule_fault(self) -> Fault | None:
        if not self.new.faults:
            return None
        _, text, fault = self.new.faulty[0]
        records = counted(self.new.faults.total(), "record breaks", "records break")
        example = f", but is {quoted(text)}" if text else ""
        return Fault("broken", f"{records} a rule: it {fault}{example}")

    def _remark(self) -> str:
        if self.comparable:
            return f"still looks like {quoted(typical(habits_of(self.good)))}"
        if self._has_rule_alone():
            return "keeps its rules"
        if not (self.good.sample or self.new.filled):
            return "too few values to judge: it is empty in every record, good or new"
        return (
            f"too few values to judge: {sum(self.good.filled):,} good and {self.new.filled:,} new, "
            "where about 30 and 10 are needed"
        )

    def _plainly_odd(self, value: str) -> str | None:
        if len(self.good.sample) < LEAST_GOOD or habits_of(self.good).oddness(value) < PLAINLY_ODD:
            return None
        return difference(habits_of(self.good), value)

    def _odd_rows(self, blame: Callable[[str], str | None], with_empty: bool) -> list[OddRow]:
        found: dict[int, OddRow] = {}
        for row, value, reason in self._suspects(blame, with_empty):
            found.setdefault(row, OddRow(row, self.name, value, reason))
            if len(found) == LISTED_ROWS:
                break
        return list(found.values())

    def _suspects(
        self, blame: Callable[[str], str | None], with_empty: bool
    ) -> Iterator[tuple[int, str, str]]:
        yield from self.new.faulty
        for row, value in self.new.kept():
            if reason := blame(value):
                yield row, value, reason
        # Where no record has a value, no row is odder than the next.
        if with_empty and self.good.sample and self.new.filled:
            yield from ((row, "", "is empty") for row in self.new.empty_rows(self.run.records))
