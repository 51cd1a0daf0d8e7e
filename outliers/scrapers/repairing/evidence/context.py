"""Evidence in a match's context: its names, its place in the tree and the text beside it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz

from outliers.scrapers.repairing.evidence.content import Features
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import Matches
from outliers.scrapers.repairing.parsing.names import MEANINGS, QUALIFIERS, words_in
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import is_figure, key_of

_DECAY = 0.65
"""How much a name counts one level further from the value."""
MAX_LEVELS = 5
MAX_NEARBY_NODES = 6
"""Text nodes on each side of a value that may be fix points."""


def nearness(page: ParsedPage, marked: Iterable[int]) -> np.ndarray:
    """Return 1 at the marked elements, fading through their descendants."""
    near = page.mask(marked).astype(float)
    decay = np.where(page.fills_parent, 1, _DECAY)
    for _ in range(MAX_LEVELS + 2):
        near = np.maximum(near, near[page.parent] * decay)
    return np.where(near > 0.15, near, 0)[page.inner]


def labels_of(matches: Matches) -> list[str]:
    assert isinstance(matches.page, ParsedPage)
    regions = matches.page.regions
    pairs = zip(matches.elements.tolist(), matches.texts, strict=True)
    if matches.getter.own_text:
        return [regions.inline_label(index, text) for index, text in pairs]
    return [regions.labels[index] for index, _ in pairs]


def shared_words(words: frozenset[str], texts: Iterable[str]) -> np.ndarray:
    """Return, for each text, the share of the words that it has."""
    return np.array([len(words & words_in(text)) / max(len(words), 1) for text in texts])


def alike_texts(wanted: str, texts: list[str]) -> np.ndarray:
    """Return 1 for the same label, less for a reworded one, and 0 for another."""
    key, words = key_of(wanted), words_in(wanted)
    scores = {"": 0.0}
    for text in set(texts) - {""}:
        ratio = fuzz.ratio(key, key_of(text), score_cutoff=88) / 100
        theirs = words_in(text)
        scores[text] = max(ratio, 0.8 * len(words & theirs) / max(len(words | theirs), 1))
    return np.array([scores[text] for text in texts])


class Naming:
    """Looks for the words of the field's name, its selector and its old element."""

    def __init__(self, field: Field, old: Matches | None, page: ParsedPage) -> None:
        self.field, self.old, self.page = field, old, page

    @cached_property
    def _old_words(self) -> dict[str, float]:
        words = dict.fromkeys(self.field.selector_words, 0.8)
        if self.old is not None:
            page = self.old.page
            index, weight = int(page.inner[self.old.elements[0]]), 1.0
            while index and weight > 0.3:
                for word in page.words[index]:
                    words[word] = max(words.get(word, 0), weight)
                weight *= 1 if page.fills_parent[index] else _DECAY
                index = page.parents[index]
        return words

    def _near(self, word: str) -> np.ndarray:
        """Count a word for less if many kinds of element use it."""
        holders = self.page.by_word.get(word, [])
        if not holders:
            return np.zeros(len(self.page))
        signatures = len({self.page.signatures[index] for index in holders})
        return nearness(self.page, holders) / (1 + np.log(max(signatures / 3, 1)))

    @cached_property
    def _old_names(self) -> np.ndarray:
        words = self._old_words
        found = sum((weight * self._near(word) for word, weight in words.items()), self._near(""))
        return np.minimum(found / max(sum(words.values()), 1) ** 0.5, 1.5)

    @cached_property
    def _own_name(self) -> np.ndarray:
        words = self.field.name_words
        found = sum((self._near(word) for word in words), self._near("")) / max(len(words), 1)
        return np.maximum(found, shared_words(words, self.page.regions.link_folders))

    @cached_property
    def _own_words(self) -> frozenset[str]:
        said = _words_beside(self.old)[:50] if self.old else []
        return self.field.name_words.union(self._old_words, *said)

    def _named_as(self, words: frozenset[str]) -> np.ndarray:
        page = self.page
        holders = (index for word in words for index in page.by_word.get(word, ()))
        return page.regions.wrapped_in(page.mask(holders))

    @cached_property
    def _other_names(self) -> np.ndarray:
        """Mark what is called something else: `.category` where the field was `.author`."""
        own = self._own_words
        nearest = {word for word, weight in self._old_words.items() if weight == 1}
        has_meaning = not MEANINGS.isdisjoint(self.field.name_words | nearest)
        others = (MEANINGS if has_meaning else QUALIFIERS) - own
        # `.shipping-price` has the field's name, and still is not the price.
        return self._named_as(others) & ~self._named_as(own) | self._named_as(others & {"shipping"})

    def _says_otherwise(self, matches: Matches) -> np.ndarray:
        own, others = self._own_words, QUALIFIERS - self._own_words
        said = [bool(words & others and not words & own) for words in _words_beside(matches)]
        return self._other_names[matches.elements] | np.array(said)

    def evidence(self, groups: Groups, labels: list[str]) -> Features:
        at = groups.matches.elements
        words = self.field.name_words
        titles, section = self.page.regions.sections
        in_section = shared_words(words, titles)[section[at]]
        return {
            "other name": groups.mean(self._says_otherwise(groups.matches)),
            "old names": groups.mean(self._old_names[at]),
            "own name": groups.mean(self._own_name[at]),
            "named by label": groups.mean(shared_words(words, labels)),
            "named by section": in_section[groups.firsts],
        }


def _words_beside(matches: Matches) -> list[frozenset[str]]:
    """Give the words that say what each value is, though they are no label."""
    page = matches.page

    def words(index: int, text: str) -> frozenset[str]:
        if matches.getter.attribute == "src":
            return words_in(text.rpartition("/")[2][:40]) & {"logo"}
        if matches.getter.attribute == "href":
            return words_in(page.text_of(index, 20)) & {"next", "previous"}
        return words_in(page.lead_in(index)) if is_figure(text) else frozenset()

    return list(map(words, matches.elements.tolist(), matches.texts))


def plain_evidence(field: Field, page: ParsedPage, groups: Groups) -> Features:
    """Judge a context without an old page: by the selector, and by what is usual."""
    regions, at = page.regions, groups.matches.elements
    tag = field.selector_tag
    evidence = {
        "boilerplate": groups.mean(regions.boilerplate[at].any(axis=1)),
        "superseded": groups.mean(regions.superseded[at] != field.names_a_former_value),
        "main content": groups.mean(regions.in_main_content[at]),
        "mixed": np.log(groups.variety(np.array(page.kind)[at])),
        "peers": np.log(groups.mean(page.kind_count[at]) / groups.sizes).clip(0, 3),
    }
    if tag not in ("", "div", "span"):
        evidence["tag"] = groups.mean(regions.wrapped_in(page.tagged(tag))[at])
    return evidence


def fix_point_evidence(keys: Iterable[str], page: ParsedPage, groups: Groups) -> np.ndarray:
    """Return how many of the texts that stood round the field stand round each group."""
    wanted = set(keys)
    places: dict[str, list[int]] = {}
    for node, key in enumerate(page.node_keys):
        if key in wanted:
            places.setdefault(key, []).append(node)
    at = groups.matches.elements
    first, end = page.first_node[at[groups.firsts]], page.end_node[at[groups.lasts]]
    near = np.zeros(len(groups))
    for text_nodes in map(np.array, places.values()):
        before = np.searchsorted(text_nodes, first) - np.searchsorted(
            text_nodes, first - MAX_NEARBY_NODES
        )
        after = np.searchsorted(text_nodes, end + MAX_NEARBY_NODES) - np.searchsorted(
            text_nodes, end
        )
        near += (before + after > 0) / len(text_nodes) ** 0.5
    return np.sqrt(near / MAX_NEARBY_NODES)
