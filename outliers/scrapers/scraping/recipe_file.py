"""The recipe as TOML. Changes are made in the parsed document, so the user's comments survive."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from outliers.errors import OutliersError
from outliers.scrapers.layouts import (
    FOLLOW,
    MAX_LAYOUTS,
    NOWHERE,
    PAGE_KEY,
    Layout,
    Pager,
    RecordSchema,
)
from outliers.scrapers.selectors import NOT_IN_JSON, compile_selector, is_json, link_selector
from outliers.scrapers.verifying import Rules
from outliers.stored_formats import check_keys, check_version

VERSION = 2
"""Version 2 added `next`, `follow`, `item` and JSON paths. A recipe without them stays at 1."""
MAX_RECIPE_LENGTH = 200_000
MAX_LEVELS = 4

_KEYS = ("each", "records", "fields", "next", "follow", "item")
_FIELD_KEYS = ("selector", "list", "required", "type", "min", "max", "pattern")


@dataclass(frozen=True)
class RecipeLevel:
    """What a recipe takes from one kind of page: a listing, or the items that it links to."""

    schema: RecordSchema
    layouts: tuple[Layout, ...]
    """Newest first."""
    pager: Pager | None


def parse_recipe(text: str, label: str) -> list[RecipeLevel]:
    data = _toml(text, label)
    check_version(data.get("version", VERSION), VERSION, label)
    check_keys(data, ("version", *_KEYS), label)
    levels = [_level(data, label, "")]
    while "item" in data:
        data, table = data["item"], ".".join(["item"] * len(levels))
        if not isinstance(data, dict) or len(levels) == MAX_LEVELS:
            raise OutliersError(f"{label}: item is a table, nested at most {MAX_LEVELS - 1} deep")
        check_keys(data, _KEYS, f"{label}, {table}")
        levels.append(_level(data, f"{label}, {table}", f"{table}."))
    names = [name for level in levels for name in level.schema.kept_names]
    if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise OutliersError(f"{label}: the listing and its item both have {twice[0]}; rename one")
    return levels


def _level(data: Mapping[str, Any], label: str, table: str) -> RecipeLevel:
    specs = _specs(data, label, table)
    schema = _schema(specs, data.get("records", {}), label, follows="follow" in data)
    fields = {
        name: _alternatives(spec.get("selector"), f"{label}, {name}")
        for name, spec in specs.items()
    }
    if schema.follows:
        fields[FOLLOW] = list(map(link_selector, fields[FOLLOW]))
    each = _alternatives(data["each"], f"{label}, each") if "each" in data else []
    layouts = tuple(
        Layout(
            {name: _nth(texts, place) for name, texts in fields.items()},
            _nth(each, place) if each else None,
        )
        for place in range(max(map(len, [each, *fields.values()])))
    )
    for layout in (layout for layout in layouts if is_json(layout.each)):
        for name, selector in layout.fields.items():
            if selector != NOWHERE and not is_json(selector):
                raise OutliersError(f"{label}, {name}: {NOT_IN_JSON}")
    return RecipeLevel(schema, layouts, _pager(data["next"], label) if "next" in data else None)


def _specs(data: Mapping[str, Any], label: str, table: str) -> dict[str, dict[str, Any]]:
    given = data.get("fields", {})
    if "follow" in data and "item" not in data:
        raise OutliersError(
            f"{label} follows links; put the fields of their pages under [{table}item.fields]"
        )
    if "item" in data and "follow" not in data:
        raise OutliersError(
            f'{label} has an item but no link to it; write follow = "h2 a" above [{table}fields]'
        )
    if not isinstance(given, dict) or not (given or "follow" in data):
        raise OutliersError(
            f'{label} has no fields; under [{table}fields], write a line like name = "h1"'
        )
    if PAGE_KEY in given:
        raise OutliersError(f"{label}: {PAGE_KEY} names each record's page; rename that field")
    specs = {name: _spec(spec) for name, spec in given.items()}
    if "follow" not in data:
        return specs
    if FOLLOW in given:
        raise OutliersError(f"{label}: follow is the link to the item; rename that field")
    link = _spec(data["follow"])
    check_keys(link, ("selector", "required", "pattern", "list"), f"{label}, follow")
    return specs | {FOLLOW: {"list": "each" not in data, **link, "type": "url"}}


def _spec(given: Any) -> dict[str, Any]:
    return given if isinstance(given, dict) else {"selector": given}


def _pager(given: Any, label: str) -> Pager:
    spec, subject = _spec(given), f"{label}, next"
    check_keys(spec, ("selector", "parameter"), subject)
    selectors, parameter = _alternatives(spec.get("selector"), subject), spec.get("parameter")
    if parameter is not None and not (isinstance(parameter, str) and parameter):
        raise OutliersError(f'{subject}: parameter is a name in the URL\'s query, such as "page"')
    return Pager(tuple(selectors if parameter else map(link_selector, selectors)), parameter)


def with_layouts(text: str, layouts: Sequence[Layout], depth: int = 0) -> str:
    """Return the recipe with these layouts' selectors at one level. Nothing else in it changes."""
    document = tomlkit.parse(text)
    level = _table_at(document, depth)
    if "each" in level:
        _set(level, "each", [layout.each or "" for layout in layouts])
    for name in layouts[0].fields:
        texts = [layout.fields[name] for layout in layouts]
        if name == FOLLOW and "follow" in level:
            _set_links(level, "follow", texts)
        else:
            _set(*_selector_in(level["fields"], name), texts)
    return tomlkit.dumps(document)


def with_pager(text: str, pager: Pager, depth: int) -> str:
    document = tomlkit.parse(text)
    _set_links(_table_at(document, depth), "next", pager.selectors)
    return tomlkit.dumps(document)


def _table_at(table: Any, depth: int) -> Any:
    return _table_at(table["item"], depth - 1) if depth else table


def _selector_in(table: Any, key: str) -> tuple[Any, str]:
    return (table[key], "selector") if isinstance(table[key], Mapping) else (table, key)


def _set_links(level: Any, key: str, texts: Sequence[str]) -> None:
    """The user's own selectors keep their spelling, with or without `::attr(href)`."""
    table, key = _selector_in(level, key)
    given = table[key] if isinstance(table[key], list) else [table[key]]
    spellings = {link_selector(str(text)): str(text) for text in given}
    _set(table, key, [spellings.get(text, text) for text in texts])


def new_recipe(layout: Layout, lists: Collection[str], optional: Collection[str] = ()) -> str:
    document, fields = tomlkit.document(), tomlkit.table()
    document["version"] = VERSION if any(map(is_json, layout.fields.values())) else 1
    if layout.each:
        document["each"] = _string(layout.each)
    for name, selector in layout.fields.items():
        spec = tomlkit.inline_table()
        spec["selector"] = _string(selector)
        if name in lists:
            spec["list"] = True
        if name in optional:
            spec["required"] = False
        fields[name] = spec if len(spec) > 1 else _string(selector)
    document["fields"] = fields
    return tomlkit.dumps(document)


def _toml(text: str, label: str) -> dict[str, Any]:
    if len(text) > MAX_RECIPE_LENGTH:
        raise OutliersError(
            f"{label} is too long for a recipe, at over {MAX_RECIPE_LENGTH:,} characters; "
            "name the recipe before the pages"
        )
    try:
        return tomlkit.parse(text).unwrap()
    except (TOMLKitError, RecursionError) as error:
        if "fields" not in text:
            raise OutliersError(
                f"{label} has no [fields], so it is no recipe; name the recipe before the pages"
            ) from error
        advice = "a field's line is like name = 'h1', with the selector in single quotes"
        raise OutliersError(f"{label} is not a recipe in TOML ({error}); {advice}") from error


def _schema(
    specs: Mapping[str, dict[str, Any]], records: Any, label: str, *, follows: bool
) -> RecordSchema:
    rules = {}
    for name, spec in specs.items():
        check_keys(spec, _FIELD_KEYS, f"{label}, {name}")
        if not isinstance(spec.get("list", False), bool):
            raise OutliersError(f"{label}, {name}: list must be true or false")
        own = {key: value for key, value in spec.items() if key not in ("selector", "list")}
        rules[name] = {"required": True} | own
    lists = frozenset(name for name, spec in specs.items() if spec.get("list"))
    return RecordSchema(
        tuple(specs), lists, Rules.from_json({"records": records, "fields": rules}, label), follows
    )


def _alternatives(given: Any, subject: str) -> list[str]:
    texts = given if isinstance(given, list) else [given]
    if not texts or not all(isinstance(text, str) for text in texts):
        raise OutliersError(f"{subject}: give a selector in quotes, or a list of them")
    if len(texts) > MAX_LAYOUTS:
        raise OutliersError(f"{subject}: a recipe holds at most {MAX_LAYOUTS} layouts")
    try:
        return [compile_selector(text).text for text in texts]
    except OutliersError as error:
        raise OutliersError(f"{subject}: {error}") from error


def _nth(texts: Sequence[str], place: int) -> str:
    """The last selector of a shorter list serves all older layouts too."""
    return texts[min(place, len(texts) - 1)]


def _set(table: Any, key: str, texts: list[str]) -> None:
    while len(texts) > 1 and texts[-1] == texts[-2]:
        texts.pop()
    if table[key] in (texts, texts[0] if len(texts) == 1 else texts):
        return
    if isinstance(table[key], list) and "\n" in table[key].as_string():
        # Edited in place, for the comments between its items.
        _edit_list(table[key], texts)
    else:
        table[key] = _string(texts[0]) if len(texts) == 1 else [_string(text) for text in texts]


def _edit_list(array: Any, texts: Sequence[str]) -> None:
    for place, text in enumerate(texts):
        if place == len(array) or array[place] != text:
            array.insert(place, _string(text))
    while len(array) > len(texts):
        del array[len(texts)]


def _string(text: str) -> Any:
    """Quote a selector so that it needs no escapes, where that is possible."""
    literal = "'" not in text and text.isprintable() and ('"' in text or "\\" in text)
    return tomlkit.string(text, literal=literal)
