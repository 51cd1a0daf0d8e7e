"""The verdict on a run's pages of one kind."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from outliers.scrapers.layouts import Layout, Record, RecordSchema
from outliers.scrapers.scraping.extraction import finished
from outliers.scrapers.scraping.field_paths import FieldPaths
from outliers.scrapers.scraping.healing import Heal, HealingRefused
from outliers.scrapers.scraping.memory import RecipeMemory
from outliers.scrapers.scraping.missed_rows import RowSearch, with_missed_links
from outliers.scrapers.scraping.moved_fields import wrong_paths
from outliers.scrapers.scraping.pages import (
    Markup,
    PageChecker,
    ScrapedPage,
    identical_walls,
    with_lost_records,
)
from outliers.scrapers.scraping.recipe import Recipe, layouts_of, schema_of
from outliers.scrapers.scraping.run_faults import (
    RunFaults,
    Stage,
    batch_faults,
    blocked_stage,
    correlate,
    layout_stage,
    with_vanished_fields,
)
from outliers.scrapers.scraping.settling import in_fewest_layouts
from outliers.scrapers.scraping.walks import Walk
from outliers.scrapers.verifying import FieldVerdict
from outliers.scrapers.verifying.verdicts import Status, worst
from outliers.text.pages.problems import Problem


@dataclass(frozen=True)
class ScrapeRun:
    recipe: Recipe
    """With the layouts that healing added."""
    checker: PageChecker
    pages: Sequence[ScrapedPage]
    problems: Mapping[str, Problem]
    found: RunFaults
    """Before any healing."""
    left: RunFaults
    layout_stage: Stage | None = None
    drift: Mapping[str, FieldVerdict] = field(default_factory=dict)
    heals: Sequence[Heal] = ()
    variants: Sequence[Layout] = ()
    """The layouts that healing added for some pages of a design that had one already."""
    is_refinement: bool = False
    """Whether healing only made up for what an earlier repair had missed."""
    refusal: HealingRefused | None = None
    """Why healing stopped short."""
    walk: Walk = field(default_factory=Walk)
    is_untried: bool = False
    """Whether only selectors that no good run has used are at fault, so no change is in sight."""

    @property
    def schema(self) -> RecordSchema:
        return self.checker.schema

    @property
    def is_blocked(self) -> bool:
        return len(self.problems) > len(self.pages)

    @property
    def stage(self) -> Stage:
        cut = {fault.page: fault.problem for fault in self.walk.faults if fault.problem}
        if self.is_blocked or (cut and not self.left.changed):
            return blocked_stage({**self.problems, **cut})
        if self.layout_stage:
            return self.layout_stage
        if self.walk.faults or self.walk.heals:
            return "redesign"
        if self.drift or self.left.odd:
            return "drift" if self.drift else "odd-page"
        return blocked_stage(self.problems) if self.problems else "healthy"

    @property
    def status(self) -> Status:
        if self.left.changed or self.is_blocked or self.walk.faults:
            return "broken"
        is_notable = self.heals or self.left.odd or self.problems
        mild: Status = "warning" if is_notable or self.walk.heals or self.walk.warnings else "ok"
        return worst([mild, *(verdict.status for verdict in self.drift.values())])

    def records(self) -> Iterator[tuple[str, Record]]:
        """Yield each record with its page's id.

        An unusual value on one page may be true. The same fault on many pages is not trusted.
        """
        for page in self.pages:
            faults = page.extraction.faults
            foreign = [n for n in self.left.fields if n in faults and faults[n].kind == "foreign"]
            for record in finished(page.extraction, self.schema, foreign):
                yield page.id, record

    def layout_counts(self) -> list[int]:
        """How many good pages each layout in use has, newest first."""
        layouts = layouts_of(self.recipe)
        used = [page.extraction.layout for page in self.pages if not page.faulty]
        counts = Counter(layouts.index(layout) for layout in used if layout in layouts)
        return [count for _, count in sorted(counts.items())]


def checker_for(recipe: Recipe, memory: RecipeMemory) -> PageChecker:
    schema = schema_of(recipe).for_values([], memory.profile)
    paths = FieldPaths.of(memory.pages, schema)
    return PageChecker(schema, layouts_of(recipe), memory.profile, paths)


def judge_run(
    recipe: Recipe,
    checker: PageChecker,
    visits: Mapping[str, ScrapedPage | Problem],
    memory: RecipeMemory,
    markup: Markup,
) -> ScrapeRun:
    problems = {id: visit for id, visit in visits.items() if isinstance(visit, Problem)}
    problems |= identical_walls(
        [visit for visit in visits.values() if isinstance(visit, ScrapedPage)]
    )
    pages = [v for id, v in visits.items() if isinstance(v, ScrapedPage) and id not in problems]
    records = [record for page in pages for record in page.extraction.records]
    if (schema := checker.schema.for_values(records, memory.profile)) != checker.schema:
        checker = replace(checker, schema=schema)
        pages = [checker.reread(page, markup) for page in pages]
    pages = in_fewest_layouts(pages, checker, memory.in_use, markup)
    if wrong := wrong_paths(pages, checker, memory, markup):
        checker = replace(checker, paths=replace(checker.paths, wrong=wrong))
        pages = [checker.reread(page, markup) for page in pages]
        pages = in_fewest_layouts(pages, checker, memory.in_use, markup)
    pages = [with_lost_records(page, memory.records.get(page.id, [])) for page in pages]
    pages = with_missed_links(RowSearch(pages, memory.records, checker.schema, markup))
    pages = with_vanished_fields(pages, memory.profile)
    found = correlate(pages)
    stage = layout_stage(pages, len(found.changed), layouts_of(recipe), memory)
    drift = batch_faults([page for page in pages if not page.faulty], memory.profile)
    run = ScrapeRun(recipe, checker, pages, problems, found, found, stage, drift)
    return replace(run, is_untried=_are_untried(found.fields, checker.schema, memory))


def _are_untried(names: Sequence[str], schema: RecordSchema, memory: RecipeMemory) -> bool:
    """The memory forgets a field whose selector was edited."""
    if not memory.layouts:
        return True
    known = memory.profile.fields if memory.profile else ()
    return all(name in schema.kept_names and name not in known for name in names)
