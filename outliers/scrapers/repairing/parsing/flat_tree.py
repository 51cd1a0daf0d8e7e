"""A page as flat arrays, so that a question can be asked of all its elements at once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeAlias

import numpy as np
from lxml import etree

from outliers.errors import OutliersError
from outliers.scrapers.repairing.parsing.names import (
    NAMING_ATTRIBUTES,
    is_state,
    is_utility,
    words_in,
)
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.scrapers.selectors import Element, parse_page

Html: TypeAlias = str | bytes | Element

MAX_ELEMENTS = 200_000
UNSEEN = frozenset({"script", "style"})


class FlatTree:
    """Elements are numbered in document order, and so are the text nodes that are not blank.

    An element's descendants end before `end[i]`, and it holds the text nodes from `first_node[i]`
    to before `end_node[i]`. The root is its own parent.
    """

    def __init__(self, page: Html) -> None:
        self.source = page if isinstance(page, str | bytes) else None
        self.root = parse_page(page) if isinstance(page, str | bytes) else page
        self.elements: list[Element] = list(self.root.iter("*"))
        if len(self.elements) > MAX_ELEMENTS:
            raise OutliersError(f"a page has more than {MAX_ELEMENTS:,} elements to search")
        self.number = {element: index for index, element in enumerate(self.elements)}
        self.tags: list[str] = [element.tag for element in self.elements]
        self.classes = [tuple(element.get("class", "").split()) for element in self.elements]
        self.parents = [self.number.get(element.getparent(), 0) for element in self.elements]
        self.parent = np.array(self.parents)
        self._read_text()

    def __len__(self) -> int:
        return len(self.elements)

    def _read_text(self) -> None:
        first, after, end = ([0] * len(self) for _ in range(3))
        self.text_nodes: list[str] = []
        self.node_owner: list[int] = []
        pieces: list[str] = []
        gap = False
        latest = 0
        for event, node in etree.iterwalk(self.root, ("start", "end", "comment", "pi")):
            if event == "start":
                owner = latest = self.number[node]
                first[owner] = len(pieces)
                text = None if node.tag in UNSEEN else node.text
            else:
                if event == "end":
                    after[self.number[node]], end[self.number[node]] = len(pieces), latest + 1
                owner, text = self.number.get(node.getparent(), 0), node.tail
            if not text:
                continue
            if collapsed := " ".join(text.split()):
                pieces.append(" " + collapsed if gap or text[0].isspace() else collapsed)
                self.text_nodes.append(collapsed)
                self.node_owner.append(owner)
            gap = text[-1].isspace()
        self.text = "".join(pieces)
        self.offsets = np.cumsum([0, *map(len, pieces)])
        self.first_node, self.end_node, self.end = np.array(first), np.array(after), np.array(end)
        self.length = self.offsets[self.end_node] - self.offsets[self.first_node]

    def text_of(self, index: int, most: int) -> str:
        start = self.offsets[self.first_node[index]]
        return self.text[start : start + min(self.length[index], most + 1)].lstrip()[:most]

    def lead_in(self, index: int) -> str:
        """Return the end of the parent's own text that comes just before an element."""
        node = self.first_node[index] - 1
        is_own = node >= 0 and self.end[self.node_owner[node]] > index
        return self.text_nodes[node][-24:] if is_own else ""

    def ancestors(self, index: int) -> list[int]:
        """Return an element's ancestors, nearest first."""
        found = []
        while index:
            index = self.parents[index]
            found.append(index)
        return found

    def mask(self, indexes: Iterable[int]) -> np.ndarray:
        mask = np.zeros(len(self), bool)
        mask[list(indexes)] = True
        return mask

    def below(self, mask: np.ndarray) -> np.ndarray:
        """Mark the descendants of the marked elements."""
        tops = mask.nonzero()[0]
        reach = np.zeros(len(self) + 1, int)
        reach[tops + 1] = self.end[tops]
        return np.maximum.accumulate(reach[:-1]) > np.arange(len(self))

    def tagged(self, *tags: str) -> np.ndarray:
        return self.mask(chain.from_iterable(self.by_tag.get(tag, ()) for tag in tags))

    @cached_property
    def by_tag(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, tag in enumerate(self.tags):
            found[tag].append(index)
        return dict(found)

    @cached_property
    def node_keys(self) -> list[str]:
        return [key_of(node[:80]) for node in self.text_nodes]

    @cached_property
    def fills_parent(self) -> np.ndarray:
        """Mark the elements that hold all their parent's text: to a reader, the two are one."""
        fills = (self.length == self.length[self.parent]) & (self.length > 0)
        fills[0] = False
        return fills

    @cached_property
    def inner(self) -> np.ndarray:
        """Give, for each element, the innermost element with the same text."""
        inner = list(range(len(self)))
        for index in self.fills_parent.nonzero()[0][::-1].tolist():
            inner[self.parents[index]] = inner[index]
        return np.array(inner)

    def wrappers(self, index: int) -> list[int]:
        """Return all the elements with the same text as this one, innermost first."""
        found = [int(self.inner[index])]
        while self.fills_parent[found[-1]]:
            found.append(self.parents[found[-1]])
        return found

    @cached_property
    def nth_child(self) -> list[int]:
        return _positions(self.parents[1:])

    @cached_property
    def nth_of_type(self) -> list[int]:
        return _positions(zip(self.parents[1:], self.tags[1:], strict=True))

    @cached_property
    def positions(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self.nth_of_type), np.array(self.nth_child)

    @cached_property
    def signatures(self) -> list[tuple[str, ...]]:
        """Give each element's tag with the classes that others of its kind would share."""
        return list(map(_signature, self.tags, self.classes))

    @cached_property
    def tag_path(self) -> list[int]:
        """Number the elements so that those reached by the same tags have the same number."""
        return self._paths(self.tags)

    @cached_property
    def kind(self) -> list[int]:
        """Like `tag_path`, but classes and table columns count too."""
        return self._paths(
            (signature, place) if signature[0] == "td" else signature
            for signature, place in zip(self.signatures, self.nth_child, strict=True)
        )

    def _paths(self, steps: Iterable[Hashable]) -> list[int]:
        numbers: dict[Hashable, int] = {}
        paths: list[int] = []
        for parent, step in zip(self.parents, steps, strict=True):
            paths.append(numbers.setdefault((paths[parent] if paths else -1, step), len(numbers)))
        return paths

    @cached_property
    def kind_count(self) -> np.ndarray:
        """Count, for each element, the elements of its kind."""
        return np.bincount(self.kind)[self.kind]

    @cached_property
    def similar_count(self) -> np.ndarray:
        """Like `kind_count`, but whatever the classes of their ancestors."""
        columns = [
            place * (tag == "td") for tag, place in zip(self.tags, self.nth_child, strict=True)
        ]
        paths = self._paths(zip(self.tags, columns, strict=True))
        kinds = list(zip(paths, self.signatures, strict=True))
        counts = Counter(
            kind for kind, size in zip(kinds, self.length.tolist(), strict=True) if size
        )
        return np.array([counts.get(kind, 1) for kind in kinds])

    @cached_property
    def namings(self) -> list[list[tuple[str, str]]]:
        """Give each element's id and other attributes that name it."""
        naming = {"id", *NAMING_ATTRIBUTES}
        return [[pair for pair in one.items() if pair[0] in naming] for one in self.elements]

    @cached_property
    def by_mark(self) -> dict[str | tuple[str, str], list[int]]:
        """Give the elements that have each class, and each naming attribute with its value."""
        found = defaultdict(list)
        for index, (classes, namings) in enumerate(zip(self.classes, self.namings, strict=True)):
            for mark in (*classes, *namings):
                found[mark].append(index)
        return dict(found)

    @cached_property
    def _class_names(self) -> list[str]:
        return [mark for mark in self.by_mark if isinstance(mark, str)]

    def classes_with(self, part: str) -> list[str]:
        return [name for name in self._class_names if part in name]

    @cached_property
    def words(self) -> list[frozenset[str]]:
        """Give the words in each element's classes, id and other names."""
        known: dict[Hashable, frozenset[str]] = {}
        found = []
        for tag, classes, namings in zip(self.tags, self.classes, self.namings, strict=True):
            key = (tag, classes, *namings)
            if key not in known:
                names = [name for name in classes if not is_utility(name)]
                names += [value[:80] for _, value in namings]
                names += [tag] if tag in ("time", "address", "img") or "-" in tag else []
                known[key] = frozenset().union(*map(words_in, names))
            found.append(known[key])
        return found

    @cached_property
    def by_word(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, words in enumerate(self.words):
            for word in words:
                found[word].append(index)
        return dict(found)


@lru_cache(maxsize=50_000)
def _signature(tag: str, classes: tuple[str, ...]) -> tuple[str, ...]:
    return (tag, *(name for name in classes if not is_state(name)))


def _positions(families: Iterable[Hashable]) -> list[int]:
    seen: dict[Hashable, int] = {}
    positions = [1]
    for family in families:
        seen[family] = seen.get(family, 0) + 1
        positions.append(seen[family])
    return positions
