"""Whether the records, and each field's values, are still there."""

from collections.abc import Sequence
from statistics import median_low

from outliers.phrases import counted
from outliers.scrapers.verifying.checks.comparison import Alarm
from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.field_profile import FieldProfile
from outliers.scrapers.verifying.profile import Profile, rules_of
from outliers.scrapers.verifying.wording import percent

_MIN_RUN_RECORDS = 30
_MAX_P_VALUE = 0.002
_MIN_RECORDS = 5


def count_alarm(profile: Profile, records: int) -> Alarm | None:
    """A user's own least count replaces the learned one, so a small trial run can pass."""
    if broken_rule := rules_of(profile).count_violation(records):
        return Alarm("broken", broken_rule)
    if rules_of(profile).min_records is not None:
        return None
    if not records:
        return Alarm("broken", "there are no records")
    usual = median_low(profile.runs or [0])
    lost = usual - records
    if (records < usual / 5 and lost >= 50) or (records < usual / 2 and lost >= 1000):
        return Alarm(
            "broken" if records <= usual / 10 else "warning",
            f"only {counted(records, 'record')}, where a good run has {usual:,}",
        )
    return None


def leanest_run(field: FieldProfile, runs: Sequence[int]) -> tuple[int, int]:
    """Return the values and records of the good run in which the field was emptiest."""
    pairs = list(zip(field.filled, runs[-len(field.filled) :], strict=True))
    telling = [pair for pair in pairs if pair[1] >= _MIN_RUN_RECORDS]
    pooled = sum(field.filled), sum(records for _, records in pairs)
    return min(telling, key=lambda pair: pair[0] / pair[1], default=pooled)


def emptiness_alarm(good: tuple[int, int], new: tuple[int, int], has_key: bool) -> Alarm | None:
    """Each pair is a number of values and of records."""
    (good_filled, good_records), (filled, records) = good, new
    if records < _MIN_RECORDS:
        return None
    good_fill, fill = good_filled / good_records, filled / records
    p_value = fisher_p_value(good_records - good_filled, good_records, records - filled, records)
    if p_value > _MAX_P_VALUE:
        return None
    before = f"{percent(good_fill)} of good records have a value"
    if not filled:
        # A rare field may belong to one part of a site, which a small batch need not reach.
        if good_fill < 0.25 and good_fill * records < 50:
            return None
        state = "empty in every record" if has_key else "missing from every record"
        return Alarm("broken" if good_fill >= 0.5 else "warning", f"{state}; {before}")
    # An optional field swings with what is on offer. One that is always there does not.
    lost = 1 - fill / good_fill
    if lost < 0.1 + 1.5 * min(1 - good_fill, 0.45) or good_fill - fill < 0.1:
        return None
    return Alarm(
        "broken" if good_fill - fill >= 0.3 and good_fill >= 0.75 else "warning",
        f"empty in {percent(1 - fill)} of records; {before}",
    )


def new_field_alarm(good_records: int, filled: int, records: int) -> Alarm | None:
    """Judge a field that had no value in the good runs. A rare one may just not have come up."""
    if filled < records / 4 or fisher_p_value(0, good_records, filled, records) > _MAX_P_VALUE:
        return None
    return Alarm("warning", f"a new field, with a value in {percent(filled / records)} of records")
