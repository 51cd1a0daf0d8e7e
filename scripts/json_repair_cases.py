"""Changes of JSON, simulated on the real JSON-LD in `redesigns.jsonl.gz`.

A case changes one field of a page's main item. The new names are model-written.
"""

import copy
import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repair_cases import real_pairs

from outliers.scrapers.page_json import JSON_LD, JsonNode, items_in, scalar_text, types_of
from outliers.scrapers.selectors import compile_selector, parse_page
from outliers.text.pages.structured_data import StructuredData

CHANGES = ("renamed", "nested", "turned into a list", "removed")
MORE_CHANGES = (
    "unchanged",
    "moved",
    "renamed and nested",
    "all keys restyled",
    "restyled and removed",
    "grouped under a new word",
)
SETTINGS = ("same page", "later version", "other item", "values only", "other item's values")
MAX_FIELDS = 4
_MAIN_TYPES = re.compile("Recipe|Article|Product|Posting")
_SYNONYM_LINES = """
    name title label displayName
    headline title heading mainTitle
    description summary teaser blurb
    author creator byline writtenBy
    datePublished publishedAt firstPublished pubDate
    dateModified updatedAt lastEdit changed
    recipeYield servings portions makes
    recipeIngredient ingredients components
    recipeInstructions steps method directions
    keywords tags topics
    image photo picture heroImage
    url link href permalink
    ratingValue score stars average
    ratingCount votes numRatings
    prepTime preparation prepDuration
    cookTime cooking cookDuration
    totalTime duration readyIn
    text body content
"""
_SYNONYMS = {line.split()[0]: line.split()[1:] for line in _SYNONYM_LINES.strip().splitlines()}
_WRAPPERS = ("details", "data", "attributes", "meta", "info", "props")
_GROUPS = ("core", "overview", "extra", "main", "facts", "listing", "v2", "editorial")
_INNER_KEYS = ("value", "text", "raw", "en", "default", "current", "content")

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Case:
    site: str
    change: str
    setting: str
    selector: str
    name: str
    old: str
    new: str
    answer: list[str]

    @property
    def old_values(self) -> list[str]:
        return compile_selector(self.selector).values(parse_page(self.old))

    def arguments(self) -> dict[str, Any]:
        if "values" in self.setting:
            return {"new": self.new, "against": {self.name: self.old_values}}
        return {"new": self.new, "old": self.old}


def cases(folder: Path, tuning: bool, changes: tuple[str, ...], seed: int = 0) -> Iterator[Case]:
    pages = [
        (pair["site"], *(StructuredData(pair[side]).json_ld for side in ("old_html", "new_html")))
        for pair in real_pairs(folder, tuning)
    ]
    donors = [item for _, *sides in pages for side in sides if (item := _main_item(side))]
    for site, earlier, later in pages:
        draw = random.Random(f"{site} {seed}")
        page = later if _main_item(later) else earlier
        if not _main_item(page):
            continue
        other = _other_item(page, donors, draw)
        for setting in SETTINGS:
            new = other if setting.startswith("other item") else page
            old = earlier if setting == "later version" else page
            if setting == "later version" and old is page:
                continue
            shared = [keys for keys in _fields(old) if keys in _fields(new)]
            for keys in draw.sample(shared, min(len(shared), MAX_FIELDS)):
                yield from _changed(site, setting, old, new, keys, changes, draw)


def _changed(
    site: str,
    setting: str,
    old: list[Any],
    new: list[Any],
    keys: Keys,
    changes: tuple[str, ...],
    draw: random.Random,
) -> Iterator[Case]:
    """Half of the cases are pages with JSON-LD, and half an API's reply that holds the item."""
    is_reply = draw.random() < 0.5
    path = "$" + "".join("[*]" if key == "*" else f"['{key}']" for key in keys)
    selector = path if is_reply else f"{JSON_LD}:{types_of(_main_item(old))[0]} {path}"
    name = draw.choice(["field", next(key for key in reversed(keys) if key != "*")])

    def written(page: list[Any]) -> str:
        if is_reply:
            return json.dumps(_main_item(page) or page[0])
        texts = (json.dumps(script).replace("<", "\\u003c") for script in page)
        scripts = "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)
        return f"<html><head>{scripts}</head><body><p>A page of this site.</p></body></html>"

    before = written(old)
    values = compile_selector(selector).values(parse_page(written(new)))
    for change in changes if values else ():
        page = json.loads(json.dumps(new))
        _EDITS[change](_main_item(page), keys, draw)
        answer = [] if "removed" in change else values
        after = written(page)
        if answer or not compile_selector(selector).values(parse_page(after)):
            yield Case(site, change, setting, selector, name, before, after, answer)


def _main_item(page: list[Any]) -> Any:
    items = (item.value for script in page for item in items_in(JsonNode(script, "", (None, 0))))
    main = [item for item in items if _MAIN_TYPES.search("".join(types_of(item)[:1]))]
    return max(main, key=lambda item: "Recipe" in types_of(item), default=None)


def _fields(page: list[Any]) -> list[Keys]:
    def below(value: Any, keys: Keys) -> Iterator[Keys]:
        if isinstance(value, dict):
            for key, inner in value.items():
                if re.fullmatch(r"\w+", key) and len(keys) < 3:
                    yield from below(inner, (*keys, key))
        elif isinstance(value, list):
            for inner in value:
                yield from below(inner, (*keys, "*") if isinstance(inner, dict) else keys)
        elif scalar_text(value):
            yield keys

    return list(dict.fromkeys(below(_main_item(page), ())))


def _holders(value: Any, keys: Keys) -> list[dict[str, Any]]:
    """Return the objects that have the last of the keys."""
    if len(keys) == 1:
        return [value] if isinstance(value, dict) and keys[0] in value else []
    if keys[0] == "*":
        members = value if isinstance(value, list) else []
    else:
        members = [value[keys[0]]] if isinstance(value, dict) and keys[0] in value else []
    return [holder for member in members for holder in _holders(member, keys[1:])]


def _other_item(page: list[Any], donors: list[Any], draw: random.Random) -> list[Any]:
    """Give the item the values of other sites' items, and up to two keys that only those have."""
    page = copy.deepcopy(page)
    item = _main_item(page)
    donors = [one for one in draw.sample(donors, len(donors)) if _title(one) != _title(item)]
    for keys in _fields(page):
        offered = (holder[keys[-1]] for donor in donors for holder in _holders(donor, keys))
        for holder in _holders(item, keys):
            own = holder[keys[-1]]
            alike = (one for one in offered if type(one) is type(own) and not _has_objects(one))
            if keys[0] != "publisher" and not _has_objects(own):
                holder[keys[-1]] = next(alike, own)
    kin = next((one for one in donors if types_of(one) == types_of(item)), {})
    extra = [key for key in kin if key not in item and not key.startswith("@")]
    item.update({key: copy.deepcopy(kin[key]) for key in extra[: draw.randrange(3)]})
    return page


def _title(item: dict[str, Any]) -> Any:
    return item.get("headline") or item.get("name")


def _has_objects(value: Any) -> bool:
    return any(isinstance(one, dict) for one in (value if isinstance(value, list) else [value]))


def _snake(key: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f"_{letter[0].lower()}", key)


def _replace_key(holder: dict[str, Any], key: str, new: str, in_place: bool) -> None:
    if in_place:
        entries = [(new if one == key else one, value) for one, value in holder.items()]
        holder.clear()
        holder.update(entries)
    else:
        holder[new] = holder.pop(key)


def _some_key(keys: Keys, draw: random.Random) -> Keys:
    """Choose the field's own key, or less often one above it."""
    ends = [end + 1 for end, key in enumerate(keys) if key != "*"]
    return keys[: draw.choice([*ends, ends[-1], ends[-1]])]


def _rename(item: Any, keys: Keys, draw: random.Random) -> None:
    keys = _some_key(keys, draw)
    key, holders = keys[-1], _holders(item, keys)
    names = [
        draw.choice(_SYNONYMS.get(key, [_snake(key)])),
        draw.choice([_snake(key), f"{key}Text", f"{key}_v2", f"item{key[0].upper()}{key[1:]}"]),
        draw.choice(_SYNONYMS.get(key, [key[:3]])),
        f"f{draw.randrange(10, 99)}",
    ]
    free = [name for name in names if not any(name in holder for holder in holders)]
    name, in_place = draw.choice(free), draw.random() < 0.5
    for holder in holders:
        _replace_key(holder, key, name, in_place)


def _nest(item: Any, keys: Keys, draw: random.Random) -> None:
    """Make the value an object, or put its key, and perhaps the next ones, into a new object."""
    if draw.random() < 0.5:
        inner, has_more = draw.choice(_INNER_KEYS), draw.random() < 0.5
        for holder in _holders(item, keys):
            more = {"format": "plain", "version": 2} if has_more else {}
            holder[keys[-1]] = {**more, inner: holder[keys[-1]]}
        return
    keys, wrapper, count = _some_key(keys, draw), draw.choice(_WRAPPERS), draw.choice([1, 3])
    for holder in _holders(item, keys):
        names = [key for key in holder if not key.startswith("@")]
        moved = names[names.index(keys[-1]) :][:count]
        holder[wrapper] = {key: holder.pop(key) for key in moved}


def _group(item: Any, keys: Keys, draw: random.Random) -> None:
    """Nest a key and its next two under a word that the repair does not know as an envelope."""
    for holder in _holders(item, keys):
        names = [key for key in holder if not key.startswith("@")]
        moved = names[names.index(keys[-1]) :][:3]
        holder[_GROUPS[len("".join(keys)) % len(_GROUPS)]] = {key: holder.pop(key) for key in moved}


def _listify(item: Any, keys: Keys, draw: random.Random) -> None:
    """Put the value or its object into an array, or make a list of objects or of named values."""
    way = draw.choice(["array", "objects", "pairs"])
    keys = _some_key(keys, draw) if way == "array" else keys
    for holder in _holders(item, keys):
        value = holder[keys[-1]]
        if way == "pairs":
            plain = [key for key in holder if not (key[0] == "@" or _has_objects(holder[key]))]
            moved = sorted({keys[-1], *plain[:3]})
            holder["properties"] = [{"name": key, "value": holder.pop(key)} for key in moved]
        elif way == "objects":
            members = value if isinstance(value, list) else [value]
            holder[keys[-1]] = [{"@type": "Thing", "name": member} for member in members]
        else:
            holder[keys[-1]] = [value]


def _remove(item: Any, keys: Keys, draw: random.Random) -> None:
    keys = _some_key(keys, draw)
    for holder in _holders(item, keys):
        del holder[keys[-1]]


def _move(item: Any, keys: Keys, draw: random.Random) -> None:
    """Move a key into another object, or flatten `author.name` to `authorName`."""
    if len(keys) > 1 and "*" not in keys:
        flat = keys[-2] + keys[-1][0].upper() + keys[-1][1:]
        item[flat] = _holders(item, keys)[0].pop(keys[-1])
        return
    objects = [one for key, one in item.items() if isinstance(one, dict) and key != keys[0]]
    home = next((one for one in objects if keys[0] not in one), None) or item.setdefault("meta", {})
    home[keys[0]] = item.pop(keys[0])


def _rename_and_nest(item: Any, keys: Keys, draw: random.Random) -> None:
    """The key gets a new name inside a new object, and at times all else moves as well."""
    wrapper, name = draw.choice(_WRAPPERS), draw.choice(_SYNONYMS.get(keys[-1], _INNER_KEYS))
    for holder in _holders(item, keys):
        holder[wrapper] = {name: holder.pop(keys[-1])}
    if draw.random() < 0.5:
        _restyle(item, keys, draw)


def _restyle(item: Any, keys: Keys, draw: random.Random) -> None:
    """A new version of an API: snake_case keys, in an envelope."""

    def restyled(value: Any) -> Any:
        if isinstance(value, dict):
            return {_snake(key): restyled(inner) for key, inner in value.items()}
        return list(map(restyled, value)) if isinstance(value, list) else value

    inner = restyled({key: item.pop(key) for key in list(item) if key != "@type"})
    item[draw.choice(_WRAPPERS)] = inner


def _restyle_and_remove(item: Any, keys: Keys, draw: random.Random) -> None:
    _remove(item, keys, draw)
    _restyle(item, keys, draw)


_EDITS: dict[str, Callable[[Any, Keys, random.Random], None]] = {
    "renamed": _rename,
    "nested": _nest,
    "turned into a list": _listify,
    "removed": _remove,
    "unchanged": lambda item, keys, draw: None,
    "moved": _move,
    "renamed and nested": _rename_and_nest,
    "all keys restyled": _restyle,
    "restyled and removed": _restyle_and_remove,
    "grouped under a new word": _group,
}
