"""Find the selectors of a new layout, and prove them on the run before they are used."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.scrapers.layouts import FOLLOW, NOWHERE, Layout, Record
from outliers.scrapers.repairing import Fix, Fixes, fixes_for, repair_input
from outliers.scrapers.scraping.designs import are_alike, parts_of
from outliers.scrapers.scraping.extraction import RECORDS
from outliers.scrapers.scraping.former_values import past_former_values, reads_former_values
from outliers.scrapers.scraping.memory import RecipeMemory
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.proofs import MAX_TRIAL_PAGES, LayoutTrial
from outliers.scrapers.scraping.recrawls import (
    Recrawl,
    are_mostly_known,
    misread_fields,
    selector_by_old_values,
    values_of,
)
from outliers.scrapers.scraping.widening import Widener
from outliers.scrapers.selectors import is_json, parse_page

_MAX_SHOWN_PAGES = 4
_MAX_KNOWN_RECORDS = 50
_MAX_RECRAWLS = 20
_MAX_COMPARED_PAGES = 240

Recrawls = Mapping[str, Recrawl]


class HealingRefused(Exception):
    """Why a layout could not be found, or is not trusted."""

    def __init__(self, reason: str, lost: Mapping[str, Fix] | None = None) -> None:
        super().__init__(reason)
        self.lost = lost or {}
        """The change record of each field that was not found again."""


@dataclass(frozen=True)
class Heal:
    old: Layout
    new: Layout
    fixes: Mapping[str, Fix]
    lost: Mapping[str, str]
    """Why the new layout goes without each of these fields."""

    @property
    def refusal(self) -> HealingRefused:
        reason = f"{listed(list(self.lost))} could not be found again"
        first = next(iter(self.lost.values()))
        return HealingRefused(f"{reason}: {first}", {name: self.fixes[name] for name in self.lost})


@dataclass(frozen=True)
class Healer:
    checker: PageChecker
    memory: RecipeMemory
    markup: Markup
    good: Sequence[ScrapedPage] = ()
    """The run's pages that need no healing."""

    def new_layout(self, pages: Sequence[ScrapedPage]) -> Heal:
        """Return the layout that these pages of one design had, and the one they have now.

        One that goes without some fields is the last resort.
        """
        if not self.memory.pages:
            raise HealingRefused("no good page is known yet, so there is nothing to learn from")
        remembered = {page.id for page in self.memory.pages}
        # A page that was also seen before the change shows best where its values went.
        ordered = sorted(
            pages, key=lambda page: (page.id not in remembered, page.id not in self.memory.records)
        )
        recrawls = {
            page.id: Recrawl(self.markup(page.id), self.memory.records[page.id])
            for page in ordered[:_MAX_RECRAWLS]
            if page.id in self.memory.records
        }
        rows = Widener(self.checker, ordered, self.good, self.memory.records, self.markup)
        trial = LayoutTrial(self.checker, ordered, recrawls, self.markup)
        failures, partial = [], []
        for old in self._old_layouts():
            for shown in dict.fromkeys([min(_MAX_SHOWN_PAGES, len(pages)), 1]):
                try:
                    heal = self._repaired(old, ordered[:shown], recrawls)
                    heal = replace(heal, new=rows.widened(heal.new, heal.lost))
                    heal = self._proven(self._narrowed(heal, ordered), trial)
                    if not heal.lost:
                        return self._refined(heal, trial)
                    partial.append(heal)
                except HealingRefused as failure:
                    failures.append(failure)
                except OutliersError as error:
                    failures.append(HealingRefused(str(error)))
        if not partial:
            raise failures[0]
        return self._refined(min(partial, key=lambda heal: len(heal.lost)), trial)

    def _narrowed(self, heal: Heal, pages: Sequence[ScrapedPage]) -> Heal:
        """The few pages that a repair was shown may have had no sale."""
        olds = [parse_page(page.html) for page in self.memory.pages if page.layout == heal.old]
        roots = [parse_page(self.markup(page.id)) for page in pages[:_MAX_COMPARED_PAGES]]
        narrowed = {
            name: past_former_values(name, heal.new, roots)
            for name in heal.new.fields.keys() - {*self.checker.schema.lists, *heal.lost}
            if not any(reads_former_values(name, heal.old, root) for root in olds)
        }
        return replace(heal, new=replace(heal.new, fields={**heal.new.fields, **narrowed}))

    def _proven(self, heal: Heal, trial: LayoutTrial) -> Heal:
        """Give up the fields that fail on the run. Most must be left, and some of them mended."""
        while 2 * len(heal.lost) <= len(heal.new.fields):
            heal = _without_lost(heal, trial) if heal.lost else heal
            doubts = trial.doubts(heal.old, heal.new, heal.lost)
            if RECORDS in doubts:
                raise heal.refusal if heal.lost else HealingRefused(doubts[RECORDS])
            if doubts:
                heal = replace(heal, lost={**heal.lost, **doubts})
            elif heal.lost and all(
                p.extraction.faults.keys() <= heal.lost.keys() for p in trial.pages
            ):
                break
            elif heal.new in self.checker.layouts:
                raise HealingRefused("no other selectors were found for these pages")
            else:
                return heal
        raise heal.refusal

    def _refined(self, heal: Heal, trial: LayoutTrial) -> Heal:
        """A selector that was written on a few pages may overreach on a rare one. Show it those."""
        known = [page for page in trial.pages if page.id in self.memory.records]
        layout, known = heal.new, known[:_MAX_COMPARED_PAGES]
        misread = self._misread(layout, known)
        if not misread:
            return heal
        shown = [page for page in known if page.id in misread][: _MAX_SHOWN_PAGES - 1]
        shown += [page for page in known if page.id not in misread][:1]
        with suppress(OutliersError):
            found = self._repaired(heal.old, shown, trial.recrawls).new
            doubted = {name: found.fields[name] for names in misread.values() for name in names}
            better = replace(layout, fields={**layout.fields, **doubted})
            is_closer = self._misread(better, known).keys() < misread.keys()
            if is_closer and not trial.doubts(heal.old, better, heal.lost):
                return replace(heal, new=better)
        return heal

    def _misread(self, layout: Layout, pages: Sequence[ScrapedPage]) -> dict[str, set[str]]:
        return misread_fields(self._read(layout, pages), self.memory.records, layout.fields)

    def _read(self, layout: Layout, pages: Sequence[ScrapedPage]) -> dict[str, list[Record]]:
        read = self.checker.schema.records
        return {
            page.id: read(parse_page(self.markup(page.id)), layout, page.extraction.base_url)
            for page in pages
        }

    def _old_layouts(self) -> Iterator[Layout]:
        seen = [page.layout for page in self.memory.pages]
        return (layout for place, layout in enumerate(seen) if layout not in seen[:place])

    def _repaired(self, old: Layout, shown: Sequence[ScrapedPage], recrawls: Recrawls) -> Heal:
        kept = {page.id for page in self.memory.pages if page.layout == old}
        others = sorted({page.id for page in shown} - kept)
        known = [record for id in others for record in self.memory.records.get(id, [])]
        fixes = fixes_on(
            shown,
            old,
            self.memory,
            self.markup,
            known[:_MAX_KNOWN_RECORDS],
            self.checker.schema.lists,
        )
        selectors = {name: fix.selector for name, fix in fixes.items()}
        for name, fix in fixes.items():
            if fix.selector is None and old.each is None and not is_json(old.fields[name]):
                selectors[name] = selector_by_old_values(
                    list(recrawls.values()),
                    name,
                    [candidate.selector for candidate in fix.candidates],
                    is_list=name in self.checker.schema.lists,
                )
        each = fixes.each.selector if fixes.each else None
        if self.checker.schema.follows and not selectors[FOLLOW]:
            selectors[FOLLOW] = self._by_old_links(fixes[FOLLOW], each or old.each, shown)
        lost = {
            n: one.reason for n, one in fixes.items() if not selectors[n] and self._needs(n, shown)
        }
        fields = {name: selectors[name] or text for name, text in old.fields.items()}
        return Heal(old, Layout(fields, each or old.each), fixes, lost)

    def _by_old_links(self, fix: Fix, each: str | None, shown: Sequence[ScrapedPage]) -> str | None:
        """A theme may spell the same links in another way, so compare where they lead."""
        known = {link for rows in self.memory.records.values() for link in values_of(rows, FOLLOW)}
        for candidate in fix.candidates:
            pages = self._read(Layout({FOLLOW: candidate.selector}, each), shown).values()
            if are_mostly_known([one for rows in pages for one in values_of(rows, FOLLOW)], known):
                return candidate.selector
        return None

    def _needs(self, name: str, shown: Sequence[ScrapedPage]) -> bool:
        """An optional field that these pages do not show keeps its selector."""
        required = self.checker.schema.rules.fields[name].required
        return required or any(name in page.extraction.faults for page in shown)


def _without_lost(heal: Heal, trial: LayoutTrial) -> Heal:
    """A lost field keeps its selector, in case it returns, unless that now gives something."""

    def layout(selectors: Mapping[str, str]) -> Layout:
        return replace(heal.new, fields={**heal.new.fields, **selectors})

    kept = {name: heal.old.fields[name] for name in heal.lost}
    filled = {name for page in trial.read(layout(kept)) for name in page.extraction.filled_fields}
    return replace(heal, new=layout(kept | dict.fromkeys(filled & kept.keys(), NOWHERE)))


def fixes_on(
    shown: Sequence[ScrapedPage],
    layout: Layout,
    memory: RecipeMemory,
    markup: Markup,
    known: Sequence[Record] = (),
    lists: Collection[str] = (),
) -> Fixes:
    """Repair a layout on some of the run's pages, by the good pages that are remembered."""
    ids = {page.id for page in shown}
    examples = [page for page in memory.pages if page.layout == layout]
    examples.sort(key=lambda page: page.id not in ids)
    old = [page.html for page in examples[:_MAX_SHOWN_PAGES]]
    new = [markup(page.id) for page in shown]
    inputs = repair_input(
        layout.fields,
        new=new,
        old=old,
        known=known,
        each=layout.each,
        profile=memory.profile,
        lists=lists,
    )
    return fixes_for(inputs)


def by_design(pages: Sequence[ScrapedPage], markup: Markup) -> list[list[ScrapedPage]]:
    """Group a sample of pages by their markup, largest group first. A repair takes one design."""
    groups: list[tuple[frozenset[str], list[ScrapedPage]]] = []
    for page in pages[: 4 * MAX_TRIAL_PAGES]:
        parts = parts_of(parse_page(markup(page.id)))
        for leader, members in groups:
            if are_alike(parts, leader):
                members.append(page)
                break
        else:
            groups.append((parts, [page]))
    return sorted((members for _, members in groups), key=len, reverse=True)
