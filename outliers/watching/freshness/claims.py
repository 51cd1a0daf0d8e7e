"""The dates that a page claims for itself."""

import re
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from outliers.text.formats.front_matter import split_front_matter
from outliers.text.pages.structured_data import StructuredData, first_text
from outliers.watching.changes.reading import in_utc

_META_NAMES = (
    "article:modified_time",
    "og:updated_time",
    "datemodified",
    "dcterms.modified",
    "dc.date.modified",
    "last-modified",
    "last_modified",
    "revised",
)
_FRONT_MATTER_KEYS = "lastmod last_modified_at last_update last_updated updated modified"


class Claim(NamedTuple):
    time: datetime
    source: str


def claim(text: str | None, source: str) -> list[Claim]:
    """Return the claim, or none if the date is neither in ISO 8601 nor as HTTP writes it."""
    text = (text or "").strip()
    if re.fullmatch(r"\d{4}(?:-\d\d)?", text):  # A sitemap may give just a year, or a month.
        text = f"{text}-01-01"[:10]
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            return [Claim(in_utc(parse(text)), source)]
        except (ValueError, OverflowError):
            continue
    return []


def claims_in_html(html: str) -> list[Claim]:
    data = StructuredData(html)
    dates = [(date, "meta tag") for name in _META_NAMES for date in data.meta.get(name, ())]
    # An item's further dates belong to comments or related articles.
    for items, source in (data.microdata, "meta tag"), (data.json_ld, "JSON-LD"):
        dates += [(first_text(item, "dateModified") or "", source) for item in items]
    return [found for date, source in dates for found in claim(date, source)]


def claims_in_markdown(text: str) -> list[Claim]:
    settings = split_front_matter(text)[0]
    dates = map(settings.get, _FRONT_MATTER_KEYS.split())
    return [found for date in dates for found in claim(date, "front matter")]
