"""JSON as its values, grouped by the keys that lead to them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from outliers.errors import OutliersError
from outliers.scrapers.page_json import JsonNode, scalar_text, types_of
from outliers.scrapers.repairing.parsing.matches import Values
from outliers.scrapers.repairing.parsing.similarity import MAX_COMPARED, key_of

MAX_VALUES = 200_000
MAX_DEPTH = 40
_LABEL_KEYS = ("@type", "__typename", "propertyID", "key", "label", "name", "type", "kind", "rel")
_MAX_LABEL_LENGTH = 40
_DECIMAL = re.compile(r"(-?\d{1,30}\.\d{0,30}?)0*")
_ID = re.compile(r"\d{3}|^\d+$|\w:\w*\d|^/")


def value_key(text: str) -> str:
    """Return the form in which values are compared: 19.9 is "19.90", and is not 199."""
    if number := _DECIMAL.fullmatch(text):
        return number[1].rstrip(".")
    return key_of(text[:MAX_COMPARED])


class JsonValues(Values):
    @cached_property
    def keys(self) -> list[str]:
        return list(map(value_key, self.texts))


class Step(NamedTuple):
    """One step down. An array's members, and entries under ids, are alike and have no name."""

    at: str | int
    container: Any
    is_member: bool

    @property
    def label(self) -> tuple[str, str] | None:
        """Give the key and the text that tell a member from the others: `name`, `Colour`."""
        member = self.container[self.at]
        for key in _LABEL_KEYS if self.is_member and isinstance(member, dict) else ():
            text = member.get(key)
            if isinstance(text, str) and 0 < len(text) <= _MAX_LABEL_LENGTH:
                others = self.container if isinstance(self.container, list) else [member]
                ends = (one for one in (*others[:20], others[-1]) if isinstance(one, dict))
                if key not in ("@type", "__typename") or any(one.get(key) != text for one in ends):
                    return key, text
        return None


class Family(NamedTuple):
    """The values that one path of keys and stars gives."""

    source: str
    kind: str
    """The type of the JSON-LD item that they are in."""
    steps: tuple[str | None, ...]
    """From that item on. None is a star."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(step for step in self.steps if step is not None)

    @property
    def identity(self) -> tuple[str, tuple[str, ...]]:
        """It stays the same when an object becomes a list of them."""
        return self.kind, self.keys


class Leaf(NamedTuple):
    node: JsonNode
    text: str
    family: Family
    lead: tuple[Step, ...]
    """The way to its JSON-LD item."""
    steps: tuple[Step, ...]
    record: int

    @property
    def holders(self) -> list[Step]:
        """Give the steps that go by a key, the innermost first."""
        return [step for step in reversed(self.steps) if not step.is_member]


class Outline:
    """A page's JSON texts or, with `are_records`, the records of a listing."""

    def __init__(self, starts: Sequence[JsonNode], *, are_records: bool = False) -> None:
        self.are_records = are_records
        self.families: dict[Family, list[Leaf]] = defaultdict(list)
        self._by_place: dict[tuple[Any, ...], Leaf] = {}
        for number, start in enumerate(starts):
            for leaf in _leaves(start, number * are_records, are_records):
                self.families[leaf.family].append(leaf)
                self._by_place[leaf.node.text, leaf.node.location] = leaf
                if len(self._by_place) > MAX_VALUES:
                    raise OutliersError(f"a page has more than {MAX_VALUES:,} values to search")

    def leaves_at(self, nodes: Iterable[JsonNode]) -> list[Leaf]:
        places = ((node.text, node.location) for node in nodes)
        return [self._by_place[place] for place in places if place in self._by_place]

    @cached_property
    def identities(self) -> frozenset[tuple[str, tuple[str, ...]]]:
        return frozenset(family.identity for family in self.families)

    @cached_property
    def objects(self) -> frozenset[tuple[str, tuple[str, ...]]]:
        """Give the identities of the objects that hold the values."""
        return frozenset(
            (kind, keys[:end]) for kind, keys in self.identities for end in range(len(keys))
        )

    @cached_property
    def value_keys(self) -> dict[Family, list[str]]:
        return {
            family: [value_key(leaf.text) for leaf in leaves]
            for family, leaves in self.families.items()
        }

    @cached_property
    def shown(self) -> frozenset[str]:
        return frozenset(key for keys in self.value_keys.values() for key in keys)


def _leaves(start: JsonNode, record: int, is_record: bool) -> Iterator[Leaf]:
    source = "" if is_record else start.source
    kind = "" if is_record else next(iter(types_of(start.value)), "")
    waiting: list[tuple[Any, str, tuple[Step, ...], tuple[Step, ...]]] = [
        (start.value, kind, (), ())
    ]
    while waiting:
        value, kind, lead, steps = waiting.pop()
        if isinstance(value, dict | list):
            places = value if isinstance(value, dict) else range(len(value))
            for at in reversed(places) if len(steps) < MAX_DEPTH else ():
                is_member = isinstance(at, int) or bool(_ID.search(at))
                below = (*steps, Step(at, value, is_member))
                if not is_record and _is_item(below) and (types := types_of(value[at])):
                    waiting.append((value[at], types[0], (*lead, *below), ()))
                else:
                    waiting.append((value[at], kind, lead, below))
        elif text := scalar_text(value):
            names = tuple(None if step.is_member else str(step.at) for step in steps)
            node = start.at(value, *(step.at for step in (*lead, *steps)))
            yield Leaf(node, text, Family(source, kind, names), lead, steps, record)


def _is_item(steps: Sequence[Step]) -> bool:
    """JSON-LD's items stand in an outermost array or in a `@graph`."""
    if not isinstance(steps[-1].at, int):
        return steps[-1].at == "@graph"
    return len(steps) == 1 or steps[-2].at == "@graph"
