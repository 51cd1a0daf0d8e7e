"""Choose the one selector that gives the likeliest values on every new page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from outliers.scrapers.repairing.evidence.shortlist import Place, Shortlist
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.matches import unwrapped
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import MAX_COMPARED, key_of
from outliers.scrapers.repairing.writing.steps import Hints
from outliers.scrapers.repairing.writing.writer import SelectorStyle, Target, selectors_for
from outliers.scrapers.selectors import Element, Selector, compile_selector

Levels = tuple[ParsedPage, list[list[int]]]
"""A page, with each set of its elements that could serve as the records."""

_MIN_RELATIVE_ODDS = 0.002
_MAX_SOUP_TRIES = 6
_MAX_PROPOSING_PAGES = 3


@dataclass(frozen=True)
class PageShortlist:
    """A field's shortlist on one page, and the records from which its selector starts there."""

    page: ParsedPage
    shortlist: Shortlist
    scopes: Sequence[int] = ()

    @property
    def starts(self) -> list[Element]:
        return [self.page.elements[index] for index in self.scopes or [0]]

    def values(self, selector: Selector) -> list[str]:
        return [value for start in self.starts for value in selector.values(start)]


@dataclass(frozen=True)
class Proposal:
    """A selector, tried on every page."""

    selector: str
    values: list[list[str]]
    probabilities: list[float | None]
    """None where the page rightly gives nothing."""
    place: Place | None

    @property
    def probability(self) -> float:
        return fmean([one for one in self.probabilities if one is not None] or [0])

    @property
    def min_probability(self) -> float:
        return min((one for one in self.probabilities if one is not None), default=0)


def tried(
    field: Field, text: str, on_pages: Sequence[PageShortlist], place: Place | None
) -> Proposal:
    selector = compile_selector(text)
    values = [on_page.values(selector) for on_page in on_pages]
    probabilities = [
        _probability(field, on_page, found) for on_page, found in zip(on_pages, values, strict=True)
    ]
    return Proposal(text, values, probabilities, place)


def _probability(field: Field, on_page: PageShortlist, values: list[str]) -> float | None:
    shortlist = on_page.shortlist
    if values:
        return shortlist.probability(heads(values))
    return None if field.is_optional and shortlist.top_probability < 0.5 else 0


def heads(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(value[:MAX_COMPARED] for value in values)


def proposals_for(field: Field, on_pages: Sequence[PageShortlist], most: int) -> list[Proposal]:
    """Return selectors for the leading places, the likeliest first."""
    proposals: list[Proposal] = []
    surest = sorted(
        range(len(on_pages)), key=lambda number: -on_pages[number].shortlist.top_probability
    )
    for number in surest[:_MAX_PROPOSING_PAGES]:
        for rank, place in enumerate(on_pages[number].shortlist.leaders[:most]):
            if rank and place.odds < _MIN_RELATIVE_ODDS * on_pages[number].shortlist.places[0].odds:
                continue
            is_written = any(heads(one.values[number]) == place.texts for one in proposals)
            if is_written and (rank or any(_is_unbeatable(one, on_pages) for one in proposals)):
                continue
            if proposal := _best_selector(field, on_pages, number, place, is_leader=not rank):
                proposals.append(proposal)
    ranked = sorted(proposals, key=lambda proposal: -proposal.probability)
    distinct: dict[str, Proposal] = {}
    for proposal in ranked:
        distinct.setdefault(repr(proposal.values), proposal)
    return list(distinct.values())[:most]


def _is_unbeatable(proposal: Proposal, on_pages: Sequence[PageShortlist]) -> bool:
    return all(
        probability is None or probability >= on_page.shortlist.top_probability
        for probability, on_page in zip(proposal.probabilities, on_pages, strict=True)
    )


def _best_selector(
    field: Field, on_pages: Sequence[PageShortlist], number: int, place: Place, is_leader: bool
) -> Proposal | None:
    """Return the most natural selector of a place, unless a clumsier one holds on more pages."""
    on_page = on_pages[number]
    best, doubted = None, 0
    for text in candidate_selectors(field, on_page, place):
        if heads(on_page.values(compile_selector(text))) != place.texts:
            continue
        proposal = tried(field, text, on_pages, place)
        if not is_leader:
            return proposal
        is_portable = bool(on_page.scopes) or on_page.page.soup.agrees(text)
        merit = (round(proposal.probability, 2), is_portable)
        if best is None or merit > best[0]:
            best = merit, proposal
        doubted += not is_portable
        if _is_unbeatable(proposal, on_pages) and (is_portable or doubted >= _MAX_SOUP_TRIES):
            break
    return best[1] if best else None


def candidate_selectors(field: Field, on_page: PageShortlist, place: Place) -> Iterator[str]:
    own = field.selector
    target = Target(on_page.page, place.elements, place.getter, on_page.scopes)
    style = SelectorStyle(own.is_xpath, field.getter.own_text)
    function = own.text.partition("(")[0] if unwrapped(own) is not own else ""
    for _, text in selectors_for(target, hints_for(field, on_page.page, place), style):
        yield f"{function}({text})" if function else text


def hints_for(field: Field, page: ParsedPage, place: Place) -> Hints:
    item_keys = [key_of(text[:80]) for text in (*place.texts[:20], page.heading_text) if text]
    scraped = frozenset(key for example in field.examples[:20] for key in example.keys)
    return Hints(field.name_words | field.selector_words, item_keys, scraped)


def record_selector(levels_by_page: Sequence[Levels], old: Selector | None) -> str | None:
    """Return a selector that matches one level of the records on every page.

    Failing that, it also matches their like that hold no field, such as a table's header row.
    """
    widened = [(page, [_with_like(page, one) for one in levels]) for page, levels in levels_by_page]
    if old and any(_matches_a_level(old.text, one) for one in (levels_by_page, widened)):
        return old.text
    style = SelectorStyle(xpath=bool(old and old.is_xpath))
    return _written_for(levels_by_page, style) or _written_for(widened, style)


def _with_like(page: ParsedPage, level: list[int]) -> list[int]:
    """Add the siblings of the same tag."""
    kinds = {(page.parents[index], page.tags[index]) for index in level}
    return [i for i, kind in enumerate(zip(page.parents, page.tags, strict=True)) if kind in kinds]


def _matches_a_level(text: str, levels_by_page: Sequence[Levels]) -> bool:
    selector = compile_selector(text)
    return all(
        [page.number[one] for one in selector.elements(page.root)] in levels
        for page, levels in levels_by_page
    )


def _written_for(levels_by_page: Sequence[Levels], style: SelectorStyle) -> str | None:
    page, levels = max(levels_by_page, key=lambda pair: len(pair[1][0]))
    texts = [page.text_of(index, 80) for index in levels[0][:20]]
    hints = Hints(frozenset({"item", "card", "product", "result"}), list(map(key_of, texts)))
    written = [
        (cost - height / 100, text)
        for height, level in enumerate(levels[-6:])
        for cost, text in islice(selectors_for(Target(page, level, exact=True), hints, style), 20)
    ]
    return next((one for _, one in sorted(written) if _matches_a_level(one, levels_by_page)), None)
