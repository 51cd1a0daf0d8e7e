"""Text that a loose selector takes along: markup, a label, or a second copy."""

import re

from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison, rise_alarm
from outliers.scrapers.verifying.model.differences import typical
from outliers.scrapers.verifying.model.leak_patterns import LEAK_PATTERNS
from outliers.scrapers.verifying.wording import quoted

_DOUBLED = re.compile(r"(.{2,})[ ,]\1|(\D.{3,})\2")
_LABEL = re.compile(r"[^\W\d][\w .#-]{0,24}(?::(?!//)|：)")


def leaked_markup(field: FieldComparison) -> Alarm | None:
    for name, pattern in LEAK_PATTERNS.items():
        # A few names with an ampersand or an accent are not news; a few closing tags are.
        min_share, max_p_value = (0.02, 0.06) if name == "HTML markup" else (0.05, 0.002)
        if alarm := rise_alarm(
            field, pattern.search, ("hold", f"holds {name}"), min_share, max_p_value
        ):
            return alarm
    return None


def doubled(field: FieldComparison) -> Alarm | None:
    """Pages repeat a text for screen readers or for phones, and a looser selector takes both."""
    return rise_alarm(field, _DOUBLED.fullmatch, ("hold", "holds the same text twice"), 0.15, 0.005)


def leaked_label(field: FieldComparison) -> Alarm | None:
    """A selector that has moved up to the parent takes "Price:" along."""
    label = _LABEL.match(field.counts.most_common(1)[0][0])
    if not label or field.share(lambda value: value.startswith(label[0])) < 0.9:
        return None
    if field.good_share(lambda value: value.startswith(label[0])):
        return None
    # Titles have colons of their own, and one series can fill a small batch.
    return Alarm(
        "warning" if field.good_share(_LABEL.match) else "broken",
        f"the values now start with the label {quoted(label[0])}, such as "
        f"{quoted(field.example(_LABEL.match))}; good ones look like {quoted(typical(field.good))}",
        lambda value: "starts with a label" if value.startswith(label[0]) else None,
    )
