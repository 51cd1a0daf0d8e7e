"""Try a repaired layout on the run's pages before it is used."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from outliers.phrases import counted
from outliers.scrapers.layouts import Layout, Record
from outliers.scrapers.scraping.pages import Markup, PageChecker, ScrapedPage
from outliers.scrapers.scraping.recrawls import Recrawl, is_confirmed, passed_over
from outliers.scrapers.scraping.run_faults import batch_faults
from outliers.scrapers.verifying.wording import quoted

MAX_TRIAL_PAGES = 60
_MIN_SHARE_HEALED = 0.7


@dataclass(frozen=True)
class LayoutTrial:
    checker: PageChecker
    pages: Sequence[ScrapedPage]
    recrawls: Mapping[str, Recrawl]
    markup: Markup

    def read(self, layout: Layout) -> list[ScrapedPage]:
        checker = replace(self.checker, layouts=[layout])
        return [checker.reread(page, self.markup) for page in self.pages[:MAX_TRIAL_PAGES]]

    def doubts(self, old: Layout, new: Layout, lost: Collection[str]) -> dict[str, str]:
        """Return why the new layout is not to be trusted, for each field that fails."""
        tried = self.read(new)
        if failing := dict(self._failing(tried, lost)):
            return failing
        healed = [page for page in tried if page.extraction.faults.keys() <= set(lost)]
        doubts = {
            name: f"after the repair, {name} is still wrong: {verdict.reason}"
            for name, verdict in batch_faults(healed, self.checker.profile).items()
            if verdict.status == "broken"
        }
        for name, selector in new.fields.items():
            is_new = selector != old.fields[name] or new.each != old.each
            if is_new and (value := passed_over(self._pairs(healed), name)):
                doubts[name] = (
                    f"the new selector of {name} passes over old values that are still on their "
                    f"pages, such as {quoted(value)}"
                )
        return {name: reason for name, reason in doubts.items() if name not in lost}

    def _failing(
        self, tried: Sequence[ScrapedPage], lost: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """A field may have two new places. One that gives the old values is kept, for a start."""
        faults = [
            {
                name: fault
                for name, fault in page.extraction.faults.items()
                if name not in lost
                and not (fault.kind == "missing" and is_confirmed(self._pairs(tried), name))
            }
            for page in tried
        ]
        failed = sum(map(bool, faults))
        if len(tried) - failed < _MIN_SHARE_HEALED * len(tried):
            counts = Counter(name for own in faults for name in own)
            for name in (name for name in counts if 2 * counts[name] >= max(counts.values())):
                reason = next(own[name].reason for own in faults if name in own)
                pages = f"{failed} of {counted(len(tried), 'page')}"
                yield name, f"the repaired selectors fail on {pages}: {reason}"

    def _pairs(self, pages: Sequence[ScrapedPage]) -> list[tuple[Recrawl, Sequence[Record]]]:
        known = (page for page in pages if page.id in self.recrawls)
        return [(self.recrawls[page.id], page.extraction.records) for page in known]
