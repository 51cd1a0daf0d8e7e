"""What a scraper's fields look like when it works."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.scrapers.verifying.field_profile import (
    MAX_VALUES,
    FieldProfile,
    blended_sample,
    statistics_of,
)
from outliers.scrapers.verifying.flattening import head_of
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.profile_file import StoredProfile, read_profile, write_profile
from outliers.scrapers.verifying.rules import Rules
from outliers.scrapers.verifying.tally import Records, Tally
from outliers.sources.inputs import Readable

MAX_RUNS = 20


@dataclass(init=False, repr=False)
class Profile:
    """What good runs of a scraper looked like, and the user's own rules.

    Make one with `Profile.build(records)` or `Profile.load(path)`. `Profile()` knows nothing yet.
    """

    runs: tuple[int, ...]
    """The number of records in each good run, oldest first."""
    fields: Mapping[str, FieldProfile]
    _rules: Rules

    def __init__(self) -> None:
        self.runs, self.fields, self._rules = (), {}, Rules()

    def __repr__(self) -> str:
        return f"<Profile of {sum(self.runs):,} records: {', '.join(self.fields)}>"

    @classmethod
    def build(cls, records: Records, *, rules: Mapping[str, Any] | None = None) -> "Profile":
        """Learn from one good run: dicts, or the path of a table."""
        return cls().with_rules(rules or {}).updated(records)

    @classmethod
    def load(cls, path: PathLike) -> "Profile":
        return load_profile(path)

    def save(self, path: PathLike) -> None:
        write_profile(stored(self), path)

    def with_rules(self, rules: Mapping[str, Any]) -> "Profile":
        """Return a profile with these rules in place of its own."""
        return altered(self, rules=Rules.from_json(rules, "rules"))

    def updated(self, records: Records) -> "Profile":
        """Return a profile that has also learned from a later good run.

        That run gets at least a quarter of each field's sample, so old looks fade.
        """
        return with_run(self, Tally(self.fields).add_all(records))


# What follows serves the package. As methods, it would be part of the public library.


def altered(
    profile: Profile,
    *,
    runs: tuple[int, ...] | None = None,
    fields: Mapping[str, FieldProfile] | None = None,
    rules: Rules | None = None,
) -> Profile:
    other = Profile()
    other.runs = profile.runs if runs is None else runs
    other.fields = profile.fields if fields is None else fields
    other._rules = rules or profile._rules
    return other


def stored(profile: Profile) -> StoredProfile:
    return StoredProfile(profile.runs, profile.fields, profile._rules)


def restored(data: StoredProfile) -> Profile:
    return altered(Profile(), runs=data.runs, fields=data.fields, rules=data.rules)


def load_profile(source: Readable) -> Profile:
    return restored(read_profile(source))


def rules_of(profile: Profile) -> Rules:
    return profile._rules


def good_statistics(profile: Profile | None, name: str) -> FieldStatistics | None:
    known = profile.fields.get(name) if profile else None
    return statistics_of(known) if known and known.sample else None


def sampled_records(profile: Profile) -> list[dict[str, str]]:
    """Put the samples back into records. Those of fields that no record lacked are in step."""
    full = {
        name: field.sample for name, field in profile.fields.items() if field.filled == profile.runs
    }
    size = max(map(len, full.values()), default=0)
    columns = {name: sample for name, sample in full.items() if len(sample) == size}
    rows = list(zip(*columns.values(), strict=True))
    if len(profile.runs) > 1:  # Each run brings most records again.
        rows = list(dict.fromkeys(reversed(rows)))[::-1]
    return [dict(zip(columns, map(head_of, row), strict=True)) for row in rows]


def tally_for(profile: Profile) -> Tally:
    """Start counting a run that is to be judged against the profile."""
    return Tally(profile.fields, profile._rules)


def with_run(profile: Profile, run: Tally) -> Profile:
    if not any(field.filled for field in run.fields.values()):
        raise OutliersError(
            "the good run has no records with a value; give a run that is known to be right"
        )
    share = run.records / (run.records + sum(profile.runs))
    fields, parents = {}, parents_of(run.fields)
    for name in dict.fromkeys([*profile.fields, *run.fields]):
        earlier, latest = profile.fields.get(name, FieldProfile((), ())), run.field(name)
        filled = (*earlier.filled, latest.filled)[-MAX_RUNS:]
        values = [text for _, text in latest.sample(MAX_VALUES)]
        if any(filled):
            fields[name] = FieldProfile(filled, blended_sample(earlier.sample, values, share))
        elif name in run.keys and name not in parents:
            fields[name] = FieldProfile(filled, ())
    return altered(profile, runs=(*profile.runs, run.records)[-MAX_RUNS:], fields=fields)


def parents_of(names: Iterable[str]) -> set[str]:
    """Return `a` and `a.b` for the field `a.b.c`."""
    return {name[:end] for name in names for end, sign in enumerate(name) if sign == "."}
