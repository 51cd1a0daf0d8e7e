"""Find example values in a page's JSON, and choose between that and its markup."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.scrapers.layouts import Layout
from outliers.scrapers.page_json import JSON_LD, is_whole_json, json_texts
from outliers.scrapers.repairing.evidence.content import distinctiveness
from outliers.scrapers.repairing.from_examples import derive_layout
from outliers.scrapers.repairing.json_fields.key_names import likeness, qualifies
from outliers.scrapers.repairing.json_fields.outline import JsonValues, Outline, value_key
from outliers.scrapers.repairing.json_fields.places import JsonPlace, places_in
from outliers.scrapers.repairing.parsing.metadata import is_aside
from outliers.scrapers.repairing.parsing.similarity import (
    is_figure,
    number_in,
    spelling_of,
)
from outliers.scrapers.selectors import Element, compile_selector, parse_page, records_of

Examples = Mapping[str, Sequence[str]]

_MAX_PATHS = 6
_MAX_RECORD_PATHS = 12
_MIN_AGREEMENT = 0.9
_FRAGILE = re.compile(r":nth-|:first-|:last-|\[\d|\*=|^(?!h1\b)[a-z0-9 >]+(?:::text)?$")
"""Positions, hashed classes and bare tags."""


class ExamplePath(NamedTuple):
    selector: str
    values: list[str]
    merit: float
    is_exact: bool
    """Whether it spells the examples as they were given, and not `19.5` for `$19.50`."""
    is_steady: bool
    """Whether keys alone lead to it, and more than chance ties it to the field."""


def steadiest_layout(
    page: str | bytes,
    examples: Examples,
    *,
    repeated: bool,
    lists: Collection[str],
    others: Sequence[str] = (),
) -> Layout:
    """Return a JSON path for each field that has a steady one, and else a selector of markup."""
    root = parse_page(page)
    if is_whole_json(root):
        return _in_json(root, examples, repeated, lists)
    if repeated:
        return _steadier_listing(page, root, examples, lists)
    outline, roots = _outline(root), [root, *map(parse_page, others)]
    fields = {}
    for name, values in examples.items():
        paths = _example_paths(outline, name, values, name in lists, [root])
        try:
            own = derive_layout(root, {name: values}, lists=lists).fields[name] if paths else None
        except OutliersError:
            fields[name] = max(paths, key=lambda path: _fill(path.selector, roots)).selector
            continue
        if better := own and _steadier(paths, own, roots, name in lists or len(values) > 1):
            fields[name] = better
    rest = {name: values for name, values in examples.items() if name not in fields}
    fields |= derive_layout(page, rest, lists=lists).fields if rest else {}
    return Layout({name: fields[name] for name in examples})


def respelled_in_json_ld(page: str, name: str, examples: Sequence[str]) -> ExamplePath | None:
    """Return a steady path that was passed over only for its spelling."""
    root = parse_page(page)
    outline = Outline([text for text in json_texts(root) if text.source == JSON_LD])
    paths = _example_paths(outline, name, examples, False, [root])
    return next((path for path in paths if path.is_steady and not path.is_exact), None)


def _example_paths(
    outline: Outline, name: str, examples: Sequence[str], is_list: bool, scopes: Sequence[Element]
) -> list[ExamplePath]:
    """Return paths that give every example, the best first."""
    is_list = is_list or len(examples) > 1
    found = []
    for place in _holding(outline, examples):
        if is_list or place.per_record == 1 or _is_like(examples[0], place.first.text):
            texts = [leaf.text for leaf in place.leaves]
            selector = next((one for one in place.selectors() if _gives(one, scopes, texts)), None)
            found += [_weighed(selector, place, name, examples, is_list)] if selector else []
    return sorted(found, key=lambda path: -path.merit)[:_MAX_PATHS]


def _outline(root: Element) -> Outline:
    try:
        return Outline(json_texts(root))
    except OutliersError:
        if is_whole_json(root):
            raise
        return Outline([text for text in json_texts(root) if text.source == JSON_LD][:1])


def _holding(outline: Outline, examples: Sequence[str]) -> Iterator[JsonPlace]:
    def holds(texts: Sequence[str]) -> bool:
        return all(any(_is_like(example, text) for text in texts) for example in examples)

    for leaves in outline.families.values() if examples else ():
        if holds([leaf.text for leaf in leaves]):
            own = (leaf.text for leaf in leaves if _is_like(examples[0], leaf.text))
            for place in places_in(leaves, {value_key(text) for text in own}):
                if holds([leaf.text for leaf in place.leaves]):
                    yield place


def _is_like(example: str, text: str) -> bool:
    """People copy `$1,299.00` for 1299, and a link in full."""
    if len(text) > 2 * len(example) + 5:
        return False
    if spelling_of(example) == spelling_of(text):
        return True
    if example.startswith("http") and text.startswith("/"):
        return len(text) > 3 and example.endswith(text)
    is_amount = re.fullmatch(r"(?:\W|[A-Z]{3})*[\d.,]+(?:\W|[A-Z]{3})*", example)
    is_number = is_amount and re.fullmatch(r"\d+(?:\.\d+)?", text)
    return bool(is_number) and number_in(example) == float(text)


def _gives(selector: str, scopes: Sequence[Element], texts: list[str]) -> bool:
    with suppress(OutliersError):  # Keys may be too long for a selector.
        return [
            one for scope in scopes for one in compile_selector(selector).values(scope)
        ] == texts
    return False


def _weighed(
    selector: str, place: JsonPlace, name: str, examples: Sequence[str], is_list: bool
) -> ExamplePath:
    family, texts = place.family, [leaf.text for leaf in place.leaves]
    names = [*family.keys[-2:], place.label]
    named = max(likeness(key, [name]) / (1 + 0.5 * (key != names[-2])) for key in names)
    is_exact = set(examples) <= set(texts)
    is_other = any(qualifies(key, [name]) for key in names) or is_aside(family.kind)
    is_first_of_many = not is_list and place.per_record > 1
    is_part = is_list and bool(place.counted or place.label)
    merit = (
        3 * named
        + 4 * is_exact
        + 2 * (family.source == JSON_LD)
        - 3 * is_other
        - 3 * len(place.counted)
        - 2 * is_first_of_many
        - 3 * is_part
        - math.log(1 + len(family.steps))
    )
    is_chance = named < 0.3 and (
        distinctiveness(JsonValues(examples)) < 0.9 or is_figure(examples[0])
    )
    is_steady = not (place.counted or is_other or is_chance or is_first_of_many)
    return ExamplePath(selector, texts, merit, is_exact, is_steady)


def _steadier(
    paths: Sequence[ExamplePath], selector: str, roots: Sequence[Element], is_list: bool
) -> str | None:
    """Return a path that gives what the markup does, page after page.

    JSON-LD is written for search engines, and outlives redesigns. A script's own data changes
    with the site's code, and another spelling is not what was asked for: these need weak markup.
    """

    def values(text: str) -> list[list[str]]:
        return [compile_selector(text).values(root)[: None if is_list else 1] for root in roots]

    shown = values(selector)
    for path in (path for path in paths if path.is_steady):
        pairs = [pair for pair in zip(shown, values(path.selector), strict=True) if pair[0]]
        agreeing = [len(a) == len(b) and all(map(_is_like, a, b)) for a, b in pairs]
        is_first_choice = path.is_exact and path.selector.startswith(JSON_LD)
        is_better = _FRAGILE.search(selector) or _fill(path.selector, roots) > len(pairs)
        is_same = agreeing[0] and sum(agreeing) >= _MIN_AGREEMENT * len(pairs)
        if is_same and (is_first_choice or is_better):
            return path.selector
    return None


def _fill(selector: str, roots: Sequence[Element]) -> int:
    return sum(bool(compile_selector(selector).values(root)) for root in roots)


def _steadier_listing(
    page: str | bytes, root: Element, examples: Examples, lists: Collection[str]
) -> Layout:
    """JSON often lists only the first few records, so it must give all that the markup does."""
    in_json = None
    with suppress(OutliersError):
        in_json = _in_json(root, examples, True, lists)
    try:
        in_markup = derive_layout(page, examples, repeated=True, lists=lists)
    except OutliersError:
        if in_json is None:
            raise
        return in_json
    is_fragile = any(map(_FRAGILE.search, [in_markup.each or "", *in_markup.fields.values()]))
    if in_json and (is_fragile or (in_json.each or "").startswith(JSON_LD)):
        mine, theirs = (records_of(root, one.fields, one.each) for one in (in_json, in_markup))
        return in_json if mine == theirs else in_markup
    return in_markup


def _in_json(root: Element, examples: Examples, repeated: bool, lists: Collection[str]) -> Layout:
    outline = _outline(root)
    for name, values in examples.items():
        if not values:
            raise OutliersError(f"field {name!r} has no example; copy a value from the page")
        for value in values:
            if next(_holding(outline, [value]), None) is None:
                shown = shortened(value, 60)
                raise OutliersError(
                    f"field {name!r}: {shown!r} is not in the JSON; copy a whole value"
                )
    choices = []
    for each in _record_paths(outline, next(iter(examples.values()))) if repeated else [None]:
        selector = compile_selector(each) if each else None
        records = selector.json.records(root) if selector and selector.json else None
        own = Outline(records, are_records=True) if records else outline
        scopes = selector.elements(root) if selector else [root]
        found = {
            name: _best_path(own, name, values, name in lists, scopes)
            for name, values in examples.items()
        }
        paths = {name: path for name, path in found.items() if path}
        if len(paths) == len(found) and len(scopes) > repeated:
            layout = Layout({name: path.selector for name, path in paths.items()}, each)
            choices.append((sum(path.merit for path in paths.values()), len(scopes), layout))
    if not choices:
        where = "in a repeated record; copy them from an array" if repeated else "under one key"
        raise OutliersError(f"the examples are in the JSON, but not {where}")
    return max(choices, key=lambda choice: choice[:2])[2]


def _best_path(
    outline: Outline, name: str, values: Sequence[str], is_list: bool, scopes: Sequence[Element]
) -> ExamplePath | None:
    paths = _example_paths(outline, name, values, is_list, scopes)
    return paths[0] if paths else None


def _record_paths(outline: Outline, examples: Sequence[str]) -> list[str]:
    paths = [
        place.selectors(None, depth)[0]
        for place in _holding(outline, examples)
        if not place.counted and place.labelled is None
        for depth in range(len(place.family.steps) + 1)
        if (place.family.steps[depth - 1] is None if depth else place.family.kind)
    ]
    return list(dict.fromkeys(paths))[:_MAX_RECORD_PATHS]
