"""Hidden text and links. Sites hide menus and tabs too, so what is hidden must also be doubtful."""

from collections import defaultdict
from collections.abc import Iterator

from outliers.auditing.checks.wording import group_of, hosts_of, links_text, why, worst
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.reading.batch import Place
from outliers.auditing.reading.styles import CAMOUFLAGED, TINY, Hiding
from outliers.auditing.suspects import Suspect
from outliers.phrases import listed

# How far below the line for visible text a hidden one is still a problem, in log-odds.
_ALLOWANCE = 2.0
_FURTIVE_ALLOWANCE = 5.0
_LINK_ALLOWANCE = 1.0
_MIN_FURTIVE_WORDS = 5
"""An icon's label is hidden furtively too."""
_ONLY_FOR_ROBOTS = (TINY, CAMOUFLAGED)
"""Much text that is hidden in these ways is a fault on any subject: it is keyword stuffing."""


def hidden_parts(evidence: Evidence) -> Iterator[AuditFinding]:
    found = evidence.suspects(Place.HIDDEN_BLOCK, Place.HIDDEN_PART, Place.LINK)
    for row, suspects in found.items():
        parts = defaultdict(list)
        for suspect in suspects:
            if suspect.hiding:
                parts[suspect.part, suspect.hiding].append(suspect)
        for (_, hiding), own in parts.items():
            if faults := _faults(own, hiding):
                yield _finding(evidence, row, hiding, own, faults)


def _faults(suspects: list[Suspect], hiding: Hiding) -> list[Suspect]:
    words = sum(len(one.text.split()) for one in suspects if one.place != Place.HIDDEN_BLOCK)
    is_furtive = hiding.is_furtive and words >= _MIN_FURTIVE_WORDS
    allowance = _FURTIVE_ALLOWANCE if is_furtive else _ALLOWANCE
    return [
        one
        for one in suspects
        if one.verdict.spam > -allowance
        or one.verdict.stray
        > (-_LINK_ALLOWANCE if one.place == Place.LINK else _ALLOWANCE) - allowance
        or (one.verdict.is_long_and_hidden and hiding in _ONLY_FOR_ROBOTS)
    ]


def _finding(
    evidence: Evidence, row: int, hiding: Hiding, suspects: list[Suspect], faults: list[Suspect]
) -> AuditFinding:
    fault = worst(faults)
    links = [one for one in suspects if one.place == Place.LINK]
    blocks = [one for one in faults if one.place == Place.HIDDEN_BLOCK]
    whole = [one for one in suspects if one.place == Place.HIDDEN_PART]
    prose = " ".join(one.text for one in (whole if set(whole) & set(faults) else blocks or whole))
    is_only_links = len(prose) <= sum(len(link.wording) + 3 for link in links)
    urls = ", ".join(dict.fromkeys(link.url for link in links))
    text = links_text(links) if is_only_links else " → ".join(filter(None, [prose, urls]))
    subject = f"Text with links to {listed(hosts_of(links), 3)}" if links else "Text"
    fits = fault.verdict.score < -_FURTIVE_ALLOWANCE
    claim = "serves no reader" if fits else why(fault.verdict, "does not fit the page")
    around = (blocks[0].before, blocks[-1].after) if blocks else ("", "")
    detail = Detail(text, fault.verdict.score, fault.verdict.words, *around)
    reason = f"{subject} is hidden {hiding.how}, and {claim}."
    group = group_of(fault, "Hidden on several pages")
    return evidence.finding(row, "hidden", "problem", reason, detail, group)
