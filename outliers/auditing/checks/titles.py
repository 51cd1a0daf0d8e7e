"""Titles and descriptions that do not fit their page. Search results show these."""

from collections.abc import Iterator

from outliers.auditing.checks.wording import group_of, why, worst
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.reading.batch import Place


def stray_titles(evidence: Evidence) -> Iterator[AuditFinding]:
    for row, suspects in evidence.suspects(Place.TITLE, Place.DESCRIPTION).items():
        faults = [one for one in suspects if one.verdict.score > 0]
        if not faults:
            continue
        in_title = [one for one in faults if one.place == Place.TITLE]
        fault = worst(in_title or faults)
        texts = [evidence.site.pages[row].title] * bool(in_title)
        texts += [one.text for one in faults if one.place == Place.DESCRIPTION]
        what = "title" if in_title else "description"
        reason = f"The {what} {why(fault.verdict, 'does not fit the page')}."
        detail = Detail(" … ".join(dict.fromkeys(texts)), fault.verdict.score, fault.verdict.words)
        group = group_of(fault, f"Repeated {what}")
        yield evidence.finding(row, "title", "problem", reason, detail, group)
