"""Weigh every place on one page for one field, against the chance that it is nowhere."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from outliers.scrapers.repairing.evidence import content, context
from outliers.scrapers.repairing.evidence.content import Features
from outliers.scrapers.repairing.evidence.field_on_page import FieldOnPage
from outliers.scrapers.repairing.evidence.old_context import OldContext
from outliers.scrapers.repairing.evidence.shortlist import Shortlist, best_places
from outliers.scrapers.repairing.evidence.vetoes import apply_vetoes
from outliers.scrapers.repairing.inputs.examples import Example
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.flat_tree import UNSEEN
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import OWN_TEXT, TEXT, Getter
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import is_figure, key_of

_MIN_AGREEMENT = 0.5
_AS_KNOWN = ("old selector", "found", "found exactly", "same markup", "same place")
_RELATED_ATTRIBUTES = (
    ("src", "data-src", "data-lazy-src", "data-original"),
    ("href", "data-href", "data-url"),
)


class FieldSearch(FieldOnPage):
    def __init__(self, field: Field, page: ParsedPage, same_item: Example | None) -> None:
        super().__init__(field, page, same_item)
        self._naming = context.Naming(field, self.old, page)
        self._old_context = OldContext(self.old, page) if self.old else None

    @cached_property
    def tables(self) -> list[tuple[Groups, Features]]:
        """Give all groups with their evidence. The old selector's come last, if it matches."""
        if not len(self.field.values):
            return []
        every = [groups for groups in self._groups() if len(groups)]
        tables = [(groups, self._evidence(groups)) for groups in every]
        if len(self.current):
            whole = Groups.whole(self.current)
            tables.append((whole, self._evidence(whole) | {"old selector": np.ones(1)}))
        if self.wanted and tables:
            best = max(evidence["found"].max() for _, evidence in tables)
            for _, evidence in tables:
                evidence["found better elsewhere"] = 4 * np.minimum(best - evidence["found"], 0.25)
        return tables

    @cached_property
    def shortlist(self) -> Shortlist:
        if self.is_as_known(self.current.texts):
            return Shortlist(
                best_places(Groups.whole(self.current), dict.fromkeys(_AS_KNOWN, np.ones(1)))
            )
        places = [place for table in self.tables for place in best_places(*table)]
        return Shortlist(sorted(apply_vetoes(places, self), key=lambda place: -place.odds))

    def _groups(self) -> Iterator[Groups]:
        attribute = self.field.getter.attribute
        if attribute:
            for name in self._attributes(attribute):
                yield self.page.groups(Getter(name))
        if not attribute or attribute in ("content", "title", "value"):
            yield self.page.groups(TEXT)
            yield self.page.groups(OWN_TEXT)

    def _attributes(self, attribute: str) -> list[str]:
        """Return the attribute, its usual stand-ins, and any that now holds a known value."""
        names = {attribute}.union(
            *(related for related in _RELATED_ATTRIBUTES if attribute in related)
        )
        known = set(self.field.values.texts)
        for element in self.page.elements:
            for name, value in element.items():
                if value in known and name.replace("-", "").isalnum():
                    names.add(name)
        return sorted(names)

    def _evidence(self, groups: Groups) -> Features:
        field, page, matches = self.field, self.page, groups.matches
        labels = context.labels_of(matches)
        evidence = self._circumstances(groups) | content.appearance_evidence(field, groups)
        evidence |= self._naming.evidence(groups, labels)
        evidence |= self._declared(groups) | self._known_values(groups)
        if self._old_context:
            evidence |= self._old_context.evidence(groups, labels)
            fix_points = self._old_context.fix_points
        else:
            evidence |= context.plain_evidence(field, page, groups)
            fix_points = list(self.same_item.keys - field.keys) if self.same_item else []
        return evidence | {"fix points": context.fix_point_evidence(fix_points, page, groups)}

    def _circumstances(self, groups: Groups) -> Features:
        getter, own = groups.matches.getter, self.field.getter
        is_current = groups.matches is self.current
        facts = {
            "any place": True,
            "no old page": self.old is None,
            "own text": getter.own_text and not own.own_text,
            "other attribute": getter.attribute != own.attribute,
        }
        evidence = {name: np.ones(len(groups)) for name, holds in facts.items() if holds}
        evidence["crowded page"] = np.full(
            len(groups), np.log(len(self.page.text_nodes) / 200 + 0.02)
        )
        if not (is_current or self._was_unseen):
            evidence["unseen"] = groups.mean(self.page.regions.unseen[groups.matches.elements])
        return evidence

    @cached_property
    def _was_unseen(self) -> bool:
        if self._old_context:
            return bool(self._old_context.was.regions.unseen[self._old_context.first])
        return self.field.selector_tag in ("meta", "title", "link", *UNSEEN)

    @cached_property
    def _declarations(self) -> tuple[list[content.Values], bool]:
        return content.metadata_for(self.field, self.old, self.page)

    def _declared(self, groups: Groups) -> Features:
        declared, proven = self._declarations
        if not declared:
            return {}
        agreement = np.max([content.agreement(values, groups) for values in declared], axis=0)
        if proven:
            return {
                "declared": _ramp(agreement),
                "not declared": 1.0 * (agreement < _MIN_AGREEMENT),
            }
        return {"declared by name": _ramp(agreement)}

    def _known_values(self, groups: Groups) -> Features:
        """Look for fix points in the data, and for texts that are known to be something else."""
        keys, own = groups.matches.keys, self.field.keys
        others, template = self._foreign_keys
        evidence = {
            "other field's values": groups.mean(np.array([key in others for key in keys])),
            "template text": groups.mean(np.array([key in template for key in keys])),
        }
        if not self.wanted:
            known = groups.mean(np.array([key in own for key in keys]))
            return evidence | {"known values": known * content.distinctiveness(self.field.values)}
        trust = content.distinctiveness(self.wanted)
        # Yesterday's price, struck out beside today's, is no fix point.
        valid = groups.mean(self.page.regions.superseded[groups.matches.elements]) < 1
        valid |= self.was_superseded
        # A text that stood beside the old value is not that value, edited.
        valid &= evidence["template text"] < 1
        agreement = content.agreement(self.wanted, groups) * valid
        is_lasting = not all(map(is_figure, self.wanted.texts))
        within = content.containment(self.wanted, groups) * (agreement < 0.9)
        return evidence | {
            "found in part": within,
            "found": trust * _ramp(agreement),
            "found exactly": trust * valid * content.exact_agreement(self.wanted, groups) ** 2,
            "not found": trust * is_lasting * (agreement < _MIN_AGREEMENT) * (within == 0),
        }

    @cached_property
    def _foreign_keys(self) -> tuple[frozenset[str], frozenset[str]]:
        """Give the other fields' values, and the old page's text from outside this field."""
        own = self.field.keys
        examples = [self.same_item] if self.same_item else self.field.examples[:200]
        others = frozenset(
            key
            for one in examples
            for key in one.keys - own
            if self.same_item or not is_figure(key)
        )
        if self.old is None:
            return others, frozenset()
        was = self.old.page
        inside = was.mask(self.old.elements.tolist())
        inside |= was.below(inside)
        text_nodes = zip(was.text_nodes, was.node_owner, strict=True)
        outside = {
            key_of(node[:400])
            for node, owner in text_nodes
            if not (inside[owner] or is_figure(node))
        }
        return others, frozenset(outside - own)


def _ramp(agreement: np.ndarray) -> np.ndarray:
    return ((agreement - 0.4) / 0.6).clip(0, 1)
