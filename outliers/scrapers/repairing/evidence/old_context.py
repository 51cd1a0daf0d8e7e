"""Evidence from the old page: how much a context is like the one that the field had."""

from functools import cached_property

import numpy as np

from outliers.scrapers.repairing.evidence.content import Features
from outliers.scrapers.repairing.evidence.context import (
    MAX_LEVELS,
    MAX_NEARBY_NODES,
    alike_texts,
    labels_of,
)
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import Matches, majority
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.regions import HEADINGS
from outliers.scrapers.repairing.parsing.similarity import key_of


class OldContext:
    """Compares contexts on the new page with the one that the field had on the old."""

    def __init__(self, old: Matches, page: ParsedPage) -> None:
        assert isinstance(old.page, ParsedPage)
        self.old, self.was, self.page = old, old.page, page
        self.at = old.elements
        self.first = int(self.was.inner[self.at[0]])
        self.label = majority(labels_of(old))

    @cached_property
    def fix_points(self) -> list[str]:
        start, end = self.was.first_node[self.at[0]], self.was.end_node[self.at[-1]]
        keys = self.was.node_keys
        near = keys[max(start - MAX_NEARBY_NODES, 0) : start] + keys[end : end + MAX_NEARBY_NODES]
        return [key for key in near if len(key) > 1 and key not in self.old.keys]

    def evidence(self, groups: Groups, labels: list[str]) -> Features:
        at = groups.matches.elements
        by_element = {name: groups.mean(one[at]) for name, one in self._by_element.items()}
        return by_element | self._structure(groups) | self._text_beside(groups, labels)

    @cached_property
    def _by_element(self) -> Features:
        regions, before, page = self.page.regions, self.was.regions, self.page
        own = regions.forms_for_a_title if before.forms[self.at, 0].all() else regions.forms
        forms = np.abs(own - before.forms[self.at].mean(axis=0))
        tags = {self.was.tags[index] for index in self.was.wrappers(self.first)} - {"div", "span"}
        in_sentence = regions.in_sentence & ~before.in_sentence[self.at].any()
        # The first words of a heading pass for a heading, and that is worse.
        is_fragment = page.below(page.tagged(*tags & {*HEADINGS, "pre"}))
        text_nodes = np.log((page.end_node - page.first_node).clip(1))
        old_nodes = np.log((self.was.end_node - self.was.first_node)[self.at].clip(1)).mean()
        return {
            "tag": regions.wrapped_in(page.tagged(*tags)),
            "heading": forms[:, 0],
            "minor heading": forms[:, 1],
            "both minor headings": own[:, 1] * before.forms[self.at, 1].mean(),
            "both headings": own[:, 0] * before.forms[self.at, 0].mean(),
            "both in prose": regions.in_prose * before.in_prose[self.at].mean(),
            "main content": regions.in_main_content == before.in_main_content[self.first],
            "form": forms[:, 2:].sum(axis=1),
            "boilerplate": (regions.boilerplate & ~before.boilerplate[self.at].any(axis=0)).any(
                axis=1
            ),
            "superseded": regions.superseded != before.superseded[self.first],
            "parts": np.abs(text_nodes - old_nodes).clip(0, 3),
            "same markup": self._same_markup(),
            "other markup": self._other_markup(),
            "same place": self._same_place(),
            "in a sentence": in_sentence * (1 + 2 * is_fragment),
        }

    def _same_markup(self) -> np.ndarray:
        """Find the classes and names that marked the field, and little else, on the old page."""
        was, page = self.was, self.page
        marks = {
            mark
            for index in was.wrappers(self.first)
            for mark in (*was.classes[index], *was.namings[index])
            if len(was.by_mark[mark]) <= 2 * len(self.at)
        }
        found = [page.regions.wrapped_in(page.mask(page.by_mark.get(mark, ()))) for mark in marks]
        return np.sqrt(np.mean(found, axis=0)) if found else np.zeros(len(page))

    def _other_markup(self) -> np.ndarray:
        """Find the elements that the old page had too, for something other than the field."""
        was, page = self.was, self.page
        own = {
            was.signatures[one] for index in self.at[:50].tolist() for one in was.wrappers(index)
        }
        others = {signature for signature in set(was.signatures) - own if len(signature) > 1}
        kept = np.array([signature in others for signature in page.signatures])
        return page.regions.wrapped_in(kept) & ~page.regions.wrapped_in(
            np.array([len(signature) > 1 and signature in own for signature in page.signatures])
        )

    def _same_place(self) -> np.ndarray:
        """Return how far up the tags and positions agree, as they do when only names changed."""
        was, page = self.was, self.page
        positions, old_positions = page.positions[0], was.positions[0]
        here, there = page.inner, was.inner[self.at]
        same, levels = np.ones(len(page), bool), np.zeros(len(page))
        for _ in range(MAX_LEVELS):
            same &= page.tagged(was.tags[there[0]])[here]
            if len(set(old_positions[there].tolist())) == 1:
                same &= positions[here] == old_positions[there[0]]
            levels += same
            here, there = page.parent[here], was.parent[there]
        return (levels / MAX_LEVELS) ** 2

    def _structure(self, groups: Groups) -> Features:
        page, was, at = self.page, self.was, groups.matches.elements
        old_kinds = len({was.kind[index] for index in self.at})
        kind_count = np.log(groups.mean(page.kind_count[at]) / groups.sizes).clip(0, 3)
        old_kind_count = np.log(was.kind_count[was.inner[self.at]].mean() / len(self.at)).clip(0, 3)
        similar_count = np.log(groups.mean(page.similar_count[at]) / groups.sizes).clip(0, 1)
        old_similar_count = np.log(
            was.similar_count[was.inner[self.at]].mean() / len(self.at)
        ).clip(0, 1)
        evidence = {
            "mixed": np.log(groups.variety(np.array(page.kind)[at]) / old_kinds).clip(0),
            "peers": np.maximum(kind_count - old_kind_count, 0),
            "part of a list": np.maximum(similar_count - old_similar_count, 0) * (len(self.at) > 1),
            "long list": np.log(np.minimum(groups.sizes, len(self.at))).clip(0, 3) / 3,
        }
        if page.heading_text and was.heading_text:
            apart = page.regions.distance[at[groups.firsts]] - was.regions.distance[self.first]
            evidence["distance"] = np.abs(apart).clip(0, 4) - 1
        return evidence

    def _text_beside(self, groups: Groups, labels: list[str]) -> Features:
        page, was, at = self.page, self.was, groups.matches.elements
        previous, old_previous = _texts_before(page, at), _texts_before(was, self.at[:5])
        lead_in = self.label or majority(old_previous) or old_previous[0]
        same_label = alike_texts(self.label, labels)
        same_lead_in = alike_texts(lead_in, previous)
        is_labelled = np.array([bool(self.label and one) for one in labels])
        old_labels = set(map(key_of, set(was.regions.labels) - {""})) - {key_of(self.label)}
        is_other = {one: key_of(one) in old_labels for one in set(labels)}
        return {
            "label": groups.mean(same_label),
            "other label": groups.mean(np.array([is_other[one] for one in labels])),
            "new label": groups.mean((same_label == 0) & is_labelled),
            "lead-in": np.where(is_labelled, same_label, same_lead_in)[groups.firsts],
        }


def _texts_before(page: ParsedPage, elements: np.ndarray) -> list[str]:
    return [
        page.text_nodes[node - 1][:60] if node else ""
        for node in page.first_node[elements].tolist()
    ]
