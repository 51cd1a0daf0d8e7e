"""Numbers that have left their range."""

import math
from collections.abc import Sequence
from statistics import median

from outliers.scrapers.amounts import decimal_mark, first_amount, is_ambiguous
from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison
from outliers.scrapers.verifying.checks.significance import mann_whitney_auc
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.wording import quoted


def other_scale(field: FieldComparison) -> Alarm | None:
    """Numbers that leave their range altogether, as ratings or cents do in place of prices."""
    good_amounts = _amounts(field.good.values)
    if len(set(good_amounts)) < 5 or not (amounts := _amounts(field.values, field.good.values)):
        return None
    before, now = median(good_amounts), median(amounts)
    above = mann_whitney_auc(good_amounts, amounts)
    factor = math.log10((now + 0.1) / (before + 0.1))
    rose = above > 0.97 and factor > 1.3 and not field.good.grows
    # The cheapest page of a listing is low too, but its numbers are still written as prices.
    fell = above < 0.05 and (factor < -1.3 or (factor < -0.3 and _has_other_precision(field)))
    low, high = min(good_amounts), max(good_amounts)
    if not (rose or fell) or (field.good.grows and low <= now <= high):
        return None
    mark = decimal_mark(field.values, field.good.values)
    return Alarm(
        "broken" if abs(factor) > 1.7 or _has_other_precision(field) else "warning",
        f"the numbers are far {'larger' if rose else 'smaller'}: about {_number(now)} "
        f"against {_number(before)}, such as {quoted(field.values[0])}",
        lambda text: None if low <= (first_amount(text, mark) or 0) <= high else "is out of range",
    )


def _amounts(values: Sequence[str], earlier: Sequence[str] = ()) -> list[float]:
    """Return a field's numbers, if it is one number with at most a unit, and never negative."""
    short = [v for v in values if traits_of(v).amount is not None and traits_of(v).tokens <= 3]
    mark = decimal_mark(short, earlier) if is_ambiguous(" ".join(short)) else "."
    amounts = [amount for text in short if (amount := first_amount(text, mark)) is not None]
    is_numeric = len(amounts) >= 0.8 * len(values) and all(0 <= n < math.inf for n in amounts)
    return amounts if is_numeric else []


def _has_other_precision(field: FieldComparison) -> bool:
    usual = field.good.categories["decimals"].counts.most_common(1)[0][0]

    def is_usual(value: str) -> bool:
        return traits_of(value).decimals == usual

    return field.good_share(is_usual) >= 0.7 and field.share(is_usual) <= 0.2


def _number(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")
