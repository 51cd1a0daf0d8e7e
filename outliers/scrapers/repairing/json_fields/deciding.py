"""Call one JSON field intact, repaired or unresolved, by the standard that a selector must meet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened
from outliers.scrapers.repairing.deciding import checks
from outliers.scrapers.repairing.deciding.field_decision import (
    MAX_CANDIDATES,
    MAX_OLD_VALUES,
    MIN_PAGE_PROBABILITY,
    MIN_REPAIR_PROBABILITY,
)
from outliers.scrapers.repairing.json_fields.evidence import WEIGHTS, JsonSearch, WeighedPlace
from outliers.scrapers.repairing.json_fields.inputs import JsonField
from outliers.scrapers.repairing.results import Candidate, Fix, RepairStatus, Sighting
from outliers.scrapers.selectors import compile_selector
from outliers.scrapers.verifying import Profile

_MAX_WRITTEN_PLACES = 4
_MAX_PROPOSING_PAGES = 3
_MAX_SIGHTINGS = 3
_SUPPORT = {
    "found": "holds the old values",
    "found on the same item": "holds the old values",
    "known values": "holds known values",
    "same key": "has the same key",
    "same keys": "has the same key",
    "nested": "lies under the old key",
    "like the old key": "is named much as before",
    "words added": "is named much as before",
    "synonym": "is named much as before",
    "own name": "is named like the field",
    "siblings": "is among the same keys",
    "neighbours": "is among the same keys",
    "same parent": "is in the same object",
    "shape": "has values like the old ones",
}


@dataclass(frozen=True)
class PathProposal:
    """A path, tried on every new page."""

    selector: str
    values: list[list[str]]
    probabilities: list[float]
    """For the pages that should show the field."""
    place: WeighedPlace | None = None

    @property
    def probability(self) -> float:
        return fmean(self.probabilities or [0])


@dataclass(frozen=True)
class JsonDecider:
    field: JsonField
    searches: Sequence[JsonSearch]
    profile: Profile | None

    def fix(self, refusal: str | None = None) -> Fix:
        status, reason, chosen = self._decision
        if refusal:
            status, reason, chosen = "unresolved", refusal, None
        old = (self.searches[0].wanted or self.field.values).texts[:MAX_OLD_VALUES]
        return Fix(
            status,
            chosen.selector if chosen else None,
            _joined(chosen) if chosen else [],
            [] if status == "intact" else list(map(self._candidate, self._proposals)),
            reason,
            self.field.selector.text,
            old,
            self._sightings(old) if status == "unresolved" else [],
        )

    @property
    def is_resolved(self) -> bool:
        return self._decision[0] != "unresolved"

    @cached_property
    def _decision(self) -> tuple[RepairStatus, str, PathProposal | None]:
        if not len(self.field.values):
            return "unresolved", checks.NO_GOOD_VALUE, None
        values = self._values(self.field.selector.text)
        pairs = zip(self.searches, values, strict=True)
        if all(one.is_in_old_place and one.is_as_known(found) for one, found in pairs):
            known = PathProposal(self.field.selector.text, values, [])
            return "intact", "it gives the known values", known
        current = self._current
        best = next(iter(self._proposals), None)
        obstacle = self._obstacle(best) if best else "nothing in the JSON resembles the field"
        if best and not obstacle and best.values != current.values and not self._is_same(best):
            return "repaired", f"{self._breakage}; the new one {self._support(best)}", best
        if self._holds or (best and not obstacle):
            return "intact", "its values and their place are as expected", current
        return "unresolved", f"{self._breakage}; {obstacle}", None

    @cached_property
    def _current(self) -> PathProposal:
        return self._tried(self.field.selector.text, None)

    def _is_same(self, best: PathProposal) -> bool:
        """A single value is the first match, whatever else the old path now reaches."""
        return not self.field.is_list and all(
            search.is_in_old_place and new and new == old[: len(new)]
            for search, new, old in zip(
                self.searches, best.values, self._current.values, strict=True
            )
        )

    @property
    def _holds(self) -> bool:
        """A key says what it is, so other values under the same keys are no break."""
        found = [one for one in self.searches if one.current or not self.field.is_optional]
        is_in_place = bool(found) and all(search.is_in_old_place for search in found)
        return is_in_place and not self._objection(self._current, may_change=True)

    @cached_property
    def _proposals(self) -> list[PathProposal]:
        found: dict[str, PathProposal] = {}
        surest = sorted(self.searches, key=lambda search: -search.top_probability)
        for search in surest[:_MAX_PROPOSING_PAGES]:
            for weighed in search.places[:_MAX_WRITTEN_PLACES]:
                if proposal := self._written(weighed, self.searches.index(search)):
                    found.setdefault(repr(proposal.values), proposal)
        return sorted(found.values(), key=lambda one: -one.probability)[:MAX_CANDIDATES]

    def _written(self, weighed: WeighedPlace, page: int) -> PathProposal | None:
        tried = []
        for text in weighed.place.selectors(self.field.query.source):
            with suppress(OutliersError):  # Keys may be too long for a selector.
                tried.append(self._tried(text, weighed))
        own = [leaf.text for leaf in weighed.place.leaves]
        right = (proposal for proposal in tried if proposal.values[page] == own)
        return max(right, key=lambda proposal: round(proposal.probability, 2), default=None)

    def _values(self, text: str) -> list[list[str]]:
        selector = compile_selector(text)
        return [
            [value for cell in search.page.cells(selector) for value in cell]
            for search in self.searches
        ]

    def _tried(self, text: str, place: WeighedPlace | None) -> PathProposal:
        values = self._values(text)
        probabilities = [
            search.probability(found)
            for search, found in zip(self.searches, values, strict=True)
            if found or not self.field.is_optional or search.top_probability >= 0.5
        ]
        return PathProposal(text, values, probabilities, place)

    def _obstacle(self, best: PathProposal) -> str | None:
        if best.place and best.place.is_vetoed:
            return "no new key is likely enough"
        if min(best.probabilities, default=0) < MIN_PAGE_PROBABILITY <= best.probability:
            return "no one path holds on all the new pages"
        if best.probability < MIN_REPAIR_PROBABILITY:
            is_tie = any(other.probability > 0.2 for other in self._proposals[1:])
            return "two keys are about as likely" if is_tie else "no key is likely enough"
        objection = self._objection(best, may_change=False)
        return objection and f"the best candidate fails verification: {objection}"

    def _objection(self, proposal: PathProposal, may_change: bool) -> str | None:
        selector = compile_selector(proposal.selector)
        cells = [cell for search in self.searches for cell in search.page.cells(selector)]
        recrawl = checks.recrawled(proposal.values, [search.wanted for search in self.searches])
        is_link = self.field.look.is_address
        good = checks.GoodField(self.field.name, self.field.values.texts, self.profile, is_link)
        return checks.objection(cells, good, recrawl, may_change=may_change)

    @property
    def _breakage(self) -> str:
        values = _joined(self._current)
        if not values:
            return "the old path gives no value"
        if not all(self._current.values):
            return "the old path gives no value on some pages"
        return f"the old path now gives {shortened(values[0], 40)!r}"

    def _support(self, proposal: PathProposal) -> str:
        assert proposal.place
        if proposal.place.is_vetoed:
            return "is known, or named, as something else"
        weights = WEIGHTS[self.searches[0].model]
        ranked = sorted(
            (-weights.get(name, 0) * amount, _SUPPORT[name])
            for name, amount in proposal.place.evidence.items()
            if name in _SUPPORT and amount >= 0.4
        )
        return listed(list(dict.fromkeys(phrase for _, phrase in ranked))[:3]) or "is a new key"

    def _candidate(self, proposal: PathProposal) -> Candidate:
        score = round(proposal.probability, 3)
        return Candidate(
            proposal.selector, _joined(proposal), score, f"it {self._support(proposal)}"
        )

    def _sightings(self, old: Sequence[str]) -> list[Sighting]:
        return [
            Sighting(value, number, place.selectors()[0], shortened(place.first.text, 160))
            for number, search in enumerate(self.searches[:_MAX_PROPOSING_PAGES], 1)
            for value in list(dict.fromkeys(old))[:_MAX_SIGHTINGS]
            for place in search.places_of(value)[:_MAX_SIGHTINGS]
        ]


def _joined(proposal: PathProposal) -> list[str]:
    return [value for values in proposal.values for value in values]
