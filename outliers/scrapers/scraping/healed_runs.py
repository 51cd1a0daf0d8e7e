"""Heal a run, design by design, until it gives what the next run will."""

from collections.abc import Sequence
from dataclasses import replace

from outliers.scrapers.layouts import Layout, RecordSchema
from outliers.scrapers.scraping.designs import are_alike, parts_of
from outliers.scrapers.scraping.extraction import ANY_URL
from outliers.scrapers.scraping.healing import Heal, Healer, HealingRefused, by_design
from outliers.scrapers.scraping.memory import GoodPage, RecipeMemory
from outliers.scrapers.scraping.memory_updates import learned, up_to_date
from outliers.scrapers.scraping.pages import Markup, ScrapedPage
from outliers.scrapers.scraping.recipe import Recipe, layouts_of, with_layout
from outliers.scrapers.scraping.run_faults import batch_faults, correlate, with_vanished_fields
from outliers.scrapers.scraping.runs import ScrapeRun, checker_for, judge_run
from outliers.scrapers.scraping.settling import merged_layouts
from outliers.scrapers.selectors import parse_page

_MAX_ATTEMPTS = 3
_MAX_SETTLING_ROUNDS = 2


def healed_run(run: ScrapeRun, memory: RecipeMemory, markup: Markup) -> ScrapeRun:
    evidence = _evidence(run, memory, markup)
    good = (page.extraction.paths for page in run.pages if not page.faulty)
    paths = replace(run.checker.paths, known=run.checker.paths.known.union(*good))
    run = replace(run, checker=replace(run.checker, profile=evidence.profile, paths=paths))
    tried: set[str] = set()
    for _ in range(_MAX_ATTEMPTS):
        lost = {name for heal in run.heals for name in heal.lost}
        waiting = [
            page
            for page in (*run.left.changed, *(run.left.odd if run.heals else ()))
            if page.extraction.faults.keys() - lost and (page.id not in tried or run.heals)
        ]
        if not waiting or (run.refusal and tried.issuperset(page.id for page in waiting)):
            break
        fresh = [page for page in waiting if page.id not in tried]
        group = by_design(fresh or waiting, markup)[0]
        tried |= {page.id for page in group}
        try:
            fine = [page for page in run.pages if not page.faulty]
            heal = Healer(run.checker, evidence, markup, fine).new_layout(group)
            run = _with_heal(run, heal, group, memory, markup)
        except HealingRefused as refusal:
            run = replace(run, refusal=run.refusal or refusal)
    return _settled(run, memory, markup) if run.heals else run


def remembered(run: ScrapeRun, memory: RecipeMemory, markup: Markup) -> RecipeMemory:
    """Return the memory that a run leaves. A broken one teaches nothing."""
    if run.status == "broken":
        return memory
    layouts = layouts_of(run.recipe)
    variants = [one for one in layouts if one in run.variants or one in memory.variants]
    return replace(learned(memory, run.pages, layouts, markup), variants=variants)


def _evidence(run: ScrapeRun, memory: RecipeMemory, markup: Markup) -> RecipeMemory:
    """Gather what a repair can learn from: earlier runs, or else this run's unchanged pages."""
    checker = replace(run.checker, profile=None)
    usable = []
    for old in memory.pages:
        visit = checker.visit(old.id, old.html, ANY_URL)
        if isinstance(visit, ScrapedPage) and not visit.faulty:
            is_same = old.layout in visit.extraction.equals
            usable.append(
                GoodPage(old.id, old.html, old.layout if is_same else visit.extraction.layout)
            )
    if usable:
        return replace(memory, pages=usable)
    return learned(replace(memory, pages=()), run.pages, checker.layouts, markup)


def _with_heal(
    run: ScrapeRun, heal: Heal, group: Sequence[ScrapedPage], memory: RecipeMemory, markup: Markup
) -> ScrapeRun:
    """Add a layout or, where it only refines one that healing made, put both into one."""
    pages = _reread(run, with_layout(run.recipe, heal.new), run.pages, markup)
    for before, after in zip(run.pages, pages, strict=True):
        if not before.faulty and _loses_values(before, after):
            raise HealingRefused(f"the repaired selectors would change the records of {before.id}")
    refusal = run.refusal or (heal.refusal if heal.lost else None)
    run = replace(run, refusal=refusal)
    earlier = _refined_layout(run, group, memory, markup)
    if earlier is None:
        return _with_pages(run, with_layout(run.recipe, heal.new), pages, [*run.heals, heal])
    run = replace(run, is_refinement=run.is_refinement or not run.heals)
    own = [page for page in pages if page.extraction.layout in (earlier, heal.new)]
    for layout in merged_layouts(earlier, heal.new):
        alone = replace(run.checker, layouts=[layout])
        is_enough = all(_reads_alike(page, alone.reread(page, markup)) for page in own)
        if is_enough and _reads_remembered(layout, earlier, memory, run.schema):
            first = next((one for one in run.heals if one.new == earlier), heal)
            heals = [one for one in run.heals if one is not first] + [replace(first, new=layout)]
            recipe = with_layout(run.recipe, layout, replaced=earlier)
            return _with_pages(run, recipe, _reread(run, recipe, pages, markup), heals)
    run = replace(run, variants=[*run.variants, heal.new])
    return _with_pages(run, with_layout(run.recipe, heal.new), pages, [*run.heals, heal])


def _refined_layout(
    run: ScrapeRun, group: Sequence[ScrapedPage], memory: RecipeMemory, markup: Markup
) -> Layout | None:
    """Return the layout that healing made for this design, if these pages never worked in it."""
    newest, *older = layouts_of(run.recipe)
    if run.heals:
        return newest
    kin = (page for page in run.pages if not page.faulty and page.extraction.layout == newest)
    peer, worked = next(kin, None), up_to_date(memory, [newest])
    if not older or peer is None or not worked.isdisjoint(page.id for page in group):
        return None
    ours, theirs = (parts_of(parse_page(markup(page.id))) for page in (peer, group[0]))
    return newest if are_alike(ours, theirs) else None


def _reread(
    run: ScrapeRun, recipe: Recipe, pages: Sequence[ScrapedPage], markup: Markup
) -> list[ScrapedPage]:
    checker = replace(run.checker, layouts=layouts_of(recipe))
    return [checker.reread(page, markup) for page in pages]


def _with_pages(
    run: ScrapeRun, recipe: Recipe, pages: Sequence[ScrapedPage], heals: Sequence[Heal]
) -> ScrapeRun:
    checker = replace(run.checker, layouts=layouts_of(recipe))
    pages = with_vanished_fields(pages, checker.profile)
    left = correlate(pages)
    return replace(run, recipe=recipe, checker=checker, pages=pages, left=left, heals=heals)


def _settled(run: ScrapeRun, memory: RecipeMemory, markup: Markup) -> ScrapeRun:
    """Read the pages as the next run will, with the memory that this one leaves."""
    for _ in range(_MAX_SETTLING_ROUNDS):
        good = [page for page in run.pages if not page.faulty]
        run = replace(run, drift=batch_faults(good, memory.profile))
        later = replace(remembered(run, memory, markup), records=memory.records)
        checker = checker_for(run.recipe, later)
        visits = {page.id: checker.reread(page, markup) for page in run.pages}
        rerun = judge_run(run.recipe, checker, visits, later, markup)
        is_settled = list(rerun.records()) == list(run.records())
        run = replace(run, checker=rerun.checker, pages=rerun.pages, left=rerun.left)
        run = replace(run, problems={**run.problems, **rerun.problems})
        if is_settled:
            break
    return replace(run, layout_stage="redesign") if run.is_refinement else run


def _reads_remembered(
    layout: Layout, earlier: Layout, memory: RecipeMemory, schema: RecordSchema
) -> bool:
    roots = (parse_page(page.html) for page in memory.pages if page.layout == earlier)
    return all(
        schema.records(root, layout, "") == schema.records(root, earlier, "") for root in roots
    )


def _reads_alike(page: ScrapedPage, other: ScrapedPage) -> bool:
    was, now = page.extraction, other.extraction
    return was.records == now.records and now.faults.keys() <= was.faults.keys()


def _loses_values(before: ScrapedPage, after: ScrapedPage) -> bool:
    old, new = before.extraction.records, after.extraction.records
    return len(old) != len(new) or any(
        value and other[name] != value
        for record, other in zip(old, new, strict=True)
        for name, value in record.items()
    )
