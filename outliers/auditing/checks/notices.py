"""What is worth a look, and may well be meant."""

from collections.abc import Iterator

from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.phrases import counted
from outliers.text.words.language import UNKNOWN, language_name

_MAX_THIN_WORDS = 15
_MIN_LINKED_SHARE = 0.3
"""With fewer of its pages linked, the input is a sample or a list, and not a site."""


def thin_pages(evidence: Evidence) -> Iterator[AuditFinding]:
    site = evidence.site
    for row in evidence.ordinary:
        is_excused = site.structure.menu[row] or site.pages[row].leftover
        if site.lengths[row] <= _MAX_THIN_WORDS and not is_excused:
            reason = f"The page has {counted(int(site.lengths[row]), 'word')} of its own."
            detail = Detail(" ".join(evidence.blocks_of(row)))
            yield evidence.finding(row, "thin", "notice", reason, detail, "Thin pages")


def copies(evidence: Evidence) -> Iterator[AuditFinding]:
    site = evidence.site
    for row in evidence.ordinary:
        pair = (row, int(site.originals[row]))
        # A page that names the other as its canonical is a copy on purpose.
        named = {site.structure.row_of(key) for one in pair if (key := site.pages[one].canonical)}
        # "/" and "/index.html" are one page.
        is_other = site.structure.keys[pair[1]] != site.structure.keys[row]
        if is_other and not (len(named) == 1 and named <= set(pair)):
            path = site.path_of(pair[1])
            reason = f"The page has nearly all the wording of {path}."
            yield evidence.finding(row, "copy", "notice", reason, Detail(), f"Copies of {path}")


def orphans(evidence: Evidence) -> Iterator[AuditFinding]:
    site = evidence.site
    is_linked = (site.structure.inbound > 0) | site.structure.menu
    if is_linked[evidence.ordinary].sum() < max(2, _MIN_LINKED_SHARE * len(evidence.ordinary)):
        return
    for row in evidence.ordinary:
        if not is_linked[row] and site.originals[row] == row:
            reason, group = "No other page links to it.", "Pages that no link leads to"
            yield evidence.finding(row, "orphan", "notice", reason, Detail(), group)


def second_languages(evidence: Evidence) -> Iterator[AuditFinding]:
    site, usual = evidence.site, language_name(evidence.site.language)
    for row in evidence.ordinary:
        page = site.pages[row]
        if page.language in (site.language, UNKNOWN) or evidence.scores.is_translation[row]:
            continue
        if site.lengths[row] > _MAX_THIN_WORDS and not page.leftover:
            name = language_name(page.language)
            reason = f"The page is in {name}, and the site is in {usual}."
            yield evidence.finding(row, "language", "notice", reason, Detail(), f"Pages in {name}")
