"""Formatting that nearly all good values have, and no new one has."""

import re
from collections.abc import Callable

from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison
from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.wording import percent, quoted

_SEVERAL_ITEMS = re.compile(r"[^\s\d],\S|\S,[^\s\d]")


def lost_formatting(field: FieldComparison) -> Alarm | None:
    """Each value is plausible, but none has what most good ones have."""
    formats: dict[str, tuple[Callable[[str], object], float]] = {
        "list several items": (_SEVERAL_ITEMS.search, 0.6),
        "have decimals": (lambda value: traits_of(value).decimals > "0", 0.6),
        "have spaces": (lambda value: " " in value, 0.8),
        "have capitals": (lambda value: value != value.lower(), 0.8),
    }
    good, new = field.good.counts, field.counts
    for phrase, (test, usual) in formats.items():
        before = field.good_share(test)
        if before < usual or field.share(test):
            continue
        others = sum(not test(value) for value in good)
        if fisher_p_value(others, len(good), len(new), len(new)) < 1e-4:
            example = quoted(next(filter(test, good)))
            return Alarm(
                "broken" if before >= 0.9 else "warning",
                f"{percent(before)} of good values {phrase}, like {example}"
                f", and now none do, such as {quoted(field.values[0])}",
            )
    return None
