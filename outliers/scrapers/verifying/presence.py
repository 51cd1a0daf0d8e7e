"""Whether the records, and each field's values, are still there."""

from collections.abc import Sequence
from statistics import median_low

from outliers.phrases import counted
from outliers.scrapers.verifying.comparison import Fault
from outliers.scrapers.verifying.field_profile import FieldProfile
from outliers.scrapers.verifying.profile import Profile, rules_of
from outliers.scrapers.verifying.significance import chance_of_rise
from outliers.scrapers.verifying.wording import percent

_TELLING_RUN = 30
_SIGNIFICANT = 0.002
_LEAST_RECORDS = 5


def count_fault(profile: Profile, records: int) -> Fault | None:
    """A user's own least count replaces the learned one, so a small trial run can pass."""
    if broken_rule := rules_of(profile).count_fault(records):
        return Fault("broken", broken_rule)
    if rules_of(profile).least_records is not None:
        return None
    if not records:
        return Fault("broken", "there are no records")
    usual = median_low(profile.runs or [0])
    lost = usual - records
    if (records < usual / 5 and lost >= 50) or (records < usual / 2 and lost >= 1000):
        return Fault(
            "broken" if records <= usual / 10 else "warning",
            f"only {counted(records, 'record')}, where a good run has {usual:,}",
        )
    return None


def leanest_run(field: FieldProfile, runs: Sequence[int]) -> tuple[int, int]:
    """Return the values and records of the good run in which the field was emptiest."""
    pairs = list(zip(field.filled, runs[-len(field.filled) :], strict=True))
    telling = [pair for pair in pairs if pair[1] >= _TELLING_RUN]
    pooled = sum(field.filled), sum(records for _, records in pairs)
    return min(telling, key=lambda pair: pair[0] / pair[1], default=pooled)


def emptiness_fault(good: tuple[int, int], new: tuple[int, int], has_key: bool) -> Fault | None:
    """Each pair is a number of values and of records."""
    (good_filled, good_records), (filled, records) = good, new
    if records < _LEAST_RECORDS:
        return None
    good_fill, fill = good_filled / good_records, filled / records
    chance = chance_of_rise(good_records - good_filled, good_records, records - filled, records)
    if chance > _SIGNIFICANT:
        return None
    before = f"{percent(good_fill)} of good records have a value"
    if not filled:
        # A rare field may belong to one part of a site, which a small batch need not reach.
        if good_fill < 0.25 and good_fill * records < 50:
            return None
        state = "empty in every record" if has_key else "missing from every record"
        return Fault("broken" if good_fill >= 0.5 else "warning", f"{state}; {before}")
    # An optional field swings with what is on offer. One that is always there does not.
    lost = 1 - fill / good_fill
    if lost < 0.1 + 1.5 * min(1 - good_fill, 0.45) or good_fill - fill < 0.1:
        return None
    return Fault(
        "broken" if good_fill - fill >= 0.3 and good_fill >= 0.75 else "warning",
        f"empty in {percent(1 - fill)} of records; {before}",
    )


def novelty_fault(good_records: int, filled: int, records: int) -> Fault | None:
    """Judge a field that had no value in the good runs. A rare one may just not have come up."""
    if filled < records / 4 or chance_of_rise(0, good_records, filled, records) > _SIGNIFICANT:
        return None
    return Fault("warning", f"a new field, with a value in {percent(filled / records)} of records")
