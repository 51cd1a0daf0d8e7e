"""Weigh every place in a page's JSON for one field, against the chance that it is nowhere."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rapidfuzz import fuzz

from outliers.scrapers.repairing.evidence.content import distinctiveness
from outliers.scrapers.repairing.json_fields.inputs import (
    GoodValues,
    JsonField,
    JsonPage,
    Look,
    format_of,
)
from outliers.scrapers.repairing.json_fields.key_names import (
    PLAIN_KEYS,
    is_one_key_apart,
    key_evidence,
    likeness,
    names_another_figure,
    plain,
    steps_between,
)
from outliers.scrapers.repairing.json_fields.outline import Family, JsonValues, Leaf, value_key
from outliers.scrapers.repairing.json_fields.places import JsonPlace, places_in
from outliers.scrapers.repairing.parsing.matches import Values

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_bytes())
"""What each feature adds to the log-odds, with and without an old page. See fit_json_repair.py."""

MIN_RECURRENCE = 0.6
"""A page that shows this much of an example again is of the same item."""
_MAX_FAMILIES = 15
_MAX_VETOED_ODDS = 0.05
_MAX_RIVALS = 300


@dataclass(frozen=True)
class WeighedPlace:
    place: JsonPlace
    evidence: dict[str, float]
    odds: float
    is_vetoed: bool
    """It stood beside the field before, or is named as another figure."""


class JsonSearch:
    """`taken` are the keys of the other fields' good values."""

    def __init__(self, field: JsonField, page: JsonPage, taken: Collection[str] = ()) -> None:
        self.field, self.page, self._taken = field, page, taken
        self.outline = page.outline(field.query)
        self.model = "old page" if field.old else "values only"
        shown = [(one.recurrence(self.outline), one) for one in field.examples]
        self.recurrence, self.nearest = max(shown, key=lambda pair: pair[0])
        self.current = page.leaves(field.query)

    @property
    def wanted(self) -> Values | None:
        """Give the values that this very item had."""
        is_known = self.recurrence >= MIN_RECURRENCE and len(self.nearest.values)
        return self.nearest.values if is_known else None

    def is_as_known(self, texts: Sequence[str]) -> bool:
        return self.wanted is not None and JsonValues(texts).keys == self.wanted.keys

    def places_of(self, value: str) -> list[JsonPlace]:
        """Return where a value now stands, alone or in a longer text."""
        key = value_key(value)
        found = (
            (leaf, own == key)
            for family, keys in self.outline.value_keys.items()
            for leaf, own in zip(self.outline.families[family], keys, strict=True)
            if own == key or (len(key) > 7 and key in own)
        )
        return [
            JsonPlace([leaf], counted=tuple(range(len(leaf.steps))))
            for leaf, _ in sorted(found, key=lambda pair: not pair[1])
        ]

    @property
    def is_in_old_place(self) -> bool:
        """Tell whether the old path gives its first value by the same keys as before."""
        if not self.current:
            return False
        homes = {leaf.family.identity for one in self.field.examples for leaf in one.leaves[:1]}
        return not homes or self.current[0].family.identity in homes

    @cached_property
    def places(self) -> list[WeighedPlace]:
        """Give the likeliest first."""
        if not len(self.field.values):
            return []
        worthwhile = filter(self._is_worth_weighing, self.outline.families)
        families = sorted(worthwhile, key=self._promise, reverse=True)[:_MAX_FAMILIES]
        names = {*self.field.keys, *self.field.labels}
        found = [
            self._weighed(place)
            for family in families
            for place in places_in(self.outline.families[family], self.field.value_keys, names)
            if not self._cuts_an_array(place)
        ]
        return sorted(found, key=lambda one: -one.odds)

    def probability(self, texts: Sequence[str]) -> float:
        return self._probabilities.get(tuple(value_key(one) for one in texts), 0)

    @property
    def top_probability(self) -> float:
        return max(self._probabilities.values(), default=0)

    @cached_property
    def _probabilities(self) -> dict[tuple[str, ...], float]:
        """Places with equal values pool their odds."""
        total = 1 + sum(one.odds for one in self.places)
        pooled: dict[tuple[str, ...], float] = defaultdict(float)
        for one in self.places:
            pooled[tuple(one.place.values.keys)] += one.odds / total
        return pooled

    def _cuts_an_array(self, place: JsonPlace) -> bool:
        """A path gives all of an array of plain values, unless the old one chose among them."""
        is_cut = place.is_in_array and len(place.family.steps) - 1 in place.counted
        return is_cut and not re.search(r"\[[-\d:, ]+\]$", self.field.query.path.text)

    def _is_worth_weighing(self, family: Family) -> bool:
        """A key that was something else is of interest only if it shows the old values."""
        is_open = family.identity not in self._known or family.keys == self.field.keys
        return is_open or self._holds_a_good_value(family)

    def _holds_a_good_value(self, family: Family) -> bool:
        return not self.field.value_keys.isdisjoint(self.outline.value_keys[family])

    def _promise(self, family: Family) -> float:
        """A rough score, which spares most of a large script the full one."""
        shared = len(set(map(plain, family.keys)) & set(map(plain, self.field.keys)))
        named = max((likeness(key, self.field.keys[-1:]) for key in family.keys[-2:]), default=0)
        is_near = family.kind in self.field.labels and len(family.keys) <= len(self.field.keys) + 1
        named = max(named, self._is_labelled_as_field(family))
        return 4 * self._holds_a_good_value(family) + shared + 2 * named + is_near

    def _is_labelled_as_field(self, family: Family) -> bool:
        """Tell `[{"name": "price", "value": 5}]`."""
        is_entry = family.steps[-2:-1] == (None,) and family.steps[-1] in PLAIN_KEYS
        labels = _labels(self.outline.families[family]) if is_entry else ()
        return any(text in self.field.keys for _, text in labels)

    @cached_property
    def _known(self) -> frozenset[tuple[str, tuple[str, ...]]]:
        outlines = (one.outline for one in self.field.examples if one.outline)
        return frozenset(identity for outline in outlines for identity in outline.identities)

    def _weighed(self, place: JsonPlace) -> WeighedPlace:
        evidence = {"any place": 1.0, **key_evidence(self.field, place)}
        evidence |= self._value_evidence(place) | self._look_evidence(place)
        if old := self.field.old:
            evidence |= self._context_evidence(place, old.leaves[0])
            # All the keys of a new object are new, but only one of them is the old one.
            evidence["many new keys"] *= not evidence["same key"]
        weights = WEIGHTS[self.model]
        odds = math.exp(sum(weights.get(name, 0) * one for name, one in evidence.items()))
        is_taken = evidence.get("another key moved here") == 1 or self._was_there(place)
        is_other = names_another_figure(self.field, place) and not self._is_current(place)
        if is_vetoed := is_taken or is_other:
            odds = _MAX_VETOED_ODDS * odds / (1 + odds) / 10
        return WeighedPlace(place, evidence, odds, is_vetoed)

    def _was_there(self, place: JsonPlace) -> bool:
        """`dateModified` often equals `datePublished`, and is still not what became of it."""
        identity = place.family.identity
        homes = [one for one in self.field.examples if one.leaves]
        if identity not in self._known:
            return False
        homes = [one for one in homes if one.leaves[0].family.identity == identity]
        if not homes or self._is_current(place):
            return not homes
        own = set().union(*(_labels(one.leaves) for one in homes))
        others = set().union(*(_labels(_relatives(one)) for one in homes)) - own
        return not others.isdisjoint(_labels(place.leaves))

    def _is_current(self, place: JsonPlace) -> bool:
        own = [leaf for leaf in self.current if leaf.family == self.current[0].family]
        return len(own) == len(place.leaves) and own[0] is place.first

    def _value_evidence(self, place: JsonPlace) -> dict[str, float]:
        field, keys, before = self.field, place.values.keys, self.nearest.values
        agreement = _agreement(before, place.values)
        trust = distinctiveness(before)
        same_item = min(max(2.5 * (self.recurrence - 0.4), 0), 1) * bool(len(before))
        differs = same_item * max(1 - 2 * agreement, 0)
        known = sum(key in field.value_keys for key in keys) / len(keys)
        return {
            "old selector": self._is_current(place),
            "found": trust * max(2 * agreement - 1, 0),
            "found on the same item": same_item * max(2 * agreement - 1, 0),
            "found exactly": agreement == 1,
            "found close by": agreement == 1 and is_one_key_apart(field.keys, place.family.keys),
            "known values": known * distinctiveness(field.values) * (agreement < 0.5),
            "not found": differs * (not field.are_figures),
            "other figure": differs * field.are_figures,
            "other field's values": (1 - known)
            * sum(key in self._taken for key in keys)
            / len(keys),
        }

    def _look_evidence(self, place: JsonPlace) -> dict[str, float]:
        good, found = self.field.look, Look.of(place.values.texts)
        shape = max(fuzz.ratio(one, found.shapes[0]) for one in good.shapes) / 100
        counts = [one.per_record for one in self.field.examples if one.per_record]
        is_part = bool(place.counted) or place.label not in (
            "",
            *self.field.keys,
            *self.field.labels,
        )
        format_ = format_of(place.first.text)
        is_single = max(counts) == 1 and not self.field.is_list
        return {
            "length": min(max(abs(good.length - found.length) - 0.3, 0), 3),
            "digits": abs(good.digits - found.digits),
            "capitals": abs(good.capitals - found.capitals),
            "shape": shape,
            "unlike figure": self.field.are_figures * (1 - shape**2),
            "same format": format_ in self._formats and format_ != "text",
            "other format": format_ not in self._formats,
            "address": good.is_address != found.is_address,
            "several": is_single and place.per_record > 1 and not place.is_in_array,
            "alone": min(counts) > 1 and place.per_record == 1,
            "part of a list": not is_single and is_part,
        }

    @cached_property
    def _formats(self) -> set[str]:
        return set(map(format_of, self.field.values.texts))

    def _context_evidence(self, place: JsonPlace, old: Leaf) -> dict[str, float]:
        family, was = place.family, old.family
        parent = (was.kind, was.keys[:-1])
        is_inside = family.kind == was.kind and family.keys[: len(parent[1])] == parent[1]
        shared = [
            _shared_keys(before.container, now.container, {before.at, now.at})
            for before in old.holders[:1]
            for now in place.first.holders[:2]
        ]
        return {
            "siblings": max(shared, default=0),
            "neighbours": max(_neighbours(old, place.first), default=0),
            "left its object": parent in self.outline.objects and not is_inside,
            "other type": isinstance(old.node.value, str)
            != isinstance(place.first.node.value, str),
            "many new keys": math.log1p(self._new_keys[family.kind, family.keys[:-1]])
            - math.log(2),
            "much is new": math.log(max(self._new_keys.total(), 1)),
            "only heir": self._heirs == [family.identity],
            **self._rival_evidence(place),
        }

    @cached_property
    def _heirs(self) -> list[tuple[str, tuple[str, ...]]]:
        """Give the new keys that are one step from the old, and hold values of its format."""
        found = {
            family.identity
            for family, leaves in self.outline.families.items()
            if family.identity not in self._known
            and (not family.kind or family.kind in self.field.labels)
            and steps_between(self.field.keys, family.keys) <= 1
            and format_of(leaves[0].text) in self._formats
        }
        return list(found)

    @cached_property
    def _new_keys(self) -> Counter[tuple[str, tuple[str, ...]]]:
        return Counter((kind, keys[:-1]) for kind, keys in self.outline.identities - self._known)

    @cached_property
    def _vanished(self) -> list[tuple[tuple[str, ...], list[str]]]:
        """Give the old page's other keys that are gone too, with their values."""
        outline = self.nearest.outline or (self.field.old and self.field.old.outline)
        gone = [
            (family.keys, keys)
            for family, keys in (outline.value_keys.items() if outline else ())
            if family.identity not in self.outline.identities and family.keys != self.field.keys
        ]
        return sorted(gone, key=lambda pair: len(pair[0]))[:_MAX_RIVALS]

    def _rival_evidence(self, place: JsonPlace) -> dict[str, float]:
        """When many keys change at once, a new one may be what became of another."""
        keys, values = place.family.keys, place.values.keys
        own = _kinship(self.field.keys, keys)
        best = max((_kinship(other, keys) for other, _ in self._vanished), default=0)
        is_theirs = values != self.nearest.values.keys and any(
            values == theirs for _, theirs in self._vanished
        )
        return {
            "another key moved here": min(max(best - own, 0), 0.9 if own else 1),
            "another key's values": is_theirs,
        }


def _kinship(old: Sequence[str], new: Sequence[str]) -> float:
    """Return how well a path continues an old one: by its last key, then by those before."""
    if not old or plain(old[-1]) not in map(plain, new[-2:]):
        return 0
    kept = sum(plain(key) in map(plain, new) for key in old[:-1])
    return max(
        1 + (kept - steps_between(old, new if plain(old[-1]) == plain(new[-1]) else new[:-1])) / 2,
        0.25,
    )


def _agreement(wanted: Values, found: Values) -> float:
    """Return, from 0 to 1, how nearly the values are the wanted ones and no others."""
    if len(wanted) == len(found) == 1 and wanted.keys != found.keys:
        alike = fuzz.ratio(wanted.keys[0], found.keys[0]) / 100
        is_prose = " " in wanted.texts[0] and len(wanted.keys[0]) > 20
        return 0.9 * alike if is_prose and alike > 0.8 else 0
    shared = (Counter(wanted.keys) & Counter(found.keys)).total()
    return 2 * shared / (len(wanted) + len(found))


def _relatives(example: GoodValues) -> Sequence[Leaf]:
    return example.outline.families[example.leaves[0].family] if example.outline else ()


def _labels(leaves: Sequence[Leaf]) -> set[tuple[str, str]]:
    """A member's own name, as in a list of authors, is its value and no label."""
    labels = ((step.label, leaf.text) for leaf in leaves[:50] for step in leaf.steps)
    return {label for label, text in labels if label and label[1] != text}


def _shared_keys(old: dict, new: dict, own: set[str | int]) -> float:
    before, now = ({plain(key) for key in one if key not in own} for one in (old, new))
    return len(before & now) / (len(before | now) + 1)


def _neighbours(old: Leaf, new: Leaf) -> Iterator[float]:
    """A key that is renamed in a template stays between the same two."""

    def beside(leaf: Leaf, height: int) -> Iterator[tuple[str, str]]:
        for step in leaf.holders[height : height + 1]:
            keys = ["", *map(plain, step.container), ""]
            at = list(step.container).index(step.at) + 1
            yield keys[at - 1], keys[at + 1]

    for height, new_height in ((0, 0), (0, 1), (1, 1)):
        for before, now in zip(beside(old, height), beside(new, new_height), strict=False):
            yield sum(a == b and a != "" for a, b in zip(before, now, strict=True)) / 2
