"""Filler text, starter pages and template code that went live."""

from collections.abc import Iterator

from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.phrases import shortened

WHOLE_PAGES = ("placeholder", "parked")
"""The problems of a page that a host put up."""
_MIN_PAGES_ON_TEMPLATES = 3


def placeholders(evidence: Evidence) -> Iterator[AuditFinding]:
    site = evidence.site
    found = {row: one for row in evidence.ordinary if (one := site.pages[row].leftover)}
    if sum(page.quotes_template_code for page in site.pages) >= _MIN_PAGES_ON_TEMPLATES:
        found = {row: one for row, one in found.items() if not one.is_code}
    for row, one in found.items():
        group = f"Placeholder: {shortened(one.block, 60)}"
        reason = f"The page shows {one.what}."
        yield evidence.finding(row, "placeholder", "problem", reason, Detail(one.block), group)
    for row, problem in site.problems.items():
        if problem.name in WHOLE_PAGES and not site.is_example[row]:
            reason = f"This is {problem.reason}."
            yield evidence.finding(row, "placeholder", "problem", reason, Detail())
