"""Refuse pages from which nothing may be learned, such as another site's."""

from collections.abc import Mapping, Sequence
from unicodedata import category

from outliers.scrapers.repairing.deciding.field_decision import Decision
from outliers.scrapers.repairing.inputs.repair_input import RepairInput
from outliers.scrapers.repairing.inputs.same_site import MIN_FULL_PAGE_TEXTS, is_restyled
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import is_figure
from outliers.scrapers.repairing.writing.proposals import Proposal
from outliers.scrapers.selectors import compile_selector

_SIGNS_OF_THE_SITE = ("label", "same markup", "known values", "vocabulary")
_TIES = (
    *("old selector", "same markup", "known values", "label", "lead-in"),
    *("own name", "old names", "named by label", "declared", "declared by name"),
)
_MIN_LIST_LENGTH = 3


def refusal_of(
    inputs: RepairInput, each: str | None, decisions: Mapping[str, Decision]
) -> str | None:
    """Say why nothing found on these pages can be trusted, however well it seems to fit."""
    if refusal := page_refusal(inputs):
        return refusal
    if inputs.each and not each:
        return "the repeated records were not found"
    proposals = [decision.proposal for decision in decisions.values() if decision.proposal]
    if not proposals or any(page.site_match == "same" for page in inputs.pages):
        return None
    places = [proposal.place.evidence for proposal in proposals if proposal.place]
    has_sign = any(one.get(sign, 0) > 0.6 for one in places for sign in _SIGNS_OF_THE_SITE)
    olds = [example.page for example in inputs.examples if example.page]
    could_tell = (
        olds
        and min(len(olds[0].text_nodes), len(inputs.pages[0].parsed.text_nodes))
        >= MIN_FULL_PAGE_TEXTS
    )
    share = len(proposals) / len(decisions)
    is_plausible = (has_sign and share >= 0.5) or (not could_tell and share > 0.5)
    # Any two small pages have a heading and a number, so a fit alone shows nothing there.
    if is_plausible and (
        could_tell or not olds or _are_related(olds[0], inputs.pages[0].parsed, proposals)
    ):
        return None
    return "nothing shows that the new page is of the same site and kind as the old"


def page_refusal(inputs: RepairInput) -> str | None:
    for number, page in enumerate(inputs.pages, 1):
        if page.fault:
            which = f"new page {number}" if len(inputs.pages) > 1 else "the new page"
            return f"{which} cannot be used: {page.fault}"
    return None


def _are_related(old: ParsedPage, new: ParsedPage, proposals: Sequence[Proposal]) -> bool:
    return is_restyled(old, new) or any(
        _is_tied(one, new, len(proposals) == 1) for one in proposals
    )


def _is_tied(proposal: Proposal, page: ParsedPage, is_alone: bool) -> bool:
    """Tell whether more than its position, and being text, says that a place is the field."""
    if proposal.place is None:
        return False
    amount, texts = proposal.place.evidence.get, proposal.place.texts
    if len(texts) >= _MIN_LIST_LENGTH or any(amount(tie, 0) > 0.3 for tie in _TIES):
        return True
    found = compile_selector(proposal.selector).elements(page.root)
    if not is_figure(texts[0]) or any(page.regions.in_sentence[page.number[one]] for one in found):
        return False
    is_money = any(category(sign) == "Sc" for sign in texts[0])
    return amount("shape", 0) > 0.9 and (is_money or not is_alone)
