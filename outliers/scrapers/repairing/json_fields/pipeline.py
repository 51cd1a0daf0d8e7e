"""Repair a scraper's JSON paths: find its records, and then each field in them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from outliers.errors import OutliersError
from outliers.scrapers.page_json import JsonNode, is_whole_json
from outliers.scrapers.repairing.inputs.examples import texts_in
from outliers.scrapers.repairing.inputs.list_cells import with_lists
from outliers.scrapers.repairing.inputs.repair_input import RepairInput
from outliers.scrapers.repairing.json_fields.deciding import JsonDecider
from outliers.scrapers.repairing.json_fields.evidence import JsonSearch
from outliers.scrapers.repairing.json_fields.inputs import GoodValues, JsonField, JsonPage
from outliers.scrapers.repairing.json_fields.key_names import plain
from outliers.scrapers.repairing.json_fields.outline import JsonValues, Outline
from outliers.scrapers.repairing.json_fields.places import JsonPlace
from outliers.scrapers.repairing.results import Fix
from outliers.scrapers.selectors import Selector, compile_selector

_MAX_RECORD_PATHS = 4
_MAX_KNOWN_RECORDS = 2_000
_MIN_SHARED_KEYS = 0.25


@dataclass(frozen=True)
class JsonFixes:
    deciders: Mapping[str, JsonDecider]
    each: str | None

    def fixes(self, refusal: str | None = None) -> dict[str, Fix]:
        return {name: decider.fix(refusal) for name, decider in self.deciders.items()}

    @property
    def resolved(self) -> int:
        return sum(decider.is_resolved for decider in self.deciders.values())

    @property
    def refusal(self) -> str | None:
        """An error reply has a `name` too. Most of a reply of the same kind is found again."""
        searches = [search for decider in self.deciders.values() for search in decider.searches]
        if 2 * self.resolved > len(self.deciders) > 1 or any(map(_is_related, searches)):
            return None
        return "nothing shows that the new JSON is of the same kind as the old" * bool(
            self.resolved
        )


def repair_paths(inputs: RepairInput, each: str | None) -> JsonFixes:
    """`each` is the selector of the records on the new pages, or the old path to them."""
    fields = json_fields(inputs)
    tried = (_in_records(inputs, fields, path) for path in _record_paths(inputs, fields, each))
    best = max(tried, key=lambda one: one.resolved, default=None)
    if best and (best.resolved or each is None):
        return best
    return JsonFixes(_in_records(inputs, fields, each).deciders, None)


def json_fields(inputs: RepairInput) -> list[JsonField]:
    before = [JsonPage(page.root, inputs.each) for page in inputs.old_pages]
    first = JsonPage(inputs.pages[0].parsed.root, None)
    queries = {name: one.json for name, one in inputs.paths.items() if one.json}
    known = inputs.records[:: len(inputs.records) // _MAX_KNOWN_RECORDS + 1]
    outlines = [first.outline(query) for query in queries.values()] if known else []
    shown = {leaf.text for one in outlines for leaves in one.families.values() for leaf in leaves}
    records = with_lists(known, inputs.paths, shown)
    groups = [records] if inputs.each and records else [[record] for record in records]
    examples = list(map(_of_records, groups))
    fields = []
    for name, query in queries.items():
        own = [GoodValues.on_page(page, query) for page in before]
        own += [example[name] for example in examples]
        is_list = name in inputs.lists or any(one.per_record > 1 for one in own)
        fields.append(JsonField(name, inputs.paths[name], query, own, is_list))
    return fields


def searches_for(
    fields: Sequence[JsonField], pages: Sequence[JsonPage]
) -> Iterator[list[JsonSearch]]:
    for field in fields:
        others = (one for one in fields if one is not field and not one.are_figures)
        taken = frozenset().union(*(other.value_keys for other in others))
        yield [JsonSearch(field, page, taken) for page in pages]


def _of_records(records: Sequence[Mapping[str, list[str]]]) -> dict[str, GoodValues]:
    values = {
        name: JsonValues([text for record in records for text in texts_in(record[name])])
        for name in records[0]
    }
    telling = {key: 1 / len(one) for one in values.values() for key in one.keys}
    return {
        name: GoodValues(one, telling, max(len(record[name]) for record in records))
        for name, one in values.items()
    }


def _in_records(inputs: RepairInput, fields: Sequence[JsonField], each: str | None) -> JsonFixes:
    selector = compile_selector(each) if each else None
    pages = [JsonPage(page.parsed.root, selector) for page in inputs.pages]
    deciders = {
        field.name: JsonDecider(field, searches, inputs.profile)
        for field, searches in zip(fields, searches_for(fields, pages), strict=True)
    }
    return JsonFixes(deciders, each)


def _record_paths(
    inputs: RepairInput, fields: Sequence[JsonField], each: str | None
) -> Iterator[str | None]:
    """Yield the old path if it still gives records, and then the likeliest new arrays."""
    selector = compile_selector(each) if each else None
    roots = [page.parsed.root for page in inputs.pages]
    if selector is None or selector.json is None:
        yield each
        return
    if all(map(selector.json.records, roots)):
        yield each
        if all(JsonPage(roots[0], selector).leaves(field.query) for field in fields):
            return
    outline = JsonPage(roots[0], None).outline(selector.json)
    olds = [JsonPage(page.root, None).outline(selector.json) for page in inputs.old_pages]
    # "Related items" have the same keys as the items, and were there before.
    others = _other_arrays(olds, [selector.json.records(page.root) for page in inputs.old_pages])
    for place, depth in _arrays(outline, fields, others)[:_MAX_RECORD_PATHS]:
        yield _path_to(place, depth, selector, inputs)


def _other_arrays(
    olds: Sequence[Outline], records: Sequence[Sequence[JsonNode]]
) -> set[tuple[str, tuple[str, ...]]]:
    found = set()
    for outline, own in zip(olds, records, strict=True):
        inside = {(record.text, record.location) for record in own}
        for family, leaves in outline.families.items():
            nodes = (leaf.node for leaf in leaves)
            if not any(
                (node.text, node.location[:end]) in inside
                for node in nodes
                for end in range(len(node.location) + 1)
            ):
                found.add(family.identity)
    return found


def _arrays(
    outline: Outline, fields: Sequence[JsonField], others: set[tuple[str, tuple[str, ...]]]
) -> list[tuple[JsonPlace, int]]:
    """Rank what could be the records by the keys and the values that they share with the old."""
    keys = {plain(key) for field in fields for key in field.keys}
    for field in fields:
        if field.old and field.old.outline:
            keys.update(plain(key) for family in field.old.outline.families for key in family.keys)
    values = frozenset().union(*(field.value_keys for field in fields))
    scores: dict[tuple[object, ...], float] = {}
    places: dict[tuple[object, ...], tuple[JsonPlace, int]] = {}
    for family, leaves in outline.families.items():
        found = outline.value_keys[family]
        score = sum(key in values for key in found) / len(found) * 2
        score += any(plain(key) in keys for key in family.keys[-1:]) + 0.01
        depths = [end + 1 for end, step in enumerate(family.steps) if step is None]
        for depth in [0] * bool(family.kind) + depths if family.identity not in others else ():
            array = (family.source, family.kind, family.steps[:depth])
            places.setdefault(array, (JsonPlace(leaves), depth))
            scores[array] = scores.get(array, 0) + score
    # Of an array and one inside it that holds as much, the inner one has the records.
    ranked = sorted(scores, key=lambda array: (-round(scores[array]), -places[array][1]))
    return [places[array] for array in ranked]


def _path_to(place: JsonPlace, depth: int, old: Selector, inputs: RepairInput) -> str:
    assert old.json
    ways = place.selectors(old.json.source, depth)
    for text in ways:
        with suppress(OutliersError):
            if all(compile_selector(text).elements(page.parsed.root) for page in inputs.pages):
                return text
    return old.text


def _is_related(search: JsonSearch) -> bool:
    if search.wanted or not is_whole_json(search.page.root) or search.is_in_old_place:
        return True
    if any(one.evidence["found exactly"] for one in search.places[:1]):
        return True
    old = search.field.old
    if old is None or old.outline is None:
        return any(one.evidence["all old keys"] for one in search.places[:1])
    before, now = (
        {plain(key) for family in outline.families for key in family.keys}
        for outline in (old.outline, search.outline)
    )
    return len(before & now) >= max(_MIN_SHARED_KEYS * len(before), 2)
