"""Rows that a listing still shows and a layout passes over, such as a post that is set apart."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from outliers.scrapers.layouts import FOLLOW, Record, RecordSchema
from outliers.scrapers.scraping.extraction import FieldFault
from outliers.scrapers.scraping.pages import Markup, ScrapedPage
from outliers.scrapers.scraping.recrawls import values_of
from outliers.scrapers.selectors import absolute_link, collapsed, parse_page
from outliers.scrapers.verifying.wording import quoted

_LAST_STEP = re.compile(r"[^/?=]+?(\.\w{2,5}|/)?$")


@dataclass(frozen=True)
class RowSearch:
    pages: Sequence[ScrapedPage]
    before: Mapping[str, Sequence[Record]]
    schema: RecordSchema
    markup: Markup

    @cached_property
    def key(self) -> str | None:
        """Give the field that tells the rows apart."""
        if self.schema.follows:
            return FOLLOW
        rows = [row for page in self.pages for row in self.before.get(page.id, ())]
        single = [name for name in self.schema.names if name not in self.schema.lists]
        distinct = {name: set(values_of(rows, name)) for name in single}
        best = max(single, key=lambda name: sum(map(len, distinct[name])), default=None)
        return best if best and len(distinct[best]) > 0.9 * len(rows) else None

    @cached_property
    def known(self) -> dict[str, Record]:
        rows = (row for rows in self.before.values() for row in rows)
        return {key: row for row in rows for key in values_of([row], self.key or "")}

    def missed(self, *, also_new: bool = False) -> Iterator[tuple[ScrapedPage, list[str]]]:
        """Yield each page that has fewer rows than it had, with the keys that no row has.

        A side box may name any item, so one that is a row elsewhere in the run is not missed.
        With `also_new`, a link that merely looks like the items' counts too.
        """
        taken = {key for page in self.pages for key in self._keys(page.extraction.records)}
        shapes = Counter(map(_shape, taken)) if also_new and self.key == FOLLOW else Counter()
        for page in self.pages if self.key else ():
            now, before = (
                self._keys(page.extraction.records),
                self._keys(self.before.get(page.id, ())),
            )
            if 0 < len(now) < len(before):
                shown = [text for text in self.shown(page) if text not in taken]
                old = [text for text in shown if text in self.known]
                new = [text for text in shown if 2 * shapes[_shape(text)] > len(taken)]
                if keys := list(dict.fromkeys(old or new)):
                    yield page, keys[: None if old else len(before) - len(now) + 2]

    def shown(self, page: ScrapedPage) -> dict[str, str]:
        """Return what could be a key on a page, each with the text that stands for it there."""
        root = parse_page(self.markup(page.id))
        if self.key != FOLLOW:
            return {text: text for text in map(collapsed, root.xpath("//a/@href | //body//text()"))}
        links = map(collapsed, root.xpath("//a/@href"))
        return {absolute_link(page.extraction.base_url, link): link for link in links}

    def _keys(self, records: Sequence[Record]) -> list[str]:
        return values_of(records, self.key or "")


def with_missed_links(search: RowSearch) -> list[ScrapedPage]:
    """An item that is still listed and no longer followed is lost from the records unseen."""
    missed = {page.id: keys for page, keys in search.missed()} if search.schema.follows else {}
    pages = []
    for page in search.pages:
        if keys := missed.get(page.id):
            reason = f"follow passes over links that are still listed, such as {quoted(keys[0])}"
            faults = {FOLLOW: FieldFault("missing", reason), **page.extraction.faults}
            page = replace(page, extraction=replace(page.extraction, faults=faults))
        pages.append(page)
    return pages


def _shape(link: str) -> str:
    """Return `/posts/*.html` for `/posts/pears.html`."""
    return re.sub(r"\d+", "9", _LAST_STEP.sub(r"*\1", link)) if "/" in link else link
