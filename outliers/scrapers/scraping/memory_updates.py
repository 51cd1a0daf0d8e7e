"""What to remember of good pages, and what to forget when the recipe is edited."""

from collections.abc import Sequence
from dataclasses import replace

from outliers.scrapers.layouts import Layout
from outliers.scrapers.scraping.memory import GoodPage, RecipeMemory
from outliers.scrapers.scraping.pages import Markup, ScrapedPage
from outliers.scrapers.scraping.run_faults import layouts_in_use
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.profile import altered

MAX_PAGES = 4
"""For each layout."""
MAX_RECORDS = 2_000


def learned(
    memory: RecipeMemory, pages: Sequence[ScrapedPage], layouts: Sequence[Layout], markup: Markup
) -> RecipeMemory:
    """Return the memory with this run's good pages in it."""
    good = [page for page in pages if not page.faulty and page.extraction.records]
    if not good:
        return memory
    in_use = layouts_in_use(good, layouts) or [good[0].extraction.layout]
    examples = [
        GoodPage(page.id, markup(page.id), layout)
        for layout in in_use
        for page in _fullest([page for page in good if page.extraction.layout == layout])
    ]
    records, room = {}, MAX_RECORDS
    for id, found in [
        *((page.id, page.extraction.records) for page in good),
        *memory.records.items(),
    ]:
        if room > 0 and id not in records:
            records[id] = found[:room]
            room -= len(found)
    run = [record for page in good for record in page.extraction.records]
    profile = (memory.profile or Profile()).updated(run)
    current = up_to_date(memory, layouts).difference(page.id for page in good)
    current |= {page.id for page in good if page.extraction.layout == layouts[0]}
    outdated = [id for id in records if id not in current and len(layouts) > 1]
    memory = replace(memory, profile=profile, pages=examples, records=records, outdated=outdated)
    return replace(memory, layouts=layouts, in_use=in_use)


def up_to_date(memory: RecipeMemory, layouts: Sequence[Layout]) -> set[str]:
    """Return the pages that are known to have worked in the newest layout."""
    is_same = list(memory.layouts[:1]) == list(layouts[:1])
    return memory.records.keys() - memory.outdated if is_same else set()


def _fullest(pages: Sequence[ScrapedPage]) -> list[ScrapedPage]:
    """Prefer pages that show every field, and add one that lacks some, as later pages may."""
    ordered = sorted(pages, key=lambda page: len(page.extraction.filled_fields), reverse=True)
    return ordered[: MAX_PAGES - 1] + ordered[MAX_PAGES - 1 :][-1:]


def still_valid(memory: RecipeMemory, layouts: Sequence[Layout]) -> RecipeMemory:
    """Forget a field that has none of its selectors left: its owner may want other values now."""
    if not memory.layouts or list(memory.layouts) == list(layouts):
        return memory

    def selectors(among: Sequence[Layout], name: str) -> set[str]:
        return {layout.fields[name] for layout in among if name in layout.fields}

    names = list(layouts[0].fields)
    kept = [name for name in names if selectors(layouts, name) & selectors(memory.layouts, name)]
    if len(kept) == len(names) == len(memory.layouts[0].fields):
        return memory
    profile = memory.profile and altered(
        memory.profile, fields={n: f for n, f in memory.profile.fields.items() if n in kept}
    )
    records = {
        id: [{name: record.get(name) for name in kept} for record in found]
        for id, found in memory.records.items()
    }
    # The old pages stay of use, as long as the edited recipe can read them.
    return replace(
        memory, profile=profile, records=records, layouts=layouts, in_use=(), variants=()
    )
