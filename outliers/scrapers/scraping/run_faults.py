"""What a run's faults have in common: a redesign, a phased rollout, or odd pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from outliers.scrapers.layouts import Layout
from outliers.scrapers.scraping.extraction import FieldFault
from outliers.scrapers.scraping.memory import RecipeMemory
from outliers.scrapers.scraping.pages import ScrapedPage
from outliers.scrapers.verifying import FieldVerdict, Profile, verify
from outliers.text.pages.problems import Problem

Stage = Literal["healthy", "odd-page", "rollout", "redesign", "drift", "wall", "outage"]

_MIN_SHARE_FOR_A_PATTERN = 0.03
_MIN_REDESIGN_SHARE = 0.95
_MIN_RECORDS_TO_MISS = 10
_MIN_USUAL_FILL = 0.3
_MIN_EXPECTED_VALUES = 8
_SHUT_OUT = ("wall", "forbidden", "needs-javascript")


@dataclass(frozen=True)
class RunFaults:
    changed: tuple[ScrapedPage, ...]
    """Pages with a fault that others share."""
    odd: tuple[ScrapedPage, ...]
    fields: tuple[str, ...]
    """Those whose faults are shared."""


def correlate(pages: Sequence[ScrapedPage]) -> RunFaults:
    counts = Counter(name for page in pages for name in page.extraction.faults)
    # A run of one page, such as a listing, has no other to compare with.
    least = max(min(2, len(pages)), _MIN_SHARE_FOR_A_PATTERN * len(pages))
    shared = tuple(name for name, count in counts.items() if count >= least)
    changed = {
        page.id: page for page in pages if not set(shared).isdisjoint(page.extraction.faults)
    }
    odd = [p for p in pages if (p.faulty or p.extraction.minor_faults) and p.id not in changed]
    return RunFaults(tuple(changed.values()), tuple(odd), shared)


def batch_faults(pages: Sequence[ScrapedPage], profile: Profile | None) -> dict[str, FieldVerdict]:
    """Return the fields that pass page by page, but not as a batch."""
    records = [record for page in pages for record in page.extraction.records]
    if profile is None or not records:
        return {}
    fields = verify(records, against=profile).fields
    judged = [name for name in records[0] if name in profile.fields]
    return {name: fields[name] for name in judged if fields[name].status != "ok"}


def with_vanished_fields(
    pages: Sequence[ScrapedPage], profile: Profile | None
) -> list[ScrapedPage]:
    """An optional field may be absent from any page, but not suddenly from all."""
    records = [record for page in pages for record in page.extraction.records]
    if profile is None or len(records) < _MIN_RECORDS_TO_MISS:
        return list(pages)
    vanished = {}
    for name, known in profile.fields.items():
        usual = sum(known.filled) / sum(profile.runs[-len(known.filled) :])
        expected = usual >= _MIN_USUAL_FILL and usual * len(records) >= _MIN_EXPECTED_VALUES
        if expected and name in records[0] and not any(record[name] for record in records):
            reason = f"{name} is missing from every page, though {usual:.0%} of records had it"
            vanished[name] = FieldFault("missing", reason)
    return [
        replace(
            page, extraction=replace(page.extraction, faults={**vanished, **page.extraction.faults})
        )
        for page in pages
    ]


def layouts_in_use(pages: Sequence[ScrapedPage], layouts: Sequence[Layout]) -> list[Layout]:
    """Return those that good pages were read in, newest first."""
    used = [page.extraction.layout for page in pages if not page.faulty]
    return [layout for layout in layouts if layout in used]


def layout_stage(
    pages: Sequence[ScrapedPage], changed: int, layouts: Sequence[Layout], memory: RecipeMemory
) -> Stage | None:
    """Name a change of layout, also one that the recipe copes with."""
    if changed:
        return "redesign" if changed >= _MIN_REDESIGN_SHARE * len(pages) else "rollout"
    now, before = (
        list(dict.fromkeys(_design(layout, layouts, memory.variants) for layout in used))
        for used in (layouts_in_use(pages, layouts), memory.in_use)
    )
    if len(now) > 1:
        return "rollout"
    # A rollout that was taken back ends on the layout that it began with.
    return "redesign" if now and before and now[0] != before[-1] else None


def _design(layout: Layout, layouts: Sequence[Layout], variants: Sequence[Layout]) -> str:
    """Name a layout, or for a variant the one that it was added to."""
    older = layouts[layouts.index(layout) :] if layout in layouts else ()
    return repr(next((one for one in older if one not in variants), layout))


def blocked_stage(problems: Mapping[str, Problem]) -> Stage:
    shut_out = sum(problem.kind in _SHUT_OUT for problem in problems.values())
    return "wall" if 2 * shut_out > len(problems) else "outage"
