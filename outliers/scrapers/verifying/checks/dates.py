"""Dates that are still dates, though a site, a spreadsheet or pandas writes them another way."""

import re
from collections.abc import Collection

from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison
from outliers.scrapers.verifying.model.differences import typical
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.wording import quoted

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_COUNT = re.compile(r"\d{5,13}(?:\.\d+)?")
_DAYS, _SECONDS = 365.25, 365.25 * 86_400
_CLOCKS = ((1900, _DAYS), (1970, _SECONDS), (1970, 1000 * _SECONDS))
"""The first year and the ticks in a year: of Excel, of Unix, and of JavaScript and pandas."""
_MAX_YEARS_APART = 2


def reformatted_dates(field: FieldComparison) -> Alarm | None:
    """Dates are still dates, so this explains every other difference."""
    outlines = {traits.outline for traits in field.good.traits}

    def is_reformatted(value: str) -> bool:
        return _is_date(value) and traits_of(value).outline not in outlines

    good, new = field.good.counts, field.counts
    is_spelled = all(map(is_reformatted, new)) and field.good_share(_is_date) >= 0.9
    if not (is_spelled or _are_serial(new, good) or _are_serial(good, new)):
        return None
    return Alarm(
        "warning",
        f"the dates are now written like {quoted(field.values[0])}, not "
        f"{quoted(typical(field.good))}; the site or a spreadsheet changed their format",
    )


def _is_date(value: str) -> bool:
    traits = traits_of(value)
    is_bare = traits.words <= {"month"} and traits.tokens <= 5 and 4 <= traits.digits <= 8
    return traits.is_date_or_time and is_bare and ":" not in traits.marks


def _are_serial(numbers: Collection[str], dates: Collection[str]) -> bool:
    """Tell whether the numbers are serial dates from about the years of the written ones."""
    if len(numbers) < 2 or not all(map(_COUNT.fullmatch, numbers)):
        return False
    dated = (text for text in dates if traits_of(text).is_date_or_time and len(text) <= 35)
    years = [int(year[0]) for text in dated if (year := _YEAR.search(text))]
    if len(years) < 0.9 * len(dates):
        return False
    first, last = min(years) - _MAX_YEARS_APART, max(years) + 1 + _MAX_YEARS_APART
    return any(
        all(first <= start + float(number) / ticks <= last for number in numbers)
        for start, ticks in _CLOCKS
    )
