"""What a page says about itself to machines: JSON-LD, microdata and meta tags."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from outliers.text.pages.markup import parse_as_written

Item = dict[str, Any]

# Sites wrap the JSON in comments or CDATA marks, and end it with a semicolon.
_JSON_START = re.compile(r"\{|(?<!CDATA)\[\s*\{")
_JSON = json.JSONDecoder(strict=False)
_VALUE_ATTRIBUTES = {
    **dict.fromkeys(["audio", "embed", "iframe", "img", "source", "track", "video"], "src"),
    **dict.fromkeys(["a", "area", "link"], "href"),
    **dict.fromkeys(["data", "meter"], "value"),
    "object": "data",
    "time": "datetime",
}


class StructuredData:
    """Each syntax is read when it is first asked for, and once."""

    def __init__(self, html: str | bytes) -> None:
        """Bytes are in UTF-8."""
        self._html = html

    @cached_property
    def _tree(self) -> LexborHTMLParser:
        return parse_as_written(self._html)

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """Open Graph's values and those of other meta tags, by name in lower case: `og:title`."""
        values = defaultdict(list)
        for node in self._tree.css("meta[content]"):
            attributes = node.attributes
            names = (attributes.get(key) or "" for key in ("property", "name", "http-equiv"))
            for name in dict.fromkeys(name.lower() for name in names if name):
                values[name].append(attributes["content"] or "")
        return dict(values)

    @cached_property
    def json_ld(self) -> list[Any]:
        """The value of each JSON-LD script. Broken ones, which are common, are left out."""
        return self._scripts("script[type*='ld+json' i]")

    @cached_property
    def app_data(self) -> list[Any]:
        """The JSON that a page carries for its own scripts, such as `__NEXT_DATA__`."""
        return self._scripts("script[type='application/json' i]")

    @cached_property
    def microdata(self) -> list[Item]:
        """The outermost items, shaped like JSON-LD, with a list of values for each property."""
        outermost: list[Item] = []
        items: dict[int, Item] = {}
        unscoped: Item = {}
        for node in self._tree.css(":is([itemscope],[itemprop])"):
            attributes = node.attributes
            names = (attributes.get("itemprop") or "").split()
            value: Item | str
            if "itemscope" in attributes:
                type_name = (attributes.get("itemtype") or "").rstrip("/").rpartition("/")[2]
                value = items[node.mem_id] = {"@type": type_name}
                if not names:
                    outermost.append(value)
            else:
                value = _property_value(node)
            owner = next((items[one] for one in _ancestor_ids(node) if one in items), unscoped)
            for name in names:
                if name != "@type":
                    owner.setdefault(name, []).append(value)
        return [*outermost, unscoped] if unscoped else outermost

    def _scripts(self, selector: str) -> list[Any]:
        values = (script_json(script.text()) for script in self._tree.css(selector))
        return [value for value in values if value is not None]


def script_json(text: str) -> Any:
    """Return the object or array in a script of JSON, or None if it is broken."""
    start = _JSON_START.search(text)
    try:
        return _JSON.raw_decode(text, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


def nested_values(data: Any) -> Iterator[tuple[str, Any]]:
    """Yield every value with the name of its property, the least deeply nested first."""
    waiting = deque([("", data)])
    while waiting:
        name, value = waiting.popleft()
        yield name, value
        if isinstance(value, dict):
            waiting.extend(value.items())
        elif isinstance(value, list):
            waiting.extendleft((name, member) for member in reversed(value))


def first_text(data: Any, name: str) -> str | None:
    """Return an item's own value for a property, or else that of an item inside it."""
    texts = (value for key, value in nested_values(data) if key == name and isinstance(value, str))
    return next(texts, None)


def _property_value(node: LexborNode) -> str:
    attributes = node.attributes
    given = attributes.get("content") or attributes.get(_VALUE_ATTRIBUTES.get(node.tag or "", ""))
    return " ".join((given or node.text()).split())


def _ancestor_ids(node: LexborNode) -> Iterator[int]:
    parent = node.parent
    while parent is not None:
        yield parent.mem_id
        parent = parent.parent
