"""The JSON that a page holds: an API's reply, JSON-LD, or the data of its scripts."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from outliers.text.formats.json_paths import JsonPath
from outliers.text.pages.structured_data import script_json

Element: TypeAlias = etree._Element
Location: TypeAlias = tuple[str | int, ...]

JSON_LD = "json-ld"
MAX_ASSIGNMENTS = 50
"""Those that are tried in one script."""
_WHOLE = "data-whole-json"
_ASSIGNMENT = re.compile(r"""(?<![\w$])([\w$]{1,80})(?:["']\])?\s*=\s*(?=\{\s*"|\[\s*[{"])""")
_PLAIN_ID = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_TYPE_NAME = re.compile(r"[\w-]+$")
_DECODER = json.JSONDecoder(strict=False)


class JsonNode(NamedTuple):
    """A value, and where it stands."""

    value: Any
    source: str
    """What stands before a path that starts in its JSON text; empty in a reply."""
    text: tuple[Element, int]
    """Tells that JSON text from others."""
    location: Location = ()
    kind: str = ""
    """The type of the JSON-LD item that a path started in."""

    def at(self, value: Any, *steps: str | int) -> "JsonNode":
        return JsonNode(value, self.source, self.text, (*self.location, *steps), self.kind)


@dataclass(frozen=True)
class JsonQuery:
    """A JSON path, and the JSON of a page that it starts in."""

    path: JsonPath
    source: str = ""
    """`json-ld`, `json-ld:TYPE`, a selector, or nothing for all the page's JSON."""
    holders: Callable[[Element], list[Any]] | None = None
    """Finds the elements or attributes that a selector in `source` names."""

    def nodes(self, scope: Element) -> list[JsonNode]:
        found = [
            start.at(match.value, *match.location)
            for start in self._starts(scope)
            for match in self.path.find(start.value)
        ]
        if not found and self.source in ("", JSON_LD):
            found = self._among_items(scope)
        return list({(node.text, node.location): node for node in found}.values())

    def records(self, scope: Element) -> list[JsonNode]:
        """A path to one array means its members: `$.items` is `$.items[*]`."""
        found = self.nodes(scope)
        if len(found) == 1 and isinstance(found[0].value, list):
            return [found[0].at(member, index) for index, member in enumerate(found[0].value)]
        return found

    def texts_on(self, scope: Element) -> list[JsonNode]:
        """Return the JSON texts that the query looks into."""
        if self.holders:
            return [
                JsonNode(value, self.source, (holder, number))
                for holder in self.holders(scope)
                for number, (_, value) in enumerate(_parsed(_text_of(holder), is_code=True))
            ]
        return [one for one in json_texts(scope) if not self.source or one.source == JSON_LD]

    def _starts(self, scope: Element) -> Iterator[JsonNode]:
        wanted = "" if self.holders else self.source.partition(":")[2]
        for text in self.texts_on(scope):
            items = items_in(text) if text.source == JSON_LD else []
            if wanted:
                yield from (item for item in items if wanted in types_of(item.value))
            else:
                yield from items if items and not items[0].location else [text, *items]

    def _among_items(self, scope: Element) -> list[JsonNode]:
        """`$[?@['@type'] == 'Product']` is meant for the items, however they are wrapped."""
        if not self.path.text.startswith("$["):
            return []
        texts = (text for text in json_texts(scope) if text.source == JSON_LD)
        items = [item for text in texts for item in items_in(text)]
        return [
            items[int(match.location[0])].at(match.value, *match.location[1:])
            for match in self.path.find([item.value for item in items])
        ]


def as_element(value: Any) -> Element:
    """Wrap a reply or a record in an element, which is what selectors start from."""
    root = etree.Element("html", {_WHOLE: ""})
    etree.SubElement(root, "script", type="application/json").text = json.dumps(value)
    return root


def is_whole_json(root: Element) -> bool:
    return _WHOLE in root.attrib


def json_texts(scope: Element) -> list[JsonNode]:
    """Return the JSON of each script. Broken JSON, which is common, is left out."""
    texts = []
    for script in scope.iter("script"):
        kind = script.get("type", "").lower()
        for number, (name, value) in enumerate(_parsed(script.text or "", "json" not in kind)):
            source = "" if is_whole_json(scope) else _source_of(script, kind, name)
            texts.append(JsonNode(value, source, (script, number)))
    return texts


def items_in(text: JsonNode) -> list[JsonNode]:
    """Return the items of JSON-LD, which stand alone, in an array or in a `@graph`."""
    items = []
    for outer in _members(text):
        graph = outer.value.get("@graph")
        if not graph or types_of(outer.value):
            items.append(outer)
        items += _members(outer.at(graph, "@graph"))
    return [item._replace(kind="".join(types_of(item.value)[:1])) for item in items]


def types_of(item: Any) -> list[str]:
    """Return `Product` for `"@type": "https://schema.org/Product"` too."""
    given = item.get("@type") if isinstance(item, dict) else None
    names = given if isinstance(given, list) else [given]
    found = (_TYPE_NAME.search(name[-80:]) for name in names if isinstance(name, str))
    return [name[0] for name in found if name]


def scalars_of(node: JsonNode) -> list[JsonNode]:
    """Return a value, or an array's members. An object is no value: the path stops short."""
    found, waiting = [], [node]
    while waiting:
        one = waiting.pop()
        if isinstance(one.value, list):
            waiting += reversed([one.at(member, index) for index, member in enumerate(one.value)])
        elif scalar_text(one.value):
            found.append(one)
    return found


def scalar_text(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    is_scalar = isinstance(value, int | float) and value == value
    return json.dumps(value) if is_scalar else ""


def _members(node: JsonNode) -> list[JsonNode]:
    if not isinstance(node.value, list):
        return [node] if isinstance(node.value, dict) else []
    return [node.at(one, index) for index, one in enumerate(node.value) if isinstance(one, dict)]


def _source_of(script: Element, kind: str, variable: str) -> str:
    if "ld+json" in kind:
        return JSON_LD
    if _PLAIN_ID.fullmatch(script.get("id", "")):
        return f"script#{script.get('id')}"
    return f'script:contains("{variable}")' if variable else 'script[type*="json"]'


def _text_of(holder: Any) -> str:
    return str(holder) if isinstance(holder, str) else "".join(holder.itertext())


@lru_cache(maxsize=64)
def _parsed(text: str, is_code: bool) -> list[tuple[str, Any]]:
    """Return the JSON that a text is or, in code, each that it assigns, with its variable."""
    with suppress(ValueError, RecursionError):
        return [("", _DECODER.decode(text))]
    if not is_code:
        value = script_json(text)
        return [] if value is None else [("", value)]
    found, end = [], 0
    for start in islice(_ASSIGNMENT.finditer(text), MAX_ASSIGNMENTS):
        try:
            if start.start() >= end:
                value, end = _DECODER.raw_decode(text, start.end())
                found.append((start[1], value))
        except (ValueError, RecursionError):
            continue
    return found
