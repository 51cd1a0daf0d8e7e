"""Whether a field's values still look like its good ones: the learned part of the default."""

from collections.abc import Callable

from outliers.scrapers.verifying.checks.batch_features import batch_features, extends
from outliers.scrapers.verifying.checks.comparison import (
    ODD,
    PLAINLY_ODD,
    Alarm,
    FieldComparison,
    severity,
)
from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.model.differences import difference, typical
from outliers.scrapers.verifying.model.weights import BATCH_MODEL
from outliers.scrapers.verifying.wording import percent, quoted

WARNING_LOG_ODDS, BROKEN_LOG_ODDS = 0.7, 2.5
_CERTAIN = 0.995
_MINORITY_LIMITS = ((0.8, 0.12, 1e-5), (PLAINLY_ODD, 0.04, 0.002), (_CERTAIN, 0.02, 0.02))
"""How odd values must be, their least share, and the greatest p-value of so many."""


def changed_appearance(field: FieldComparison) -> Alarm | None:
    features = batch_features(field)
    log_odds = BATCH_MODEL.log_odds(features)
    # A few new names in place of a few old ones is what a sorted run looks like.
    if log_odds < (BROKEN_LOG_ODDS if features["other categories"] < -0.6 else WARNING_LOG_ODDS):
        return None
    if field.share(lambda value: field.odd_probability[value] > ODD) >= 0.15:
        reason, blame = _odd_values(field, ODD)
    else:
        reason, blame = _whole_batch(field, features)
    return Alarm("broken" if log_odds >= BROKEN_LOG_ODDS else "warning", reason, blame)


def odd_minority(field: FieldComparison) -> Alarm | None:
    """Find a break in too few rows to move the batch, if their values leave no doubt."""
    good, new = field.good.counts.total(), len(field.values)
    for limit, min_share, max_p_value in _MINORITY_LIMITS:
        odd = [
            count for value, count in field.counts.items() if field.odd_probability[value] > limit
        ]
        if not odd:
            continue
        if len(odd) < 3 and len(field.good.counts) < good / 4 and limit < _CERTAIN:
            continue  # Among a few categories, one oddly named newcomer fills many rows.
        share, before = sum(odd) / new, _good_odd_share(field, limit)
        is_rise = fisher_p_value(round(before * good), good, sum(odd), new) < max_p_value
        if is_rise and share >= min_share + 2 * before:
            return Alarm(severity(share), *_odd_values(field, limit))
    return None


def _good_odd_share(field: FieldComparison, limit: float) -> float:
    good = field.good
    return field.good_share(
        lambda v: good.counts[v] == 1 and good.leave_one_out_probability[v] > limit
    )


def _odd_values(field: FieldComparison, limit: float) -> tuple[str, Callable[[str], str | None]]:
    def blame(value: str) -> str | None:
        return difference(field.good, value) if field.good.odd_probability(value) > limit else None

    share = field.share(lambda value: field.odd_probability[value] > limit)
    example = field.example(lambda value: field.odd_probability[value] > limit)
    now = "and now none do" if share == 1 else f"but {percent(share)} of new ones do not"
    return (
        f"{percent(1 - _good_odd_share(field, limit))} of good values look like "
        f"{quoted(typical(field.good))}, {now}, such as {quoted(example)}, which {blame(example)}"
    ), blame


def _whole_batch(
    field: FieldComparison, features: dict[str, float]
) -> tuple[str, Callable[[str], str | None]]:
    good = field.good.counts
    example = max(
        field.counts, key=lambda value: field.odd_probability[value] * field.counts[value]
    )
    variety = (
        f"{len(field.counts):,} different in {len(field.values):,}, "
        f"against {len(good):,} in {good.total():,} good ones"
    )
    changes = {
        "varied": f"the values are new and far more varied ({variety})",
        "uniform": f"the values are new and repeat far more ({variety})",
        "extended": "known values now have more text after them",
        "last word": "many values now end in the same word",
        "last token": "the values now end differently",
        "fewer digits": "the values have fewer digits",
    }
    signs = {name: BATCH_MODEL.weights.get(name, 0) * features[name] for name in changes}
    sign = max(changes, key=signs.__getitem__)
    if sign == "extended" and signs[sign]:
        example = field.example(lambda value: extends(value, good))
    change = changes[sign] if signs[sign] > 0.5 else "the values as a whole look different"
    reason = f"{change}, such as {quoted(example)}; good ones look like "
    return reason + quoted(typical(field.good)), lambda value: None
