"""Call one field intact, repaired or unresolved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.phrases import counted, shortened
from outliers.scrapers.repairing.deciding import checks
from outliers.scrapers.repairing.deciding.explaining import doubts_of, evidence_of, sightings_of
from outliers.scrapers.repairing.evidence.search import FieldSearch
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.similarity import is_figure
from outliers.scrapers.repairing.results import Candidate, Fix, RepairStatus, Sighting
from outliers.scrapers.repairing.writing.proposals import (
    PageShortlist,
    Proposal,
    heads,
    proposals_for,
    tried,
)
from outliers.scrapers.selectors import compile_selector
from outliers.scrapers.verifying import Profile

MIN_REPAIR_PROBABILITY = 0.7
"""The probability that a new selector needs, averaged over the pages."""
_MIN_INTACT_PROBABILITY = 0.35
"""The probability that the user's own selector needs."""
MIN_PAGE_PROBABILITY = 0.15
"""The least probability on any one page."""
_SIGNS_OF_CHANGE = (
    "not found",
    "not declared",
    "other label",
    "new label",
    "other field's values",
    "superseded",
    "other name",
    "template text",
    "unlike figure",
)
MAX_CANDIDATES = 3
MAX_OLD_VALUES = 20
_MAX_SIGHTED_PAGES = 3


@dataclass(frozen=True)
class Decision:
    status: RepairStatus
    reason: str
    proposal: Proposal | None = None


@dataclass(frozen=True)
class FieldDecider:
    """One field's evidence from every new page."""

    field: Field
    searches: Sequence[FieldSearch]
    on_pages: Sequence[PageShortlist]
    profile: Profile | None

    @cached_property
    def current(self) -> Proposal:
        text = self.field.selector.text
        proposal = tried(self.field, text, self.on_pages, None)
        texts = heads(proposal.values[0])
        places = (one for one in self.searches[0].shortlist.places if one.texts == texts)
        return Proposal(text, proposal.values, proposal.probabilities, next(places, None))

    @cached_property
    def proposals(self) -> list[Proposal]:
        return (
            proposals_for(self.field, self.on_pages, MAX_CANDIDATES)
            if len(self.field.values)
            else []
        )

    def decide(self) -> Decision:
        if not len(self.field.values):
            return Decision("unresolved", checks.NO_GOOD_VALUE)
        if self._is_unchanged:
            return Decision("intact", "it gives the known values", self.current)
        if self._still_holds and not self._objection(self.current):
            return Decision("intact", "its values and their place are as expected", self.current)
        best = next(iter(self.proposals), None)
        if best is None or (obstacle := self._why_unresolved(best)):
            why = obstacle if best else "nothing on the page resembles the field"
            return Decision("unresolved", f"{self._breakage}; {why}")
        if best.values == self.current.values:
            return Decision("intact", "its values and their place are as expected", self.current)
        return Decision("repaired", f"{self._breakage}; {self._proof(best)}", best)

    @property
    def _is_unchanged(self) -> bool:
        pairs = zip(self.searches, self.current.values, strict=True)
        return all(search.is_as_known(heads(values)) for search, values in pairs)

    @property
    def _still_holds(self) -> bool:
        current = self.current
        rivals = [on_page.shortlist.top_probability for on_page in self.on_pages]
        if self._is_in_old_layout and max(rivals) < MIN_REPAIR_PROBABILITY:
            return True
        if not any(current.values) or current.min_probability < MIN_PAGE_PROBABILITY:
            return False
        return current.probability >= max(_MIN_INTACT_PROBABILITY, 0.7 * sum(rivals) / len(rivals))

    @property
    def _is_in_old_layout(self) -> bool:
        """Items differ more than one old page can show: unusual values alone are no redesign."""
        place = self.current.place
        if place is None or place.is_vetoed:
            return False
        if any(place.evidence.get(sign, 0) > 0.3 for sign in _SIGNS_OF_CHANGE):
            return False
        pairs = zip(self.searches, self.current.values, strict=True)
        return all(one.is_in_old_markup and len(one.current) == len(found) for one, found in pairs)

    def _objection(self, proposal: Proposal) -> str | None:
        field, selector = self.field, compile_selector(proposal.selector)
        starts = (start for on_page in self.on_pages for start in on_page.starts)
        cells = [cell for start in starts if (cell := selector.values(start))]
        is_link = field.getter.attribute is not None
        good = checks.GoodField(field.name, field.values.texts, self.profile, is_link)
        # Under a selector that still holds, a whole catalogue's prices may well have changed.
        may_change = proposal.selector == field.selector.text and all(map(is_figure, good.texts))
        return checks.objection(cells, good, self._recrawled(proposal), may_change=may_change)

    def _recrawled(self, proposal: Proposal) -> tuple[int, int]:
        return checks.recrawled(proposal.values, [search.wanted for search in self.searches])

    def _probability_of(self, best: Proposal) -> float:
        """Two copies of the old values, as in a summary and a print view, are no rivals."""
        copies = [one for one in self.proposals if one.place and one.place.holds_old_values]
        return sum(one.probability for one in copies) if best in copies else best.probability

    def _why_unresolved(self, best: Proposal) -> str | None:
        if (
            best.min_probability < MIN_PAGE_PROBABILITY
            and max(one or 0 for one in best.probabilities) >= MIN_REPAIR_PROBABILITY
        ):
            page = best.probabilities.index(best.min_probability) + 1
            return f"no one selector holds on all the new pages: the best fails on page {page}"
        if (
            self._probability_of(best) < MIN_REPAIR_PROBABILITY
            or best.min_probability < MIN_PAGE_PROBABILITY
        ):
            rival = self.proposals[1].probability if len(self.proposals) > 1 else 0
            if rival > 0.2:
                return "two places are about as likely"
            if any(
                search.shortlist.top_probability >= MIN_REPAIR_PROBABILITY
                for search in self.searches
            ):
                return "the likeliest place is another field's, or out of step with the others"
            return "no place is likely enough"
        if best.place and best.place.is_mention:
            return "the old value is only mentioned, in another part of the page"
        objection = self._objection(best)
        return objection and f"the best candidate fails verification: {objection}"

    @property
    def _breakage(self) -> str:
        values = [value for search in self.searches for value in search.current.texts]
        if not values:
            return "the old selector matches nothing"
        if empty := sum(not len(search.current) for search in self.searches):
            return f"the old selector matches nothing on {counted(empty, 'page')}"
        more = f" and {len(values) - 1:,} more" * (len(values) > 1)
        doubts = doubts_of(self.current.place) if self.current.place else ""
        text = f"the old selector now gives {shortened(values[0], 40)!r}{more}"
        return f"{text} ({doubts})" if doubts else text

    def _proof(self, best: Proposal) -> str:
        text = evidence_of(best.place, "the new one") if best.place else ""
        agreeing, pages = self._recrawled(best)
        if pages > 1:
            text += f"; it gives the known values on {agreeing} of {pages} pages crawled again"
        return text

    def fix(self, decision: Decision) -> Fix:
        proposal, is_intact = decision.proposal, decision.status == "intact"
        return Fix(
            decision.status,
            proposal.selector if proposal else None,
            _joined(proposal) if proposal else [],
            [] if is_intact else list(map(_candidate, self.proposals)),
            decision.reason,
            self.field.selector.text,
            self._old_values(self.searches[0])[:MAX_OLD_VALUES],
            self._sightings() if decision.status == "unresolved" else [],
        )

    def _old_values(self, search: FieldSearch) -> list[str]:
        return (search.wanted or search.old or self.field.values).texts

    def _sightings(self) -> list[Sighting]:
        return [
            sighting
            for number, search in enumerate(self.searches[:_MAX_SIGHTED_PAGES], 1)
            for sighting in sightings_of(self._old_values(search), search.page, number)
        ]


def _joined(proposal: Proposal) -> list[str]:
    return [value for values in proposal.values for value in values]


def _candidate(proposal: Proposal) -> Candidate:
    reason = evidence_of(proposal.place, "it") if proposal.place else ""
    return Candidate(proposal.selector, _joined(proposal), round(proposal.probability, 3), reason)
