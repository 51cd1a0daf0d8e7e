"""Read one page with a recipe, and check what came out against the schema and the profile."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from outliers.scrapers.layouts import NOWHERE, Layout, Record, RecordSchema, items_of
from outliers.scrapers.scraping.field_paths import FieldPath, FieldPaths, paths_on
from outliers.scrapers.selectors import (
    Element,
    absolute_link,
    base_url_of,
    compile_selector,
    scopes_of,
)
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.model.plausibility import why_foreign
from outliers.scrapers.verifying.profile import good_statistics
from outliers.scrapers.verifying.wording import quoted

RECORDS = "(records)"
"""Stands for a field in a fault that concerns the number of records."""
ANY_URL = "https://example.org/"
"""Lets the relative links of a page whose address is not at hand pass as URLs."""


class FieldFault(NamedTuple):
    kind: Literal["missing", "invalid", "foreign"]
    reason: str


@dataclass(frozen=True)
class Extraction:
    records: list[Record]
    """As they stand on the page."""
    layout: Layout
    faults: Mapping[str, FieldFault]
    """The fields that are wrong in most of the page's records."""
    minor_faults: Mapping[str, FieldFault]
    """Those that are wrong in a few."""
    base_url: str
    url: str = ""
    paths: frozenset[FieldPath] = frozenset()
    equals: tuple[Layout, ...] = ()
    """The layouts that read the page just as well, its own among them."""

    @property
    def filled_fields(self) -> set[str]:
        return {name for record in self.records for name, value in record.items() if value}


def extract_page(
    page: Element,
    url: str,
    schema: RecordSchema,
    layouts: Sequence[Layout],
    profile: Profile | None,
    paths: FieldPaths,
) -> Extraction:
    """Read a page in the layout that suits it best."""
    base_url = base_url_of(page, url)

    def read(layout: Layout) -> Extraction:
        records = schema.records(page, layout, base_url)
        extraction = check(records, layout, base_url, schema, profile)
        found = paths_on(page, layout, schema)
        moved = {
            p.name: FieldFault("foreign", paths.wrong[p]) for p in sorted(found) if p in paths.wrong
        }
        faults = {**moved, **extraction.faults, **_objects(page, extraction)}
        return replace(extraction, faults=faults, url=url, paths=found)

    # Oldest first: where two layouts give the same records, the page has not changed.
    best, *newer = readings = [read(layout) for layout in reversed(layouts)]
    for other in newer:
        if _is_better(other, best, paths):
            best = other
    # Alternatives that a person wrote may vary field by field.
    for name in [name for name in best.faults if name != RECORDS and len(layouts) > 1]:
        if best.layout.fields[name] == NOWHERE:
            continue
        for selector in dict.fromkeys(layout.fields[name] for layout in layouts):
            mixed = read(replace(best.layout, fields={**best.layout.fields, name: selector}))
            if len(mixed.faults) < len(best.faults):
                best = mixed
    equals = (one for one in readings if (one.records, one.faults) == (best.records, best.faults))
    return replace(best, equals=tuple(one.layout for one in equals))


def check(
    records: list[Record], layout: Layout, url: str, schema: RecordSchema, profile: Profile | None
) -> Extraction:
    faults, minor_faults = {}, {}
    if fault := _count_fault(len(records), layout, schema):
        faults[RECORDS] = fault
    for name in schema.names if records else ():
        values = [record[name] for record in records]
        found = [fault for value in values if (fault := _rule_fault(name, value, url, schema))]
        if 2 * len(found) > len(values):
            faults[name] = found[0]
        elif (good := good_statistics(profile, name)) and (reason := why_foreign(values, good)):
            faults[name] = FieldFault("foreign", f"{name}: {reason}")
        elif found:
            minor_faults[name] = found[0]
    return Extraction(records, layout, faults, minor_faults, url)


def finished(
    extraction: Extraction, schema: RecordSchema, distrusted: Collection[str] = ()
) -> list[Record]:
    """Return the records to hand over. A wrong value is worse than none, so it is left out."""

    def value(name: str, given: str | list[str] | None) -> str | list[str] | None:
        items = [] if name in distrusted else _items(name, given, extraction.base_url, schema)
        valid = [item for item in items if not schema.rules.fields[name].violation(item)]
        return valid if name in schema.lists else next(iter(valid), None)

    records = [
        {name: value(name, v) for name, v in record.items()} for record in extraction.records
    ]
    return [record for record in records if any(record.values())]


def _objects(page: Element, extraction: Extraction) -> dict[str, FieldFault]:
    """Say so where a JSON path gives no value because it stops at an object."""
    layout, faults = extraction.layout, {}
    for name in (name for name, fault in extraction.faults.items() if fault.kind == "missing"):
        if name != RECORDS and (query := compile_selector(layout.fields[name]).json):
            scopes = scopes_of(page, layout.each)
            found = (node.value for scope in scopes[:1] for node in query.records(scope)[:1])
            if key := next((key for one in found if isinstance(one, dict) for key in one), None):
                reason = f"{name} is missing: its path ends at an object, with keys like {key!r}"
                faults[name] = FieldFault("missing", reason)
    return faults


def _count_fault(count: int, layout: Layout, schema: RecordSchema) -> FieldFault | None:
    if not count and schema.rules.min_records is None:
        return FieldFault("missing", f"no record matches {layout.each}")
    fault = schema.rules.count_violation(count)
    return FieldFault("invalid", f"the page has {fault}") if fault else None


def _rule_fault(
    name: str, value: str | list[str] | None, url: str, schema: RecordSchema
) -> FieldFault | None:
    rule = schema.rules.fields[name]
    if not value:
        return FieldFault("missing", f"{name} is missing") if rule.required else None
    for item in _items(name, value, url, schema):
        if fault := rule.violation(item):
            return FieldFault("invalid", f"{name} {fault}, but is {quoted(item)}")
    return None


def _is_better(newer: Extraction, older: Extraction, paths: FieldPaths) -> bool:
    if _merit(newer) != _merit(older) or newer.records == older.records:
        return _merit(newer) > _merit(older)
    # Both are plausible. The older one may be what the newer was written to replace.
    return len(newer.paths & paths.known) >= len(older.paths & paths.known)


def _merit(extraction: Extraction) -> tuple[bool, int, int]:
    filled = extraction.filled_fields
    faults = [name for name in extraction.faults if extraction.layout.fields.get(name) != NOWHERE]
    return bool(filled), -len(faults), len(filled)


def _items(name: str, value: str | list[str] | None, url: str, schema: RecordSchema) -> list[str]:
    is_link = schema.rules.fields[name].type == "url"
    return [absolute_link(url, item) if is_link else item for item in items_of(value)]
