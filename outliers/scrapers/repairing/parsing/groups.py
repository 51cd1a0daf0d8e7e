"""The sets of matches that one short selector could give: each may be a field."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.matches import TEXT, Matches
from outliers.scrapers.repairing.parsing.names import is_state, is_utility

_MAX_LEVELS = 5


class Groups:
    """Sets of matches, stored end to end so that a figure can be averaged over each at once."""

    def __init__(self, matches: Matches, members: Sequence[Sequence[int]]) -> None:
        self.matches = matches
        self.members = members
        self.sizes = np.array([len(group) for group in members], int)
        self._flat = np.array([match for group in members for match in group], int)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.firsts = self._flat[self._starts]
        self.lasts = self._flat[self._starts + self.sizes - 1]

    @classmethod
    def whole(cls, matches: Matches) -> "Groups":
        return cls(matches, [range(len(matches))])

    def __len__(self) -> int:
        return len(self.members)

    def mean(self, by_match: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_match[self._flat].astype(float), self._starts) / self.sizes

    def variety(self, by_match: np.ndarray) -> np.ndarray:
        """Count the different numbers in each group."""
        span = int(by_match.max()) + 1
        pairs = np.repeat(np.arange(len(self)), self.sizes) * span + by_match[self._flat]
        return np.bincount(np.unique(pairs) // span)


def groups_of(matches: Matches, labels: Sequence[str]) -> Groups:
    """Return each element's matches alone, and with those of the elements like it."""
    page = matches.page
    held = defaultdict(list)
    for match, element in enumerate(matches.elements.tolist()):
        for wrapper in (
            page.wrappers(element)[:_MAX_LEVELS] if matches.getter == TEXT else [element]
        ):
            held[wrapper].append(match)
    families: dict[Hashable, list[int]] = defaultdict(list)
    for element in sorted(held):
        for family in _families(page, element):
            families[family] += held[element]
        if labels[element]:
            families["label", labels[element], page.kind[element]] += held[element]
    members = dict.fromkeys(tuple(sorted(set(one))) for one in (*held.values(), *families.values()))
    return Groups(matches, list(members))


def _families(page: FlatTree, index: int) -> Iterator[Hashable]:
    tag, signature, path = page.tags[index], page.signatures[index], page.tag_path[index]
    yield "kind", page.kind[index]
    yield "path", path, signature
    yield "look", signature
    for name in page.classes[index]:
        if not is_utility(name) and not is_state(name):
            yield "class", tag, name
    yield from page.namings[index]
    above = index
    for level in range(_MAX_LEVELS):
        if page.tags[above] in ("td", "th"):
            column = page.nth_child[above]
            yield "column", path, column, page.nth_of_type[index] if level else 0
            yield "table column", path, column, page.parents[page.parents[above]]
        elif level < 2:
            record = page.parents[above]
            yield "slot", path, page.parents[record], level, page.nth_of_type[above]
        above = page.parents[above]
        yield "under", above, path
        yield "alike under", above, signature
