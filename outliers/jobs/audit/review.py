"""Set an audit's accepted findings apart, and say what fails a check."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from outliers.auditing.findings import Audit, AuditFinding, FindingKind, detail_of, pages_read
from outliers.auditing.site import Site
from outliers.jobs.accepting.accepted import Accepted
from outliers.jobs.checking import unread_faults
from outliers.phrases import counted
from outliers.text.document import problem_of
from outliers.text.words.sketches import sketch_of

_sketch_of = lru_cache(1_000)(sketch_of)


@dataclass(frozen=True)
class ReviewedAudit:
    audit: Audit
    """Without the accepted findings."""
    accepted: tuple[AuditFinding, ...]
    changed: frozenset[tuple[str, str]]
    """The id and the kind of each open finding that was once accepted with other words."""
    unread: tuple[str, ...]
    """Why too little was read to trust the result, if so."""

    @property
    def problems(self) -> list[AuditFinding]:
        return [finding for finding in self.audit.findings if finding.level == "problem"]

    @property
    def faults(self) -> list[str]:
        problems = len(self.problems)
        return [counted(problems, "problem")] * bool(problems) + list(self.unread)


def sketch_for(finding: AuditFinding) -> str:
    return _sketch_of(detail_of(finding).text)


def review(audit: Audit, site: Site, accepted: Accepted, *, cloaking: bool) -> ReviewedAudit:
    passed: list[AuditFinding] = []
    still_open: list[AuditFinding] = []
    for one in audit.findings:
        is_covered = accepted and accepted.covers(
            one.id, detail_of(one).url, one.kind, sketch_for(one)
        )
        (passed if is_covered else still_open).append(one)
    changed = frozenset(
        (one.id, one.kind)
        for one in still_open
        if accepted and accepted.has_changed(one.id, detail_of(one).url, one.kind)
    )
    skipped = [
        skip
        for skip in audit.skipped
        if not (accepted.covers_page(skip.id) or accepted.covers(skip.id, None, "unread", ""))
    ]
    unread = unread_faults(pages_read(audit), skipped)
    barred = Counter(problem_of(skip).name for skip in skipped)["disallowed"]
    if barred > pages_read(audit):
        total = barred + pages_read(audit)
        unread.append(f"{barred:,} of {total:,} pages not read (robots.txt disallows them)")
    kinds = {kind for kind in get_args(FindingKind) if cloaking or kind != "cloaked"}
    pages = [(name.id, name.url) for name in site.names] + [(one.id, None) for one in passed]
    remarks = (*audit.remarks, *accepted.remarks(pages, kinds))
    audit = replace(audit, findings=tuple(still_open), remarks=remarks)
    return ReviewedAudit(audit, tuple(passed), changed, tuple(unread))
