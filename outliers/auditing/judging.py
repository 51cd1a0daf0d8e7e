"""Run the checks on a site, and put their findings in order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from outliers.auditing.checks import CHECKS
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import Audit, AuditFinding, FindingKind, detail_of
from outliers.auditing.model import bundled_weights
from outliers.auditing.site import Site
from outliers.phrases import counted, listed

_MIN_SOUND_PAGES = 8
_ORDER = {kind: place for place, kind in enumerate(get_args(FindingKind))}


def judge(site: Site, others: Iterable[AuditFinding] = ()) -> Audit:
    """`others` are the findings that took more than the documents to make."""
    evidence = Evidence(site, bundled_weights())
    findings = [*others, *(finding for check in CHECKS for finding in check(evidence))]
    sizes = Counter(finding.group for finding in findings)
    findings = [one if sizes[one.group] > 1 else replace(one, group=None) for one in findings]
    findings.sort(key=_badness)
    return Audit(tuple(findings), site.skipped(), _remarks(evidence), int(site.judged.sum()))


def _badness(finding: AuditFinding) -> tuple[bool, int, float, str, str]:
    strength = round(detail_of(finding).strength, 2)
    return finding.level != "problem", _ORDER[finding.kind], -strength, finding.id, finding.excerpt


def _remarks(evidence: Evidence) -> tuple[str, ...]:
    site, remarks = evidence.site, []
    read, foreign = int(site.judged.sum()), int(evidence.off_topic.sum())
    if site.readable.sum() < _MIN_SOUND_PAGES:
        remarks.append(
            f"With only {counted(read, 'page')}, little is known of the site's subject: "
            "plain spam is found, but what is merely out of place is not."
        )
    if 4 * foreign > read:
        remarks.append(
            f"{foreign:,} of {read:,} pages do not belong. The home page and its menus were taken "
            "to say what the site is; --like gives other examples."
        )
    trades = [
        name
        for name, is_own in zip(
            site.vocabulary.trades.names, evidence.words.own_trades, strict=True
        )
        if is_own
    ]
    if trades:
        remarks.append(
            f"The site's main pages have the words of {listed(trades)}, so those were not held "
            "against any page."
        )
    if unread := int((site.is_example & ~site.readable).sum()):
        remarks.append(f"{counted(unread, 'example')} could not be read.")
    return tuple(remarks)
