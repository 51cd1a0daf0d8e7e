"""Find selectors that still match, and give plausible values, but have slipped off their field."""

from collections import Counter
from collections.abc import Iterator, Sequence

from outliers.errors import OutliersError
from outliers.scrapers.repairing import Fix
from outliers.scrapers.scraping.field_paths import FieldPath
from outliers.scrapers.scraping.healing import fixes_on
from outliers.scrapers.scraping.memory import RecipeMemory
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.recrawls import values_of
from outliers.scrapers.verifying.wording import quoted

_MAX_TRIALS = 3
_MAX_SHOWN_PAGES = 3


def wrong_paths(
    pages: Sequence[ScrapedPage], checker: PageChecker, memory: RecipeMemory, markup: Markup
) -> dict[FieldPath, str]:
    """Ask `repair` about the commonest paths that no remembered page has."""
    remembered = [page.layout for page in memory.pages]
    pages = [page for page in pages if page.extraction.layout in remembered]
    settled = set(checker.paths.known)
    wrong: dict[FieldPath, str] = {}
    for _ in range(_MAX_TRIALS):
        counts = Counter(path for page in pages for path in _open(page, settled))
        if not counts:
            break
        commonest = max(counts, key=counts.__getitem__)
        group = [page for page in pages if commonest in page.extraction.paths]
        shown = [page for page in group if page.extraction.layout == group[0].extraction.layout]
        shown = shown[:_MAX_SHOWN_PAGES]
        shared = set(_open(shown[0], settled)).intersection(*(p.extraction.paths for p in shown))
        reasons = dict(_moved(shown, checker, memory, markup))
        wrong |= {path: reasons[path.name] for path in shared if path.name in reasons}
        settled |= shared | {commonest}
    return wrong


def _open(page: ScrapedPage, settled: set[FieldPath]) -> list[FieldPath]:
    extraction = page.extraction
    return sorted(path for path in extraction.paths - settled if path.name not in extraction.faults)


def _moved(
    shown: Sequence[ScrapedPage], checker: PageChecker, memory: RecipeMemory, markup: Markup
) -> Iterator[tuple[str, str]]:
    """Only a better place convicts. Items differ too much for a mere doubt to stop a scraper."""
    try:
        fixes = fixes_on(
            shown, shown[0].extraction.layout, memory, markup, (), checker.schema.lists
        )
    except OutliersError:  # Such as for a page too large to study; the other checks stand.
        return
    for name, fix in fixes.items():
        if fix.status == "repaired" and _differs(fix, name, shown, checker):
            yield name, f"{name} has moved to {fix.selector}, which gives {quoted(fix.values[0])}"


def _differs(fix: Fix, name: str, shown: Sequence[ScrapedPage], checker: PageChecker) -> bool:
    """A repair judges every match, but a single value is only the first."""
    taken = [value for page in shown for value in values_of(page.extraction.records, name)]
    return bool(fix.values) and (
        taken != fix.values if name in checker.schema.lists else not set(taken) <= set(fix.values)
    )
