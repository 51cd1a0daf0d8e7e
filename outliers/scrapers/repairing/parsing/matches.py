"""Values on a page, each with the element that it is read from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outliers.errors import OutliersError
from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.similarity import (
    MAX_COMPARED,
    key_of,
    measures_of,
    number_in,
    shape_of,
    tokens_of,
)
from outliers.scrapers.selectors import (
    Element,
    Selector,
    collapsed,
    compile_selector,
    is_xpath,
    owner_of,
    value_of,
)

_WRAPPED = re.compile(r"(?:normalize-space|string)\((.+)\)", re.DOTALL)


def unwrapped(selector: Selector) -> Selector:
    """Return `//h1` for `normalize-space(//h1)`, whose result no longer knows its element."""
    wrapped = _WRAPPED.fullmatch(selector.text)
    try:
        return compile_selector(wrapped[1]) if wrapped and is_xpath(wrapped[1]) else selector
    except OutliersError:
        return selector


@dataclass(frozen=True)
class Getter:
    """How a value is taken from an element: all its text, its own text nodes, or an attribute."""

    attribute: str | None = None
    own_text: bool = False

    @classmethod
    def of(cls, selector: Selector) -> "Getter":
        inner = unwrapped(selector)
        return cls(inner.attribute, inner.reads_text_nodes)


TEXT = Getter()
OWN_TEXT = Getter(own_text=True)


class Values:
    """Values with the forms in which they are compared. Long ones are cut to their head."""

    def __init__(self, texts: Sequence[str], lengths: Sequence[int] | None = None) -> None:
        self.texts = [text[:MAX_COMPARED] for text in texts]
        self.lengths = np.array([len(text) for text in texts] if lengths is None else lengths, int)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def keys(self) -> list[str]:
        return [key_of(text) for text in self.texts]

    @cached_property
    def shapes(self) -> list[str]:
        return [shape_of(text) for text in self.texts]

    @cached_property
    def tokens(self) -> list[set[str]]:
        return [tokens_of(text) for text in self.texts]

    @cached_property
    def measures(self) -> np.ndarray:
        return np.array([measures_of(text) for text in self.texts]).reshape(-1, 4)

    @cached_property
    def numbers(self) -> np.ndarray:
        return np.array([number_in(text) for text in self.texts], float)


class Matches(Values):
    """Values in document order, each with the element that it is read from."""

    def __init__(
        self,
        page: FlatTree,
        getter: Getter,
        found: Sequence[tuple[int, str]],
        lengths: Sequence[int] | None = None,
    ) -> None:
        super().__init__([text for _, text in found], lengths)
        self.page = page
        self.getter = getter
        self.elements = np.array([index for index, _ in found], int)


def all_matches(page: FlatTree, getter: Getter) -> Matches:
    """Return every value that a getter can give. Wrappers of one text count once."""
    if getter.attribute:
        found = [
            (index, value)
            for index, element in enumerate(page.elements)
            if (value := collapsed(element.get(getter.attribute, "")))
        ]
        return Matches(page, getter, found)
    if getter.own_text:
        mixed = (page.end_node - page.first_node > 1).tolist()
        text_nodes = zip(page.node_owner, page.text_nodes, strict=True)
        return Matches(page, getter, [(owner, node) for owner, node in text_nodes if mixed[owner]])
    indexes = np.unique(page.inner[page.length > 0]).tolist()
    found = [(index, page.text_of(index, MAX_COMPARED)) for index in indexes]
    lengths = [
        len(text) if len(text) < MAX_COMPARED else page.length[index] for index, text in found
    ]
    return Matches(page, getter, found, lengths)


def selected_matches(page: FlatTree, selector: Selector, scopes: Sequence[Element]) -> Matches:
    """Return what a selector gives within the scopes."""
    found = []
    inner = unwrapped(selector)
    for scope in scopes:
        for match in inner.matches(scope)[: None if inner is selector else 1]:
            if value := value_of(match):
                owner = owner_of(match)
                found.append((page.number.get(scope if owner is None else owner, 0), value))
    return Matches(page, Getter.of(selector), found)


def majority(items: Sequence[str]) -> str:
    """Return what at least half of the items are, or else nothing."""
    item, count = Counter(items).most_common(1)[0] if items else ("", 0)
    return item if count * 2 >= len(items) else ""


def in_step(first: Sequence[int] | np.ndarray, second: Sequence[int] | np.ndarray) -> bool:
    """Tell whether two lists of elements take turns down the page, one of each to a record."""
    if len(first) != len(second) or len(first) < 2:
        return False
    one, other = np.array(first), np.array(second)
    return bool((np.maximum(one, other)[:-1] < np.minimum(one, other)[1:]).all())
