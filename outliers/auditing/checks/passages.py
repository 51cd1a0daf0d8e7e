"""Passages that belong neither to their page nor to the site."""

from collections.abc import Iterator

from outliers.auditing.checks.links import bad_links
from outliers.auditing.checks.wording import by_cause, group_of, why, worst
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail, Level
from outliers.auditing.model import MIN_NOTICE_SCORE
from outliers.auditing.reading.batch import Place
from outliers.auditing.suspects import Suspect
from outliers.text.words.splitting import split_words

_MIN_WORDS_BESIDE_LINKS = 8


def stray_passages(evidence: Evidence) -> Iterator[AuditFinding]:
    links = bad_links(evidence)
    for row, suspects in evidence.suspects(Place.MAIN, Place.SIDE).items():
        if evidence.site.pages[row].leftover:
            suspects = [one for one in suspects if one.verdict.spam > 0]
        faults = [one for one in suspects if one.verdict.score > 0]
        faults = [one for one in faults if not _is_only_links(one, links.get(row, []))]
        for alike in by_cause(faults):
            yield _finding(evidence, row, alike)
        doubts = [one for one in suspects if one.verdict.score > MIN_NOTICE_SCORE]
        if doubts and not faults and row not in links and worst(doubts).verdict.score <= 0:
            yield _finding(evidence, row, [worst(doubts)])


def _finding(evidence: Evidence, row: int, faults: list[Suspect]) -> AuditFinding:
    fault = worst(faults)
    level: Level
    subject = "A passage" if len(faults) == 1 else f"Text in {len(faults)} places"
    if fault.verdict.score > 0:
        level, claim = "problem", why(fault.verdict, "fits neither its page nor the site")
    else:
        level, claim = "notice", why(fault.verdict._replace(trade=""), "stands out from its page")
    text, verdict = " … ".join(one.text for one in faults), fault.verdict
    detail = Detail(text, verdict.score, verdict.words, faults[0].before, faults[-1].after)
    group = group_of(fault, "Repeated passage")
    return evidence.finding(row, "passage", level, f"{subject} {claim}.", detail, group)


def _is_only_links(passage: Suspect, links: list[Suspect]) -> bool:
    """Whether the links are all that is wrong with it, as when they are added to a footer."""
    rest = passage.text
    for link in links:
        rest = rest.replace(link.wording, "")
    if rest == passage.text:
        return False
    telling = split_words(" ".join(passage.verdict.words))
    is_innocent = passage.verdict.stray <= 0 and set(split_words(rest)).isdisjoint(telling)
    return len(rest.split()) < _MIN_WORDS_BESIDE_LINKS or (passage.repeats > 1 and is_innocent)
