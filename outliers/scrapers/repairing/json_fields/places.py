"""The sets of values that one short JSON path could give, and how that path is written."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from outliers.scrapers.page_json import JSON_LD
from outliers.scrapers.repairing.json_fields.outline import (
    Family,
    JsonValues,
    Leaf,
    Step,
    value_key,
)
from outliers.scrapers.repairing.parsing.matches import Values

_MAX_POSITIONS = 4
_MAX_LABELS = 30
_MAX_PARTS = 60
_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ITEM = -1
"""The level at which JSON-LD items of one type are told apart."""


@dataclass(frozen=True)
class JsonPlace:
    """A family, or the part of it that a label or some positions choose."""

    leaves: Sequence[Leaf]
    labelled: int | None = None
    """The level at which a filter chooses the members."""
    counted: tuple[int, ...] = ()
    """The levels at which a position does."""

    @property
    def first(self) -> Leaf:
        return self.leaves[0]

    @property
    def family(self) -> Family:
        return self.first.family

    @cached_property
    def values(self) -> Values:
        return JsonValues([leaf.text for leaf in self.leaves])

    @property
    def label(self) -> str:
        label = None if self.labelled is None else self.first.steps[self.labelled].label
        return label[1] if label else ""

    @property
    def is_in_array(self) -> bool:
        """Tell whether its values are an array's own members, which one path gives together."""
        return bool(self.first.steps) and isinstance(self.first.steps[-1].container, list)

    @property
    def per_record(self) -> int:
        return max(Counter(leaf.record for leaf in self.leaves).values())

    def selectors(self, source: str | None = None, depth: int | None = None) -> list[str]:
        """Return ways to write it, the best first. The caller runs each before trusting it.

        `source` is the one that the user's own selector names. `depth` cuts the path short.
        """
        family, steps = self.family, self.first.steps[:depth]
        pieces = [self._piece(level, step) for level, step in enumerate(steps)]
        if depth is None and len(pieces) > 1 and pieces[-1] == "[*]" and self.is_in_array:
            pieces.pop()  # A path to an array gives its members.
        path = "".join(pieces)
        lead = "".join(self._lead_piece(step) for step in self.first.lead)
        whole = (family.source, lead + path)
        typed = (f"{JSON_LD}:{family.kind}", path)
        is_typed = family.source == JSON_LD and family.kind and _ITEM not in self.counted
        ways = [typed, whole] if is_typed else [whole]
        if source is not None and not source.startswith(f"{JSON_LD}:"):
            ways.insert(0, (source, ways[0][1]))
        return list(dict.fromkeys(f"{start} ${rest}".strip() for start, rest in ways))

    def _piece(self, level: int, step: Step) -> str:
        if not step.is_member or level in self.counted:
            return _exact(step.at)
        if level == self.labelled and (label := step.label):
            return f"[?@{_exact(label[0])} == {_quoted(label[1])}]"
        return "[*]"

    def _lead_piece(self, step: Step) -> str:
        if not step.is_member or _ITEM in self.counted:
            return _exact(step.at)
        member = step.container[step.at]
        given = member.get("@type") if isinstance(member, dict) else None
        if isinstance(given, list) and isinstance(given[0], str):
            return f"[?@['@type'][0] == {_quoted(given[0])}]"
        return f"[?@['@type'] == {_quoted(given)}]" if isinstance(given, str) else "[*]"


def places_in(
    leaves: Sequence[Leaf], sought: Collection[str] = (), names: Collection[str] = ()
) -> list[JsonPlace]:
    """Return a family and its likelier parts.

    `sought` are the keys of values that are worth a position, and `names` labels worth a filter.
    """
    places = {tuple(map(id, leaves)): JsonPlace(leaves)}
    for place in _parts(leaves, sought):
        members = tuple(map(id, place.leaves))
        if members not in places or place.label in names:
            places[members] = place
        if len(places) > _MAX_PARTS:
            break
    return list(places.values())


def _parts(leaves: Sequence[Leaf], sought: Collection[str]) -> Iterator[JsonPlace]:
    levels = [level for level, name in enumerate(leaves[0].family.steps) if name is None]

    def is_sought(group: Sequence[Leaf]) -> bool:
        return value_key(group[0].text) in sought

    for level in levels:
        labelled = defaultdict(list)
        for leaf in leaves:
            label = leaf.steps[level].label
            if label and label[1] != leaf.text:  # An item's own name would hold for it alone.
                labelled[label].append(leaf)
        for group in sorted(labelled.values(), key=is_sought, reverse=True)[:_MAX_LABELS]:
            yield JsonPlace(group, labelled=level)
    levels = [_ITEM] * bool(leaves[0].lead) + levels
    for counted in dict.fromkeys([*((level,) for level in levels), tuple(levels)]):
        groups = defaultdict(list)
        for leaf in leaves:
            groups[tuple(_position(leaf, level) for level in counted)].append(leaf)
        found = list(groups.values())
        later = list(filter(is_sought, found[_MAX_POSITIONS:]))
        for group in found[:_MAX_POSITIONS] + later[:_MAX_POSITIONS]:
            yield JsonPlace(group, counted=counted)


def _position(leaf: Leaf, level: int) -> object:
    return tuple(step.at for step in leaf.lead) if level == _ITEM else leaf.steps[level].at


def _exact(at: str | int) -> str:
    if isinstance(at, int):
        return f"[{at}]"
    return f".{at}" if _PLAIN_KEY.fullmatch(at) else f"[{_quoted(at)}]"


def _quoted(text: str) -> str:
    escaped = json.dumps(text, ensure_ascii=not text.isprintable())
    return f"'{text}'" if escaped == f'"{text}"' and "'" not in text else escaped
