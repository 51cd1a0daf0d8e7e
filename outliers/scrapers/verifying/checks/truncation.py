"""Values that were cut at a fixed length, or with an ellipsis."""

import re

from outliers.scrapers.verifying.checks.comparison import (
    Alarm,
    FieldComparison,
    rise_alarm,
    severity,
)
from outliers.scrapers.verifying.checks.significance import fisher_p_value
from outliers.scrapers.verifying.flattening import unclipped
from outliers.scrapers.verifying.model.traits import LETTERS, traits_of
from outliers.scrapers.verifying.wording import percent, quoted

_ELLIPSIS = re.compile(r"(?:\.\.\.|…)\W{0,2}(?:(?:read |see |show )?more\W{0,2})?$", re.IGNORECASE)


def cut_at_one_length(field: FieldComparison) -> Alarm | None:
    """Values pile up at one length, which many good values exceed."""
    lengths = [unclipped(value)[1] for value in field.counts]
    limit = max(lengths)

    def is_cut(value: str) -> bool:
        # A cut after a space leaves one character less.
        return unclipped(value)[1] >= limit - 1 and value not in field.good.counts

    cut = [value for value in field.counts if is_cut(value)]
    good = [unclipped(value)[1] for value in field.good.counts]
    longer = sum(length > limit for length in good)
    if lengths.count(limit) < max(0.2 * len(lengths), 0.6 * len(cut)):
        return None
    if not any(LETTERS in traits_of(value).contents for value in cut):
        return None
    near = sum(limit - 1 <= length <= limit for length in good)
    if fisher_p_value(near, near + longer, len(cut), len(cut)) > 1e-3:
        return None
    if not _are_fragments(field, cut):
        return None
    return Alarm(
        severity(field.share(is_cut)),
        f"the values are truncated at {limit} characters, such as {quoted(cut[0])}; "
        f"{percent(longer / len(good))} of good values are longer",
        lambda value: f"is truncated at {limit} characters" if is_cut(value) else None,
    )


def _are_fragments(field: FieldComparison, cut: list[str]) -> bool:
    """One brand's model names are of one length too, but they end as names do."""
    words = field.good.sets["words"].counts
    cut = cut[:50]
    signs = 0
    for value in cut:
        stub = value.rpartition(" ")[2].lower()
        signs += any(other.startswith(value) for other in field.good.counts) or (
            any(word.startswith(stub) for word in words if word != stub)
        )
    endings = {value.rpartition(" ")[2] for value in cut if value[-1].isalpha()}
    return signs >= 0.2 * len(cut) or len(endings) >= max(8, 0.5 * len(cut))


def ellipses(field: FieldComparison) -> Alarm | None:
    return rise_alarm(
        field, _ELLIPSIS.search, ("are", "is cut short with an ellipsis"), 0.15, 0.005
    )
