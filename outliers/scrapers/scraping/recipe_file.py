"""The recipe as TOML. Changes are made in the parsed document, so the user's comments survive."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.scrapers.layouts import MAX_LAYOUTS, PAGE_KEY, Layout, RecordSchema
from outliers.scrapers.selectors import compile_selector
from outliers.scrapers.verifying import Rules

VERSION = 1
MAX_RECIPE_LENGTH = 200_000

_KEYS = ("version", "each", "records", "fields")
_FIELD_KEYS = ("selector", "list", "required", "type", "min", "max", "pattern")


def parse_recipe(text: str, label: str) -> tuple[RecordSchema, tuple[Layout, ...]]:
    """Return the schema and the layouts, newest first."""
    data = _toml(text, label)
    _check_version(data.get("version", VERSION), label)
    _check_keys(data, _KEYS, label)
    given = data.get("fields")
    if not given or not isinstance(given, dict):
        raise OutliersError(f'{label} has no fields; under [fields], write a line like name = "h1"')
    if PAGE_KEY in given:
        raise OutliersError(f"{label}: {PAGE_KEY} names each record's page; rename that field")
    specs = {
        name: spec if isinstance(spec, dict) else {"selector": spec} for name, spec in given.items()
    }
    schema = _schema(specs, data.get("records", {}), label)
    fields = {
        name: _alternatives(spec.get("selector"), f"{label}, {name}")
        for name, spec in specs.items()
    }
    each = _alternatives(data["each"], f"{label}, each") if "each" in data else []
    layouts = (
        Layout(
            {name: _nth(texts, place) for name, texts in fields.items()},
            _nth(each, place) if each else None,
        )
        for place in range(max(map(len, [each, *fields.values()])))
    )
    return schema, tuple(layouts)


def with_layouts(text: str, layouts: Sequence[Layout]) -> str:
    """Return the recipe with these layouts' selectors. Nothing else in it changes."""
    document: Any = tomlkit.parse(text)
    if "each" in document:
        _set(document, "each", [layout.each or "" for layout in layouts])
    fields = document["fields"]
    for name in layouts[0].fields:
        is_table = isinstance(fields[name], Mapping)
        table, key = (fields[name], "selector") if is_table else (fields, name)
        _set(table, key, [layout.fields[name] for layout in layouts])
    return tomlkit.dumps(document)


def new_recipe(layout: Layout, lists: Collection[str], optional: Collection[str] = ()) -> str:
    document, fields = tomlkit.document(), tomlkit.table()
    document["version"] = VERSION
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
        raise OutliersError(f"{label} is too long for a recipe; name the recipe before the pages")
    try:
        return tomlkit.parse(text).unwrap()
    except (TOMLKitError, RecursionError) as error:
        if "fields" not in text:
            raise OutliersError(
                f"{label} has no [fields], so it is no recipe; name the recipe before the pages"
            ) from error
        advice = "a field's line is like name = 'h1', with the selector in single quotes"
        raise OutliersError(f"{label} is not a recipe in TOML ({error}); {advice}") from error


def _check_version(version: Any, label: str) -> None:
    if type(version) is not int or version < 1:
        raise OutliersError(f"{label}: write version = {VERSION}, not {version!r}")
    if version > VERSION:
        raise OutliersError(f"{label} is a version {version} recipe; it needs a newer outliers")


def _check_keys(table: Mapping[str, Any], known: Sequence[str], subject: str) -> None:
    if unknown := [repr(key) for key in table if key not in known]:
        raise OutliersError(f"{subject}: unknown {listed(unknown)}; use {', '.join(known)}")


def _schema(specs: Mapping[str, dict[str, Any]], records: Any, label: str) -> RecordSchema:
    rules = {}
    for name, spec in specs.items():
        _check_keys(spec, _FIELD_KEYS, f"{label}, {name}")
        if not isinstance(spec.get("list", False), bool):
            raise OutliersError(f"{label}, {name}: list must be true or false")
        own = {key: value for key, value in spec.items() if key not in ("selector", "list")}
        rules[name] = {"required": True} | own
    lists = frozenset(name for name, spec in specs.items() if spec.get("list"))
    return RecordSchema(
        tuple(specs), lists, Rules.from_json({"records": records, "fields": rules}, label)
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
