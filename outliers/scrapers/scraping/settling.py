"""Keep to the layouts that a run needs, so that two ways to read one design are no rollout."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from outliers.scrapers.layouts import Layout
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.run_faults import layouts_in_use
from outliers.scrapers.selectors import union_of


def in_fewest_layouts(
    pages: Sequence[ScrapedPage], checker: PageChecker, before: Sequence[Layout], markup: Markup
) -> list[ScrapedPage]:
    """Give up a layout whose pages another one reads as well. `before` are the last run's."""
    pages = list(pages)
    used = layouts_in_use(pages, checker.layouts)
    kept = [layout for layout in checker.layouts if layout in used or layout in before]
    for layout in sorted(used, key=lambda one: (one in before, -checker.layouts.index(one))):
        others = [one for one in kept if one != layout]
        own = [at for at, page in enumerate(pages) if page.extraction.layout == layout]
        homes = {at: [one for one in others if one in pages[at].extraction.equals] for at in own}
        is_spare = all(homes[at] for at in own if not pages[at].faulty)
        if is_spare and (layout not in before or len(used) > 1):
            kept, used = others, [one for one in used if one != layout]
            for at in filter(homes.get, own):
                pages[at] = _in_layout(pages[at], homes[at][0], checker, markup)
    return pages


def _in_layout(
    page: ScrapedPage, layout: Layout, checker: PageChecker, markup: Markup
) -> ScrapedPage:
    moved = replace(checker, layouts=[layout]).reread(page, markup)
    return replace(moved, extraction=replace(moved.extraction, equals=page.extraction.equals))


def merged_layouts(first: Layout, second: Layout) -> Iterator[Layout]:
    """Yield layouts that may serve for both: the second alone, and then their union."""
    yield second
    fields = {name: union_of(text, second.fields[name]) for name, text in first.fields.items()}
    each = union_of(first.each, second.each) if first.each and second.each else None
    if all(fields.values()) and bool(each) == bool(first.each):
        yield Layout(fields, each)
