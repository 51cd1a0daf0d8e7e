"""One value in every record, or in far too many."""

import re
from itertools import pairwise

from outliers.scrapers.verifying.checks.comparison import ODD, Alarm, FieldComparison, severity
from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.model.differences import typical
from outliers.scrapers.verifying.model.traits import comparable, traits_of
from outliers.scrapers.verifying.wording import percent, portion, quoted

_PLACEHOLDER = re.compile(
    r"\W*(?:none|null|nil|nan|undefined|n/?a|unknown|loading|tbd|0|false)?\W*", re.IGNORECASE
)


def repeated_value(field: FieldComparison) -> Alarm | None:
    """A batch may honestly be all one brand, but not all one title."""
    value, count = field.counts.most_common(1)[0]
    good, share = field.good, count / len(field.values)
    before = field.good_share(lambda other: comparable(other) == comparable(value))
    total = good.counts.total()
    if fisher_p_value(round(before * total), total, count, len(field.values)) > 1e-3:
        return None
    unique = field.good_share(lambda other: good.counts[other] == 1)
    if traits_of(value).is_date_or_time:
        unique = unique if field.is_whole_run else 0  # A small batch may be one day's.
    if (unique >= 0.6 and (share >= 0.9 or (unique >= 0.9 and share >= 0.25 and count >= 12))) or (
        _PLACEHOLDER.fullmatch(value) and share >= 0.1 + 3 * before
    ):
        status = severity(share)
    elif share == 1 and _is_stuck(field, before):
        status = "broken" if len(good.counts) >= 15 and field.is_whole_run else "warning"
    else:
        return None
    amount = "every value is" if share == 1 else f"{percent(share)} of values are"
    return Alarm(
        status,
        f"{amount} now {quoted(value)}, against {portion(before)} of the good ones, "
        f"which look like {quoted(typical(good))}",
        lambda other: "is repeated in many records" if other == value else None,
    )


def _is_stuck(field: FieldComparison, before: float) -> bool:
    """Judge one value in a field that has few, such as a category."""
    good, (value,) = field.good, field.counts
    changes = sum(a != b for a, b in pairwise(good.values))
    if len(good.counts) >= 15 and changes >= 0.8 * len(good.values) and before < 0.2:
        # Prices repeat, so few are unique. Yet a batch may be all of one brand, not of one price.
        is_amount = traits_of(value).decimals > "0" and traits_of(value).tokens <= 2
        if len(field.values) >= 10 and (is_amount or field.is_whole_run):
            return True
    if changes < 3 * len(good.counts) or before > 0.6:
        return False  # The good values came in runs too, or mostly were this one.
    is_suspect = _PLACEHOLDER.fullmatch(value) or field.odd_probability[value] > ODD
    if is_suspect or (field.is_whole_run and len(field.values) >= 100):
        return len(field.values) >= 20
    return all(traits.shape != traits_of(value).shape for traits in good.traits)
