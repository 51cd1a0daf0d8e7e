"""Gather a repair's pages, records and recipe, and write the repaired recipe back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from outliers.errors import OutliersError
from outliers.jobs.scraped_site import html_of
from outliers.scrapers.layouts import Layout
from outliers.scrapers.repairing import Fix, Fixes, fixes_for, repair_input
from outliers.scrapers.repairing.inputs.known_records import MAX_RECORDS
from outliers.scrapers.repairing.inputs.repair_input import MAX_PAGES
from outliers.scrapers.scraping.extraction import ANY_URL, extract_page
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.scraping.memory import RecipeMemory, load_memory
from outliers.scrapers.scraping.recipe import (
    Recipe,
    item_of,
    layouts_of,
    replace_recipe,
    schema_of,
    with_layout,
)
from outliers.scrapers.selectors import parse_page, records_of
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.profile import altered, load_profile
from outliers.scrapers.verifying.profile_file import is_profile
from outliers.sources.inputs import as_input
from outliers.sources.records import read_records
from outliers.text.document import Document
from outliers.text.pages.problems import Problem


@dataclass(frozen=True)
class Knowledge:
    """What the scraper gave when it worked."""

    pages: Sequence[str] = ()
    records: Sequence[dict[str, Any]] = field(default_factory=list)
    profile: Profile | None = None

    def __bool__(self) -> bool:
        return bool(self.pages or self.records or (self.profile and self.profile.fields))


def read_pages(documents: Iterable[Document], option: str) -> dict[str, str]:
    """Return each page's HTML by its id. A repair must hold on all, so none may be missing."""
    pages = {one.id: _html_of(one, option) for one in islice(documents, MAX_PAGES + 1)}
    if not 0 < len(pages) <= MAX_PAGES:
        raise OutliersError(
            f"{option} must name 1 to {MAX_PAGES} pages, and a few are enough; "
            "records go to --against"
        )
    return pages


def _html_of(document: Document, option: str) -> str:
    html = html_of(document)
    if isinstance(html, Problem):
        raise OutliersError(f"{option} {document.id}: {html.reason}")
    return html


def read_knowledge(old: Sequence[str], against: str | None, names: Sequence[str]) -> Knowledge:
    if against is None:
        return Knowledge(old)
    file = as_input(against)
    if is_profile(file):
        return Knowledge(old, profile=load_profile(file))
    records = list(islice(read_records(file, expect=names), MAX_RECORDS))
    if not records:
        raise OutliersError(f"{file.label} has no records; give those of a good run")
    columns = {str(key).casefold() for record in records for key in record}
    if columns.isdisjoint(name.casefold() for name in names):
        raise OutliersError(f"{file.label} has no field called {' or '.join(names[:5])}")
    return Knowledge(old, records)


def repair_layout(
    layout: Layout, new: Sequence[str], knowledge: Knowledge, lists: Collection[str] = ()
) -> Fixes:
    if not knowledge:
        raise OutliersError(
            "there is nothing to go by; give a page from before the change with --old,"
            " or good records with --against"
        )
    case = repair_input(
        layout.fields,
        new=new,
        old=knowledge.pages,
        known=knowledge.records,
        each=layout.each,
        profile=knowledge.profile,
        lists=lists,
    )
    return fixes_for(case)


def repair_recipe(
    path: str, recipe: Recipe, new: Mapping[str, str], given: Knowledge
) -> tuple[Recipe, Fixes]:
    """Repair the part of the recipe that the pages are for: its listing, or its items."""
    levels = [(recipe, RecipeMemory() if given else load_memory(path))]
    while following := item_of(levels[-1][0]):
        levels.append((following, levels[-1][1].item or RecipeMemory()))
    met = [level for level in levels if not new.keys().isdisjoint(level[1].records)]
    known = [level for level in levels if given or level[1].pages]
    repairs = [
        (level, _repair_level(level, memory, list(new.values()), given))
        for level, memory in met or known or levels[:1]
    ]
    return max(repairs, key=lambda pair: _merit(pair[1]))


def _merit(fixes: Fixes) -> tuple[float, int]:
    resolved = sum(fix.selector is not None for fix in fixes.values())
    return resolved / len(fixes), sum(bool(fix.old_values) for fix in fixes.values())


def _repair_level(
    recipe: Recipe, memory: RecipeMemory, new: Sequence[str], given: Knowledge
) -> Fixes:
    """Repair the layout that suits the old pages. Without any, use what `scrape` remembered."""
    knowledge, lists = given or _remembered(memory), schema_of(recipe).lists
    rules = schema_of(recipe).rules
    knowledge = replace(knowledge, profile=altered(knowledge.profile or Profile(), rules=rules))
    paths = FieldPaths.of(memory.pages, schema_of(recipe))

    def layout_for(html: str) -> Layout:
        page, layouts = parse_page(html), layouts_of(recipe)
        return extract_page(
            page, ANY_URL, schema_of(recipe), layouts, knowledge.profile, paths
        ).layout

    fitting = layout_for(new[0])
    if not knowledge.pages:
        return repair_layout(fitting, new, knowledge, lists)
    layouts = list(map(layout_for, knowledge.pages))
    layout = fitting if fitting in layouts else layouts[0]
    pages = [page for page, own in zip(knowledge.pages, layouts, strict=True) if own == layout]
    fixes = repair_layout(layout, new, replace(knowledge, pages=pages), lists)
    return fixes if layout == fitting else _unless_known(fixes, fitting, new)


def _unless_known(fixes: Fixes, layout: Layout, new: Sequence[str]) -> Fixes:
    """Call the recipe intact if another of its layouts already gives what the repair found."""
    pages = map(parse_page, new)
    records = [one for page in pages for one in records_of(page, layout.fields, layout.each)]
    if not records or records != fixes.records:
        return fixes

    def intact(fix: Fix, selector: str) -> Fix:
        reason = "the recipe already has this layout"
        return Fix("intact", selector, fix.values, [], reason, selector, fix.old_values, [])

    each = intact(fixes.each, layout.each) if fixes.each and layout.each else None
    return Fixes(
        {name: intact(fix, layout.fields[name]) for name, fix in fixes.items()}, each, records
    )


def _remembered(memory: RecipeMemory) -> Knowledge:
    records = [dict(record) for records in memory.records.values() for record in records]
    return Knowledge([page.html for page in memory.pages], records, memory.profile)


def write_recipe(path: str, recipe: Recipe, fixes: Fixes) -> Path | None:
    """Add the repaired layout, and return where the previous recipe is kept if it changed."""
    selectors = {name: fix.selector for name, fix in fixes.items() if fix.selector}
    layout = Layout(selectors, fixes.each.selector if fixes.each else None)
    if layout in layouts_of(recipe):
        return None
    return replace_recipe(path, recipe, with_layout(recipe, layout))
