"""The checks that a selector must pass before it is called intact or repaired."""

from collections.abc import Sequence

from outliers.phrases import counted
from outliers.scrapers.repairing.evidence.search import FieldSearch
from outliers.scrapers.repairing.parsing.matches import Values
from outliers.scrapers.repairing.parsing.page import ORIGIN
from outliers.scrapers.repairing.parsing.similarity import affordable, is_figure, similarity
from outliers.scrapers.repairing.writing.proposals import PageShortlist, Proposal
from outliers.scrapers.selectors import absolute_link, compile_selector
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.plausibility import why_foreign
from outliers.scrapers.verifying.profile import good_statistics, rules_of


def recrawled(proposal: Proposal, searches: Sequence[FieldSearch]) -> tuple[int, int]:
    """Return on how many pages the selector gives the known values, and how many have any."""
    pairs = [
        (search.wanted, Values(values))
        for search, values in zip(searches, proposal.values, strict=True)
        if search.wanted
    ]
    return sum(_mostly_same(wanted, found) for wanted, found in pairs), len(pairs)


def _mostly_same(wanted: Values, found: Values) -> bool:
    if not len(found):
        return False
    if not affordable(wanted.keys, found.keys):
        return 2 * len(set(wanted.keys) & set(found.keys)) >= len(set(wanted.keys))
    return bool(similarity(wanted.keys, found.keys).max(axis=1).mean() >= 0.5)


def objection(
    proposal: Proposal,
    searches: Sequence[FieldSearch],
    on_pages: Sequence[PageShortlist],
    profile: Profile | None,
) -> str | None:
    """Return why the selector's values cannot be right, if they cannot."""
    field = searches[0].field
    agreeing, pages = recrawled(proposal, searches)
    # Under a selector that still holds, a whole catalogue's prices may well have changed.
    may_change = proposal.selector == field.selector.text and all(
        map(is_figure, field.values.texts)
    )
    if pages > 1 and agreeing * 2 < pages and not may_change:
        return f"it gives the known values on {agreeing} of {counted(pages, 'page')} crawled again"
    cells = _cells(proposal, on_pages)
    is_link = field.getter.attribute is not None
    if profile and (broken := _broken_rule(profile, field.name, cells, is_link)):
        return f"it breaks a rule: {broken}"
    if pages and agreeing == pages:
        return None
    known = good_statistics(profile, field.name)
    good = known or FieldStatistics(field.values.texts)
    if is_link and ORIGIN.match(good.values[0]):
        cells = [[absolute_link(good.values[0], link) for link in cell] for cell in cells]
    return why_foreign(cells if known else [one for cell in cells for one in cell], good)


def _cells(proposal: Proposal, on_pages: Sequence[PageShortlist]) -> list[list[str]]:
    selector = compile_selector(proposal.selector)
    return [
        cell for on_page in on_pages for start in on_page.starts if (cell := selector.values(start))
    ]


def _broken_rule(profile: Profile, name: str, cells: list[list[str]], is_link: bool) -> str | None:
    """Return a rule that most records break. One odd record is for `verify` to report."""
    rule = rules_of(profile).fields.get(name)
    if rule is None:
        return None
    values = [value for cell in cells for value in cell]
    if is_link and rule.type == "url":
        values = [absolute_link("https://example.org/", link) for link in values]
    rule = rule.for_column(values, profile.fields[name].sample if name in profile.fields else ())
    faults = [f"{name} {fault}, but is {one!r}" for one in values if (fault := rule.violation(one))]
    return faults[0] if len(faults) * 2 > len(values) else None
