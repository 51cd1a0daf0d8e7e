"""Values that were scraped off an error page or a bot check."""

from outliers.scrapers.verifying.checks.comparison import Alarm, FieldComparison, severity
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.wording import percent, quoted
from outliers.text.pages.stand_ins import stand_in_by_text


def block_page_text(field: FieldComparison) -> Alarm | None:
    """Where a site blocks some requests, a field of titles fills with the block page's."""
    good = field.good.counts
    if field.good_share(lambda value: good[value] == 1) < 0.6:
        return None  # Among a few states, "Unavailable" is just one more.
    repeated = [value for value, count in field.counts.most_common(5) if count > 1]
    walls = {v for v in repeated if v not in good and traits_of(v).words and stand_in_by_text(v, v)}
    if not walls:
        return None
    share = field.share(walls.__contains__)
    return Alarm(
        severity(share),
        f"{percent(share)} of values come from an error or block page, "
        f"such as {quoted(min(walls))}",
        lambda value: "comes from an error or block page" if value in walls else None,
    )
