"""The checks. Each takes the evidence and yields findings."""

from outliers.auditing.checks import (
    dead_links,
    destinations,
    hidden,
    links,
    notices,
    pages,
    passages,
    placeholders,
    titles,
)

CHECKS = (
    pages.off_topic_pages,
    passages.stray_passages,
    hidden.hidden_parts,
    links.stray_links,
    destinations.stray_destinations,
    titles.stray_titles,
    dead_links.dead_links,
    placeholders.placeholders,
    notices.thin_pages,
    notices.copies,
    notices.orphans,
    notices.second_languages,
)
