"""Old records crawled again: pages of this run whose right values an earlier run knew."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from outliers.errors import OutliersError
from outliers.scrapers.layouts import Record, items_of
from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.selectors import Element, collapsed, compile_selector, parse_page

_MIN_PAGES = 3
_MAX_DERIVING_PAGES = 3
_MIN_AGREEMENT = 0.7


@dataclass(frozen=True)
class Recrawl:
    html: str
    before: Sequence[Record]

    @cached_property
    def root(self) -> Element:
        return parse_page(self.html)


def values_of(records: Sequence[Record], name: str) -> list[str]:
    return [item for record in records for item in items_of(record.get(name))]


def selector_by_old_values(
    recrawls: Sequence[Recrawl], name: str, candidates: Sequence[str], *, is_list: bool
) -> str | None:
    """Return a selector that gives page after page its own old value, if there is one."""
    known = [(page, values) for page in recrawls if (values := values_of(page.before, name))]
    # One value that every page has, such as "In stock", would also match a label or a menu.
    if len({tuple(values) for _, values in known}) < _MIN_PAGES:
        return None

    def derived() -> Iterator[str]:
        for page, values in known[:_MAX_DERIVING_PAGES]:
            with suppress(OutliersError):  # This page's value has changed since.
                yield derive_layout(page.html, {name: values}).fields[name]

    def agreement(selector: str) -> float:
        read = compile_selector(selector).values
        same = sum(read(page.root)[: None if is_list else 1] == values for page, values in known)
        return same / len(known)

    best = max(dict.fromkeys([*candidates, *derived()]), key=agreement, default=None)
    return best if best and agreement(best) >= _MIN_AGREEMENT else None


def are_mostly_known(values: Sequence[str], known: Set[str]) -> bool:
    old = known & set(values)
    return len(old) >= max(_MIN_PAGES, _MIN_AGREEMENT * len(set(values)))


def is_confirmed(pairs: Sequence[tuple[Recrawl, Sequence[Record]]], name: str) -> bool:
    """Tell whether a field gives, wherever it gives anything, each page's own old values."""
    found = [(values_of(page.before, name), values_of(now, name)) for page, now in pairs]
    same = [tuple(now) for before, now in found if now and now == before]
    filled = sum(bool(now) for _, now in found)
    return len(set(same)) >= _MIN_PAGES and len(same) >= _MIN_AGREEMENT * filled


def passed_over(pairs: Sequence[tuple[Recrawl, Sequence[Record]]], name: str) -> str | None:
    """If most pages still show an old value that their new records miss, return one.

    A value that merely differs proves nothing: prices change.
    """
    known = [(page, now) for page, now in pairs if values_of(page.before, name)]
    missed = []
    for page, now in known:
        before, taken = set(values_of(page.before, name)), "\n".join(values_of(now, name))
        if not any(value in taken for value in before):
            texts = map(collapsed, page.root.xpath("//body//text()"))
            missed += sorted(before.intersection(texts))[:1]
    return missed[0] if len(known) >= _MIN_PAGES and 2 * len(missed) > len(known) else None


def misread_fields(
    now: Mapping[str, Sequence[Record]],
    before: Mapping[str, Sequence[Record]],
    names: Iterable[str],
) -> dict[str, set[str]]:
    """Return, by page, the fields that gained or lost values, though most pages' are as they were.

    A value that gave way to another is no sign: that is how a price changes.
    """
    misread: dict[str, set[str]] = {}
    for name in names:
        pairs = {id: [set(values_of(run[id], name)) for run in (before, now)] for id in now}
        if 2 * sum(old == new for old, new in pairs.values()) > len(pairs):
            for id in (id for id, (old, new) in pairs.items() if old < new or new < old):
                misread.setdefault(id, set()).add(name)
    return misread
