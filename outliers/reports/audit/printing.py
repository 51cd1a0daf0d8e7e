"""An audit as a table, JSON, JSON Lines, CSV, bare ids or a notification."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from outliers.auditing.findings import AuditFinding, detail_of
from outliers.jobs.audit.review import ReviewedAudit
from outliers.phrases import counted, listed, shortened
from outliers.reports.audit.rows import KINDS, rows_of, summary, tally
from outliers.reports.data import print_json, write_csv, write_jsonl
from outliers.reports.notifications import Notification
from outliers.reports.ranking import print_rest, print_skipped
from outliers.reports.terminal import Column, plain, print_table, remark

_KEYS = ("id", "kind", "level", "reason", "excerpt", "group")
_MAX_PROBLEM_ROWS = 100
_MAX_NOTICE_ROWS = 10
_MAX_NOTIFIED_ROWS = 20
_MAX_NOTIFIED_FINDINGS = 200
_EXCERPT_WIDTH = 110


def print_audit(reviewed: ReviewedAudit, form: str, every_row: bool) -> None:
    audit = reviewed.audit
    records, skips = map(_record, audit.findings), map(asdict, audit.skipped)
    if form == "table":
        _print_tables(reviewed, every_row)
    elif form == "json":
        accepted = {"accepted": list(map(_record, reviewed.accepted))} if reviewed.accepted else {}
        print_json({"findings": list(records), "skipped": list(skips), **accepted})
    elif form == "jsonl":
        write_jsonl(chain(records, skips))
    elif form == "csv":
        write_csv(_KEYS, chain(records, skips))
    else:
        for id in dict.fromkeys(finding.id for finding in reviewed.problems):
            print(plain(id))
    if form not in ("table", "json") and (reviewed.accepted or (form == "urls" and audit.skipped)):
        remark(summary(reviewed))
    for line in audit.remarks:
        remark(line)


def audit_notification(reviewed: ReviewedAudit, site: str) -> Notification:
    """A chat would make links of a spammer's hosts, so its lines name only the site's own paths."""
    problems = reviewed.problems
    rows = rows_of(problems)
    lines = [f"Too little was read: {cause}." for cause in reviewed.unread]
    lines += [f"{listed(tally(problems), len(KINDS))}."] * bool(problems)
    lines += [f"{row[0].kind}: {_pages(row)}" for row in rows[:_MAX_NOTIFIED_ROWS]]
    if len(rows) > _MAX_NOTIFIED_ROWS:
        lines.append(f"… and {len(rows) - _MAX_NOTIFIED_ROWS:,} more")
    data = {
        "site": site,
        "problems": len(problems),
        "unread": list(reviewed.unread),
        "findings": list(map(_record, problems[:_MAX_NOTIFIED_FINDINGS])),
    }
    return Notification(f"{site}: {listed(reviewed.faults)}", lines, "broken", data)


def _record(finding: AuditFinding) -> dict[str, Any]:
    return {key: getattr(finding, key) for key in _KEYS}


def _print_tables(reviewed: ReviewedAudit, every_row: bool) -> None:
    findings = reviewed.audit.findings
    rows = shown = [[one] for one in findings] if every_row else rows_of(findings)
    if not every_row:
        problems = [row for row in rows if row[0].level == "problem"]
        shown = problems[:_MAX_PROBLEM_ROWS] + rows[len(problems) :][:_MAX_NOTICE_ROWS]
    if shown:
        print_table(
            [Column("level", wrap=False), Column("kind", wrap=False), Column("page")],
            [[row[0].level, row[0].kind, _pages(row)] for row in shown],
            ["bold red" if row[0].level == "problem" else "" for row in shown],
            notes=[_note(row) for row in shown],
        )
        print_rest(len(findings) - sum(map(len, shown)))
    dead = {one.id for one in (*findings, *reviewed.accepted) if one.kind == "dead-link"}
    print_skipped([skip for skip in reviewed.audit.skipped if skip.id not in dead], every_row)
    print(plain(summary(reviewed)))


def _pages(row: Sequence[AuditFinding]) -> str:
    path = shortened(detail_of(row[0]).path, 200)
    return path if len(row) == 1 else f"{path} and {counted(len(row) - 1, 'more page')}"


def _note(row: Sequence[AuditFinding]) -> list[str]:
    first = row[0]
    is_quoted = first.level == "problem" and first.kind != "dead-link" and first.excerpt
    return [first.reason, *[f'"{shortened(first.excerpt, _EXCERPT_WIDTH)}"'] * bool(is_quoted)]
