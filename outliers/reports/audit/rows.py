"""What every form of an audit shares: findings with one cause as one row, and their names."""

from collections import Counter
from collections.abc import Iterable

from outliers.auditing.findings import AuditFinding, pages_read
from outliers.jobs.audit.review import ReviewedAudit
from outliers.phrases import counted, listed
from outliers.reports.ranking import skipped_tally

# For each kind: one finding, several, and what to do.
KINDS = {
    "cloaked": (
        "cloaked page",
        "cloaked pages",
        "Only code on the server can do this. Look for changed files, plug-ins and redirect rules.",
    ),
    "hidden": (
        "hidden block",
        "hidden blocks",
        "Readers do not see it, and search engines do. Look for it in the page's source.",
    ),
    "off-topic": (
        "page that does not belong",
        "pages that do not belong",
        "If nobody on your side wrote it, delete it and find out how it got there.",
    ),
    "links": (
        "stray set of links",
        "stray sets of links",
        "Links that are on every page come from the theme or a plug-in.",
    ),
    "passage": (
        "stray passage",
        "stray passages",
        "Text that is on every page comes from the theme or a plug-in.",
    ),
    "title": ("title that does not fit", "titles that do not fit", "Search results show these."),
    "dead-link": ("dead link", "dead links", "Mend the link on the pages that are named."),
    "placeholder": ("placeholder", "placeholders", "Fill it in, or take the page down."),
    "language": (
        "page in a second language",
        "pages in a second language",
        "If it is a translation, say so in the page's lang attribute.",
    ),
    "thin": ("thin page", "thin pages", "There is little on it beside the site's template."),
    "orphan": ("unlinked page", "unlinked pages", "Visitors can reach it only by its address."),
    "copy": ("copy", "copies", "A canonical link tells search engines which one counts."),
}


def rows_of(findings: Iterable[AuditFinding]) -> list[list[AuditFinding]]:
    """Gather the findings of each group where its worst one stands."""
    rows: dict[object, list[AuditFinding]] = {}
    for place, one in enumerate(findings):
        rows.setdefault((one.group, one.kind, one.level) if one.group else place, []).append(one)
    return list(rows.values())


def tally(findings: Iterable[AuditFinding]) -> list[str]:
    kinds = Counter(finding.kind for finding in findings)
    return [counted(count, *KINDS[kind][:2]) for kind, count in kinds.items()]


def summary(reviewed: ReviewedAudit) -> str:
    audit, problems = reviewed.audit, len(reviewed.problems)
    parts = [counted(problems, "problem") if problems else "No problems"]
    if notices := len(audit.findings) - problems:
        parts.append(counted(notices, "notice"))
    sentence = f"{listed(parts)} in {counted(pages_read(audit), 'page')}"
    if reviewed.accepted:
        sentence += f"; {len(reviewed.accepted):,} accepted"
    return sentence + (f"; {skipped_tally(audit.skipped)}." if audit.skipped else ".")
