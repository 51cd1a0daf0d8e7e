"""Run a recipe over pages and their links, and keep the recipe and its memory up to date."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.scraped_site import ScrapedSite
from outliers.scrapers.layouts import FOLLOW, PAGE_KEY, Record, items_of
from outliers.scrapers.scraping.healed_runs import healed_run, remembered
from outliers.scrapers.scraping.listing_pages import ListingPage
from outliers.scrapers.scraping.memory import RecipeMemory, save_memory
from outliers.scrapers.scraping.memory_updates import still_valid
from outliers.scrapers.scraping.pages import PageChecker, ScrapedPage
from outliers.scrapers.scraping.recipe import (
    Recipe,
    item_of,
    layouts_of,
    pager_of,
    replace_recipe,
    selectors_of,
    with_next,
)
from outliers.scrapers.scraping.runs import ScrapeRun, checker_for, judge_run
from outliers.scrapers.scraping.walks import MAX_LISTING_PAGES, Walk, Walker
from outliers.scrapers.selectors import is_json, parse_page
from outliers.sources.settings import Scope
from outliers.text.pages.problems import Problem

Visit = Callable[[str], ScrapedPage | Problem]


@dataclass(frozen=True, kw_only=True)
class ScrapeSettings:
    heal: bool = False
    relearn: bool = False
    max_pages: int | None = None
    """Of each kind: a listing's pages, and its items."""
    scope: Scope = field(default_factory=Scope)
    """Which of the items to follow."""


@dataclass(frozen=True)
class Scraped:
    path: str
    runs: Sequence[ScrapeRun]
    """The pages that the sources gave, and then those that each level's links led to."""
    rows: Sequence[Mapping[str, Record]]
    """For each later level, what the listings say of each page."""
    previous: Path | None
    """Where the recipe is kept as it was before healing."""
    troubles: tuple[str, ...]
    """What could not be written or sent, or was left out. The records are not lost over it."""
    was_healing: bool

    def records(self) -> Iterator[dict[str, Any]]:
        last = self.runs[-1]
        if last.schema.follows:
            return
        inherited = _inherited(self.rows[-1], last.walk) if self.rows else {}
        for id, record in last.records():
            yield {**inherited.get(id, {}), **record, PAGE_KEY: id}


def scrape(
    path: PathLike,
    recipe: Recipe,
    memory: RecipeMemory,
    site: ScrapedSite,
    settings: ScrapeSettings,
) -> Scraped:
    runs: list[ScrapeRun] = []
    rows: list[Mapping[str, Record]] = []
    memories, troubles = [], []
    level, starts = recipe, site.starts
    while True:
        memory = still_valid(memory, layouts_of(level))
        run = _run_level(level, memory, starts, site, settings)
        runs.append(run)
        memories.append(_remembered(run, memory, site))
        if run.walk.is_capped:
            troubles.append(
                f"the listing goes on after {len(run.walk.pages):,} pages; see --max-pages"
            )
        following = item_of(run.recipe)
        linked, referrers = _links_of(run, rows[-1] if rows else {}, site, settings.scope)
        if following is None or not linked:
            break
        starts = list(linked)[: settings.max_pages]
        if len(starts) < len(linked):
            troubles.append(
                f"{len(starts):,} of {len(linked):,} links were followed; see --max-pages"
            )
        site.fetch({link: referrers[link] for link in starts})
        rows.append(linked)
        level, memory = following, memory.item or RecipeMemory()
    if runs[-1].schema.follows and runs[-1].status == "ok":
        troubles.append("no link to an item was followed")
    previous = None
    try:
        if any(run.heals or run.walk.heals for run in runs):
            previous = replace_recipe(path, recipe, runs[-1].recipe)
        if any(run.status != "broken" for run in runs):
            save_memory(path, _nested(memories))
    except OutliersError as error:
        troubles.append(str(error))
    return Scraped(str(path), runs, rows, previous, tuple(troubles), settings.heal)


def _run_level(
    recipe: Recipe,
    memory: RecipeMemory,
    starts: Sequence[str],
    site: ScrapedSite,
    settings: ScrapeSettings,
) -> ScrapeRun:
    checker = checker_for(recipe, memory)
    visit = _visitor(recipe, checker, site)

    def judged(recipe: Recipe, walk: Walk) -> ScrapeRun:
        run = judge_run(recipe, checker, {id: visit(id) for id in walk.pages}, memory, site.markup)
        run = replace(run, walk=walk)
        return healed_run(run, memory, site.markup) if settings.heal and run.found.changed else run

    def walked(recipe: Recipe, checker: PageChecker, visit: Visit) -> tuple[Recipe, Walk]:
        pager = pager_of(recipe)
        if pager is None:
            return recipe, Walk(list(starts))
        most = settings.max_pages or MAX_LISTING_PAGES + len(starts) - 1
        walker = Walker(
            site, _reader(checker, visit, site), pager, memory.next, most, settings.relearn
        )
        walk = walker.walk(starts)
        if settings.heal and walk.faults:
            pager, walk = walker.healed(starts, walk)
        return with_next(recipe, pager) if walk.heals else recipe, walk

    first, walk = walked(recipe, checker, visit)
    run = judged(first, walk)
    if not run.heals or pager_of(recipe) is None:
        return run
    # Now that the rows can be read, the listing may turn out to end elsewhere.
    second, again = walked(recipe, run.checker, _visitor(recipe, run.checker, site))
    is_same = (again.pages, str(second)) == (walk.pages, str(first))
    return replace(run, walk=again) if is_same else judged(second, again)


def _visitor(recipe: Recipe, checker: PageChecker, site: ScrapedSite) -> Visit:
    reads_json = any(map(is_json, selectors_of(recipe)))

    @cache
    def visit(id: str) -> ScrapedPage | Problem:
        html = site.read(id, reads_json=reads_json)
        try:
            return html if isinstance(html, Problem) else checker.visit(id, html, site.url(id))
        except OutliersError as error:
            if not reads_json:
                raise
            return Problem("unreadable", str(error))  # Such as JSON that is nested too deeply.

    return visit


def _reader(
    checker: PageChecker, visit: Visit, site: ScrapedSite
) -> Callable[[str], ListingPage | Problem]:
    @cache
    def read(id: str) -> ListingPage | Problem:
        page = visit(id)
        if isinstance(page, Problem):
            return page
        return ListingPage.of(page, parse_page(site.markup(id)), checker.schema, site.address)

    return read


def _links_of(
    run: ScrapeRun, above: Mapping[str, Record], site: ScrapedSite, scope: Scope
) -> tuple[dict[str, Record], dict[str, str]]:
    """Return each linked page's row, and the page that has it. The first of two rows counts."""
    rows: dict[str, Record] = {}
    referrers = {}
    inherited = _inherited(above, run.walk)
    for id, record in run.records() if run.schema.follows else ():
        for link in map(site.address, items_of(record.pop(FOLLOW))):
            if link and link not in rows and scope.admits(link):
                rows[link], referrers[link] = {**inherited.get(id, {}), **record}, id
    return rows, referrers


def _inherited(rows: Mapping[str, Record], walk: Walk) -> dict[str, Record]:
    """An item's further pages belong to its row too."""
    inherited: dict[str, Record] = defaultdict(dict, rows)
    for page, following in walk.links.items():
        inherited[following] = inherited[page]
    return inherited


def _remembered(run: ScrapeRun, memory: RecipeMemory, site: ScrapedSite) -> RecipeMemory:
    memory = remembered(run, memory, site.markup)
    if pager_of(run.recipe) is None or run.status == "broken" or run.walk.is_capped:
        return memory
    pages = set(run.walk.pages)
    others = [(id, to) for id, to in (memory.next or {}).items() if id not in pages]
    return replace(memory, next=dict([*run.walk.links.items(), *others][: 2 * MAX_LISTING_PAGES]))


def _nested(memories: Sequence[RecipeMemory]) -> RecipeMemory:
    first, *rest = memories
    return replace(first, item=_nested(rest)) if rest else first
