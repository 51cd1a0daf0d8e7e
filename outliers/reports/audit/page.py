"""An audit as one HTML page, for an owner who may have been sent nothing else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from outliers.auditing.findings import AuditFinding, detail_of, pages_read
from outliers.files import PathLike
from outliers.jobs.accepting.accepted import AcceptedFinding
from outliers.jobs.audit.review import ReviewedAudit, sketch_for
from outliers.phrases import counted, listed, shortened
from outliers.reports.accepting import AcceptForm
from outliers.reports.audit.rows import KINDS, rows_of
from outliers.reports.pages import web_link, write_page
from outliers.reports.terminal import plain
from outliers.text.words.passages import MarkedText

MAX_ROWS = 200
"""Of each kind and level."""
MAX_LISTED = 50
"""Of the pages of a group, and of those that hold one dead link."""
_HARMLESS = ("placeholder", "thin", "copy", "language")
_SAME_TEXT_EVERYWHERE = ("hidden", "links", "passage", "title", "placeholder")
_MIN_PAGES_FOR_A_PATTERN = 5
_UNUSUAL = {
    kind: (f"unusual {noun}", f"unusual {noun}s", "It is probably your own, but it stands out.")
    for kind, noun in (("off-topic", "page"), ("passage", "passage"))
}


@dataclass(frozen=True)
class Section:
    anchor: str
    heading: str
    advice: str
    rows: list[list[AuditFinding]]


def write_audit_page(
    reviewed: ReviewedAudit, form: AcceptForm, site: str, now: datetime, path: PathLike
) -> None:
    audit = reviewed.audit
    findings = (*audit.findings, *reviewed.accepted)
    infected = {one.id for one in findings if one.kind not in _HARMLESS}
    dead = {one.id for one in findings if one.kind == "dead-link"}

    def link_to(finding: AuditFinding) -> str | None:
        """A page that holds spam may hold worse, so only the harmless are linked."""
        return None if finding.id in infected else web_link(detail_of(finding).url)

    def entries(row: Sequence[AuditFinding]) -> list[AcceptedFinding]:
        sketches = list(map(sketch_for, row))
        is_one_text = row[0].kind in _SAME_TEXT_EVERYWHERE and len(set(sketches)) == 1
        if is_one_text and len(row) >= _MIN_PAGES_FOR_A_PATTERN:
            return [form.accepted.entry_for(None, row[0].kind, row[0].excerpt, sketches[0])]
        pairs = zip(row, sketches, strict=True)
        return [form.accepted.entry_for(f.id, f.kind, f.excerpt, sketch) for f, sketch in pairs]

    write_page(
        path,
        "audit.html",
        site=site,
        date=f"{now.day} {now:%B %Y}",
        read=counted(pages_read(audit), "page"),
        reviewed=reviewed,
        problems=_sections(reviewed.problems),
        notices=_sections([one for one in audit.findings if one.level == "notice"]),
        accepted=rows_of(reviewed.accepted),
        skipped=[skip for skip in audit.skipped if skip.id not in dead],
        unread=listed(reviewed.unread),
        form=form,
        entries=entries,
        detail=detail_of,
        link_to=link_to,
        marked=_marked,
        text=lambda text, width=200: plain(shortened(text, width)),
        most_rows=MAX_ROWS,
        most_listed=MAX_LISTED,
    )


def _sections(findings: Sequence[AuditFinding]) -> list[Section]:
    sections = []
    for kind, wording in KINDS.items():
        if own := [finding for finding in findings if finding.kind == kind]:
            level = own[0].level
            one, many, advice = _UNUSUAL.get(kind, wording) if level == "notice" else wording
            heading = counted(len(own), one, many)
            sections.append(Section(f"{level}-{kind}", heading, advice, rows_of(own)))
    return sections


def _marked(finding: AuditFinding) -> list[MarkedText]:
    """Mark the text at fault between its neighbours, or in a whole page the telling words."""
    detail, excerpt = detail_of(finding), plain(finding.excerpt)
    if finding.kind not in ("off-topic", "thin"):
        before, after = plain(detail.before), plain(detail.after)
        pieces = [before and f"… {before} ", excerpt, after and f" {after} …"]
        return [MarkedText(piece, marked=place == 1) for place, piece in enumerate(pieces) if piece]
    if not detail.words:
        return [MarkedText(excerpt)]
    words = "|".join(map(re.escape, detail.words))
    pieces = re.split(rf"\b((?:{words})\w*)", excerpt, flags=re.IGNORECASE)
    return [MarkedText(piece, marked=place % 2 == 1) for place, piece in enumerate(pieces) if piece]
