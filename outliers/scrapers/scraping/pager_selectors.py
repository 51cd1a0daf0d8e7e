"""Write selectors for a link to the next page. A walk of the listing must then prove one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from outliers.errors import OutliersError
from outliers.scrapers.repairing.json_fields.outline import Leaf
from outliers.scrapers.repairing.json_fields.places import JsonPlace
from outliers.scrapers.repairing.parsing.matches import Getter
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.writing.steps import Hints
from outliers.scrapers.repairing.writing.writer import SelectorStyle, Target, selectors_for
from outliers.scrapers.scraping.pagers import NextLink, PagerPage
from outliers.scrapers.selectors import Element

_MAX_LINKS = 3
_MAX_WRITTEN = 6
_PLAIN = re.compile(r'[^"\\\d]{1,40}')
_CURRENT = (
    "[aria-current]",
    ".active",
    ".current",
    ".selected",
    ".is-active",
    "span",
    "b",
    "strong",
)


def pager_selectors(page: PagerPage, links: Sequence[NextLink]) -> list[str]:
    """Return selectors that give this link on this page, the likeliest to hold on all first."""
    holders = [link.holder for link in links[:_MAX_LINKS]]
    elements = [one for one in holders if not isinstance(one, Leaf)]
    written = [
        *(text for one in holders if isinstance(one, Leaf) for text in _paths(one)),
        *(text for one in elements for text in _by_meaning(one)),
        *_by_markup(page.root, elements),
    ]
    return [text for text in dict.fromkeys(written) if _gives(page, text, links[0].url)]


def _gives(page: PagerPage, selector: str, url: str) -> bool:
    try:
        return page.link(selector) == url
    except OutliersError:  # A page's own words may be no valid selector.
        return False


def _paths(leaf: Leaf) -> Iterator[str]:
    yield from JsonPlace([leaf]).selectors()
    levels = [level for level, step in enumerate(leaf.steps) if step.is_member]
    for level in levels:
        yield from JsonPlace([leaf], labelled=level).selectors()
    yield from JsonPlace([leaf], counted=tuple(levels)).selectors()


def _by_meaning(link: Element) -> Iterator[str]:
    if "next" in link.get("rel", "").split():
        yield f'{link.tag}[rel~="next"]::attr(href)'
    for owner in (link, link.getparent()):
        for name in owner.get("class", "").split():
            if re.fullmatch(r"[a-z_-]*(?:next|older)[a-z_-]*", name, re.IGNORECASE):
                yield f"a.{name}::attr(href)" if owner is link else f".{name} > a::attr(href)"
    for name in ("aria-label", "title"):
        if _PLAIN.fullmatch(link.get(name, "")):
            yield f'a[{name}="{link.get(name)}"]::attr(href)'
    if _PLAIN.fullmatch(text := link.xpath("normalize-space()")):
        yield f'//a[normalize-space()="{text}"]/@href'


def _by_markup(root: Element, links: Sequence[Element]) -> Iterator[str]:
    """A pager of numbers alone has its next link after the number that is marked."""
    with suppress(OutliersError):  # The page is too large to study.
        page = ParsedPage(root)
        for link in links:
            target = Target(page, [page.number[link]], Getter("href"))
            hints = Hints(frozenset({"next", "pager", "pagination"}), [])
            named = [
                text
                for _, text in islice(selectors_for(target, hints, SelectorStyle()), _MAX_WRITTEN)
            ]
            yield from (text for text in named if ":nth" not in text)
            for start in (*(f".{name} " for name in _classes_above(link)), "nav ", ""):
                for current in _CURRENT:
                    yield f"{start}{current} + a::attr(href)"
                    yield f"{start}{current} + {link.getparent().tag} > a::attr(href)"
                yield f"{start}li:not(:has(a)) + li > a::attr(href)"
            yield from named


def _classes_above(link: Element) -> list[str]:
    above = islice(link.iterancestors(), 3)
    return [name for one in above for name in one.get("class", "").split()[:1]]
