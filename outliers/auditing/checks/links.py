"""Links to other hosts whose words or address do not belong."""

from collections.abc import Iterator

from outliers.auditing.checks.wording import by_cause, hosts_of, links_text, why, worst
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.reading.batch import Place
from outliers.auditing.suspects import Suspect, context
from outliers.phrases import listed


def stray_links(evidence: Evidence) -> Iterator[AuditFinding]:
    for row, links in bad_links(evidence).items():
        text = " ".join(evidence.blocks_of(row, own=False))
        for alike in by_cause(links):
            verdict, hosts = worst(alike).verdict, listed(hosts_of(alike), 3)
            if verdict.score <= 0:
                continue
            subject = "A link" if len(alike) == 1 else f"A set of {len(alike)} links"
            reason = f"{subject} to {hosts} {why(verdict, 'has nothing to do with the site')}."
            detail = Detail(links_text(alike), verdict.score, verdict.words, *_around(alike, text))
            group = f"Links to {hosts}"
            yield evidence.finding(row, "links", "problem", reason, detail, group)


def bad_links(evidence: Evidence) -> dict[int, list[Suspect]]:
    """Return each page's bad links that a reader sees, with the doubtful ones beside them."""
    found = {}
    for row, links in evidence.suspects(Place.LINK).items():
        shown = [link for link in links if link.hiding is None]
        if any(link.verdict.score > 0 for link in shown):
            found[row] = shown
    return found


def _around(links: list[Suspect], text: str) -> tuple[str, str]:
    """Return the text before the first link, and after the last."""
    first, last = links[0].wording, links[-1].wording
    start = text.find(first) if first else -1
    end = text.find(last, start) if last and start >= 0 else -1
    if end < 0:
        return "", ""
    return context(text[:start], text[end + len(last) :])
