"""Find the selectors of a new layout, and prove them on the run before they are used."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from outliers.errors import OutliersError
from outliers.phrases import counted, listed
from outliers.scrapers.layouts import Layout, Record
from outliers.scrapers.repairing import Fix, Fixes, fixes_for, repair_input
from outliers.scrapers.scraping.memory import RecipeMemory
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.recrawls import (
    Recrawl,
    misread_fields,
    passed_over,
    selector_by_old_values,
)
from outliers.scrapers.scraping.run_faults import batch_faults
from outliers.scrapers.selectors import parse_page
from outliers.scrapers.verifying.wording import quoted

_MAX_SHOWN_PAGES = 4
_MAX_TRIAL_PAGES = 60
_MAX_KNOWN_RECORDS = 50
_MIN_DESIGN_SIMILARITY = 0.6
_MIN_SHARE_HEALED = 0.7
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
class Healer:
    checker: PageChecker
    memory: RecipeMemory
    markup: Markup

    def new_layout(self, pages: Sequence[ScrapedPage]) -> tuple[Layout, Layout]:
        """Return the layout that these pages of one design had, and the one they have now."""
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
        failures = []
        for old in self._old_layouts():
            for shown in dict.fromkeys([min(_MAX_SHOWN_PAGES, len(pages)), 1]):
                try:
                    layout = self._repaired(old, ordered[:shown], recrawls)
                    self._prove(old, layout, ordered[:_MAX_TRIAL_PAGES], recrawls)
                    return old, self._refined(old, layout, ordered, recrawls)
                except HealingRefused as failure:
                    failures.append(failure)
                except OutliersError as error:
                    failures.append(HealingRefused(str(error)))
        raise failures[0]

    def _refined(
        self, old: Layout, layout: Layout, pages: Sequence[ScrapedPage], recrawls: Recrawls
    ) -> Layout:
        """A selector that was written on a few pages may overreach on a rare one. Show it those."""
        known = [page for page in pages if page.id in self.memory.records][:_MAX_COMPARED_PAGES]
        misread = self._misread(layout, known)
        if not misread:
            return layout
        shown = [page for page in known if page.id in misread][: _MAX_SHOWN_PAGES - 1]
        shown += [page for page in known if page.id not in misread][:1]
        with suppress(HealingRefused, OutliersError):
            found = self._repaired(old, shown, recrawls)
            doubted = {name: found.fields[name] for names in misread.values() for name in names}
            better = replace(layout, fields={**layout.fields, **doubted})
            if found.each == layout.each and self._misread(better, known).keys() < misread.keys():
                self._prove(old, better, pages[:_MAX_TRIAL_PAGES], recrawls)
                return better
        return layout

    def _misread(self, layout: Layout, pages: Sequence[ScrapedPage]) -> dict[str, set[str]]:
        read = self.checker.schema.records
        now = {page.id: read(parse_page(self.markup(page.id)), layout) for page in pages}
        return misread_fields(now, self.memory.records, layout.fields)

    def _old_layouts(self) -> Iterator[Layout]:
        seen = [page.layout for page in self.memory.pages]
        return (layout for place, layout in enumerate(seen) if layout not in seen[:place])

    def _repaired(self, old: Layout, shown: Sequence[ScrapedPage], recrawls: Recrawls) -> Layout:
        kept = {page.id for page in self.memory.pages if page.layout == old}
        others = sorted({page.id for page in shown} - kept)
        known = [record for id in others for record in self.memory.records.get(id, [])]
        fixes = fixes_on(shown, old, self.memory, self.markup, known[:_MAX_KNOWN_RECORDS])
        selectors = {name: fix.selector for name, fix in fixes.items()}
        for name, fix in fixes.items():
            if fix.selector is None and old.each is None:
                selectors[name] = selector_by_old_values(
                    list(recrawls.values()),
                    name,
                    [candidate.selector for candidate in fix.candidates],
                    is_list=name in self.checker.schema.lists,
                )
        if lost := [name for name in fixes if not selectors[name] and self._needs(name, shown)]:
            reason = f"{listed(lost)} could not be found again: {fixes[lost[0]].reason}"
            raise HealingRefused(reason, {name: fixes[name] for name in lost})
        each = fixes.each.selector if fixes.each else None
        return Layout({n: selectors[n] or text for n, text in old.fields.items()}, each or old.each)

    def _needs(self, name: str, shown: Sequence[ScrapedPage]) -> bool:
        """An optional field that these pages do not show keeps its selector."""
        required = self.checker.schema.rules.fields[name].required
        return required or any(name in page.extraction.faults for page in shown)

    def _prove(
        self, old: Layout, layout: Layout, pages: Sequence[ScrapedPage], recrawls: Recrawls
    ) -> None:
        trial = replace(self.checker, layouts=[layout])
        tried = [trial.reread(page, self.markup) for page in pages]
        healed = [page for page in tried if not page.faulty]
        if len(healed) < _MIN_SHARE_HEALED * len(tried):
            fault = next(fault for page in tried for fault in page.extraction.faults.values())
            failed = f"{len(tried) - len(healed)} of {counted(len(tried), 'page')}"
            raise HealingRefused(f"the repaired selectors fail on {failed}: {fault.reason}")
        for name, verdict in batch_faults(healed, self.memory.profile).items():
            if verdict.status == "broken":
                raise HealingRefused(f"after the repair, {name} is still wrong: {verdict.reason}")
        if layout in self.checker.layouts:
            raise HealingRefused("no other selectors were found for these pages")
        pairs = [(recrawls[p.id], p.extraction.records) for p in healed if p.id in recrawls]
        for name in layout.fields:
            is_new = layout.fields[name] != old.fields[name] or layout.each != old.each
            if is_new and (value := passed_over(pairs, name)):
                raise HealingRefused(
                    f"the new selector of {name} passes over old values that are still on their "
                    f"pages, such as {quoted(value)}"
                )


def fixes_on(
    shown: Sequence[ScrapedPage],
    layout: Layout,
    memory: RecipeMemory,
    markup: Markup,
    known: Sequence[Record] = (),
) -> Fixes:
    """Repair a layout on some of the run's pages, by the good pages that are remembered."""
    ids = {page.id for page in shown}
    examples = [page for page in memory.pages if page.layout == layout]
    examples.sort(key=lambda page: page.id not in ids)
    old = [page.html for page in examples[:_MAX_SHOWN_PAGES]]
    new = [markup(page.id) for page in shown]
    inputs = repair_input(
        layout.fields, new=new, old=old, known=known, each=layout.each, profile=memory.profile
    )
    return fixes_for(inputs)


def by_design(pages: Sequence[ScrapedPage], markup: Markup) -> list[list[ScrapedPage]]:
    """Group a sample of pages by their markup, largest group first. A repair takes one design."""
    groups: list[tuple[set[str], list[ScrapedPage]]] = []
    for page in pages[: 4 * _MAX_TRIAL_PAGES]:
        parts = _parts(markup(page.id))
        for leader, members in groups:
            if len(parts & leader) >= _MIN_DESIGN_SIMILARITY * len(parts | leader):
                members.append(page)
                break
        else:
            groups.append((parts, [page]))
    return sorted((members for _, members in groups), key=len, reverse=True)


def _parts(html: str) -> set[str]:
    return {
        f"{element.tag}.{name}"
        for element in parse_page(html).iter("*")
        for name in element.get("class", "").split() or [""]
    }
