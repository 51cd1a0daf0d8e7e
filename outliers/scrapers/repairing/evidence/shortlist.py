"""Places that may hold a field, and how likely each is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outliers.scrapers.repairing.evidence.content import Features
from outliers.scrapers.repairing.evidence.weights import WEIGHTS
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import Getter
from outliers.scrapers.repairing.parsing.similarity import key_of

_MAX_PLACES = 40
_MAX_VETOED_ODDS = 0.05


@dataclass(frozen=True)
class Place:
    """Some matches, with the evidence that they are the field."""

    getter: Getter
    elements: tuple[int, ...]
    texts: tuple[str, ...]
    keys: tuple[str, ...]
    evidence: dict[str, float]
    is_vetoed: bool = False
    """Such a place may be shown as a candidate, but is never chosen."""

    @property
    def holds_old_values(self) -> bool:
        return self.evidence.get("found", 0) >= 0.9

    @property
    def is_mention(self) -> bool:
        """Tell "About Ann Lee" in a box far below from "By Ann Lee" where the byline was."""
        amount = self.evidence.get
        is_reworded = (
            len(self.texts) == 1 and amount("found", 0) > 0 and not amount("found exactly")
        )
        return is_reworded and (amount("boilerplate", 0) > 0 or amount("distance", 0) > 1.5)

    @cached_property
    def odds(self) -> float:
        odds = float(np.exp(sum(WEIGHTS[name] * one for name, one in self.evidence.items())))
        return _MAX_VETOED_ODDS * odds / (1 + odds) if self.is_vetoed else odds


@dataclass(frozen=True)
class Shortlist:
    """The likeliest places on a page, best first. Those with equal values pool their odds."""

    places: Sequence[Place]

    def probability(self, texts: Sequence[str]) -> float:
        return self._probabilities.get(tuple(map(key_of, texts)), 0)

    @cached_property
    def _probabilities(self) -> dict[tuple[str, ...], float]:
        total = 1 + sum(place.odds for place in self.places)
        probabilities: dict[tuple[str, ...], float] = defaultdict(float)
        for place in self.places:
            probabilities[place.keys] += place.odds / total
        return probabilities

    @cached_property
    def top_probability(self) -> float:
        return self.probability(self.leaders[0].texts) if self.places else 0

    @property
    def is_led_by_old_selector(self) -> bool:
        return any("old selector" in place.evidence for place in self.leaders[:1])

    def only(self, wanted: Callable[[Place], bool]) -> "Shortlist":
        return Shortlist(list(filter(wanted, self.places)))

    @cached_property
    def leaders(self) -> list[Place]:
        """Give the best place for each set of values, the likeliest first."""
        best = {place.keys: place for place in reversed(self.places)}
        return sorted(best.values(), key=lambda place: -self._probabilities[place.keys])


def best_places(groups: Groups, evidence: Features) -> list[Place]:
    table = np.column_stack(list(evidence.values()))
    scores = (table * [WEIGHTS[name] for name in evidence]).sum(axis=1)
    places = []
    for group in np.argsort(-scores, kind="stable")[:_MAX_PLACES].tolist():
        members = list(groups.members[group])
        elements = tuple(groups.matches.elements[members].tolist())
        texts = tuple(groups.matches.texts[match] for match in members)
        keys = tuple(groups.matches.keys[match] for match in members)
        own = dict(zip(evidence, table[group].tolist(), strict=True))
        places.append(Place(groups.matches.getter, elements, texts, keys, own))
    return places
