"""The verdict on a whole run, after healing it if that is wanted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from outliers.scrapers.layouts import PAGE_KEY, Layout
from outliers.scrapers.scraping.extraction import finished
from outliers.scrapers.scraping.healing import Healer, HealingRefused, by_design
from outliers.scrapers.scraping.memory import GoodPage, RecipeMemory
from outliers.scrapers.scraping.memory_updates import learned
from outliers.scrapers.scraping.moved_fields import wrong_paths
from outliers.scrapers.scraping.pages import (
    Markup,
    PageChecker,
    ScrapedPage,
    identical_walls,
    with_lost_records,
)
from outliers.scrapers.scraping.recipe import Recipe, layouts_of, schema_of, with_layout
from outliers.scrapers.scraping.run_faults import (
    RunFaults,
    Stage,
    batch_faults,
    blocked_stage,
    correlate,
    layout_stage,
    with_vanished_fields,
)
from outliers.scrapers.verifying import FieldVerdict
from outliers.scrapers.verifying.verdicts import Status, worst
from outliers.text.pages.problems import Problem

_MAX_ATTEMPTS = 3
_ANY_URL = "https://example.org/"  # Lets a remembered page's relative links pass as URLs.


@dataclass(frozen=True)
class ScrapeRun:
    recipe: Recipe
    """With the layouts that healing added."""
    pages: Sequence[ScrapedPage]
    problems: Mapping[str, Problem]
    found: RunFaults
    """Before any healing."""
    left: RunFaults
    layout_stage: Stage | None = None
    drift: Mapping[str, FieldVerdict] = field(default_factory=dict)
    heals: Sequence[tuple[Layout, Layout]] = ()
    """Each old layout with its successor."""
    refusal: HealingRefused | None = None
    """Why healing stopped short."""

    @property
    def is_blocked(self) -> bool:
        return len(self.problems) > len(self.pages)

    @property
    def stage(self) -> Stage:
        if self.is_blocked:
            return blocked_stage(self.problems)
        if self.layout_stage:
            return self.layout_stage
        if self.drift or self.left.odd:
            return "drift" if self.drift else "odd-page"
        return blocked_stage(self.problems) if self.problems else "healthy"

    @property
    def status(self) -> Status:
        if self.left.changed or self.is_blocked:
            return "broken"
        mild: Status = "warning" if self.heals or self.left.odd or self.problems else "ok"
        return worst([mild, *(verdict.status for verdict in self.drift.values())])

    def records(self) -> Iterator[dict[str, Any]]:
        """An unusual value on one page may be true. The same fault on many pages is not trusted."""
        schema = schema_of(self.recipe)
        for page in self.pages:
            faults = page.extraction.faults
            foreign = [n for n in self.left.fields if n in faults and faults[n].kind == "foreign"]
            for record in finished(page.extraction, schema, foreign):
                yield {**record, PAGE_KEY: page.id}

    def layout_counts(self) -> list[int]:
        """How many good pages each layout in use has, newest first."""
        layouts = layouts_of(self.recipe)
        used = [page.extraction.layout for page in self.pages if not page.faulty]
        counts = Counter(layouts.index(layout) for layout in used if layout in layouts)
        return [count for _, count in sorted(counts.items())]


def judge_run(
    recipe: Recipe,
    checker: PageChecker,
    visits: Mapping[str, ScrapedPage | Problem],
    memory: RecipeMemory,
    markup: Markup,
    *,
    heal: bool,
) -> ScrapeRun:
    problems = {id: visit for id, visit in visits.items() if isinstance(visit, Problem)}
    problems |= identical_walls(
        [visit for visit in visits.values() if isinstance(visit, ScrapedPage)]
    )
    pages = [v for id, v in visits.items() if isinstance(v, ScrapedPage) and id not in problems]
    if wrong := wrong_paths(pages, checker, memory, markup):
        checker = replace(checker, paths=replace(checker.paths, wrong=wrong))
        pages = [checker.reread(page, markup) for page in pages]
    pages = [with_lost_records(page, memory.records.get(page.id, [])) for page in pages]
    pages = with_vanished_fields(pages, memory.profile)
    found = correlate(pages)
    run = ScrapeRun(recipe, pages, problems, found, found)
    stage = layout_stage(pages, len(found.changed), layouts_of(recipe), memory.in_use)
    if heal and found.changed:
        run = _healed(run, checker, _evidence(run, checker, memory, markup), markup)
    drift = batch_faults([p for p in run.pages if not p.faulty], memory.profile)
    return replace(run, layout_stage=stage, drift=drift)


def _evidence(
    run: ScrapeRun, checker: PageChecker, memory: RecipeMemory, markup: Markup
) -> RecipeMemory:
    """Gather what a repair can learn from: earlier runs, or else this run's unchanged pages."""
    checker = replace(checker, profile=None)
    visits = [(old, checker.visit(old.id, old.html, _ANY_URL)) for old in memory.pages]
    usable = [
        GoodPage(old.id, old.html, visit.extraction.layout)
        for old, visit in visits
        if isinstance(visit, ScrapedPage) and not visit.faulty
    ]
    if usable:
        return replace(memory, pages=usable)
    return learned(replace(memory, pages=()), run.pages, checker.layouts, markup)


def _healed(
    run: ScrapeRun, checker: PageChecker, evidence: RecipeMemory, markup: Markup
) -> ScrapeRun:
    good = (page.extraction.paths for page in run.pages if not page.faulty)
    paths = replace(checker.paths, known=checker.paths.known.union(*good))
    tried: set[str] = set()
    for _ in range(_MAX_ATTEMPTS):
        waiting = [page for page in run.left.changed if page.id not in tried]
        if not waiting:
            break
        group = by_design(waiting, markup)[0]
        tried |= {page.id for page in group}
        checker = PageChecker(
            schema_of(run.recipe), layouts_of(run.recipe), evidence.profile, paths
        )
        try:
            old, new = Healer(checker, evidence, markup).new_layout(group)
            run = _with_heal(run, old, new, checker, markup)
        except HealingRefused as refusal:
            run = replace(run, refusal=run.refusal or refusal)
    return run


def _with_heal(
    run: ScrapeRun, old: Layout, new: Layout, checker: PageChecker, markup: Markup
) -> ScrapeRun:
    """Read every page again, as the next run will. Those that were good must not change."""
    recipe = with_layout(run.recipe, new)
    checker = replace(checker, layouts=layouts_of(recipe))
    pages = [checker.reread(page, markup) for page in run.pages]
    for before, after in zip(run.pages, pages, strict=True):
        if not before.faulty and _loses_values(before, after):
            raise HealingRefused(f"the repaired selectors would change the records of {before.id}")
    pages = with_vanished_fields(pages, checker.profile)
    heals = (*run.heals, (old, new))
    return replace(run, recipe=recipe, pages=pages, left=correlate(pages), heals=heals)


def _loses_values(before: ScrapedPage, after: ScrapedPage) -> bool:
    old, new = before.extraction.records, after.extraction.records
    return len(old) != len(new) or any(
        value and other[name] != value
        for record, other in zip(old, new, strict=True)
        for name, value in record.items()
    )
