"""Walk a listing by its pager, and check that the walk ends where the listing does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from outliers.phrases import counted
from outliers.scrapers.layouts import Pager
from outliers.scrapers.scraping.listing_pages import ListingPage
from outliers.scrapers.scraping.pager_selectors import pager_selectors
from outliers.scrapers.scraping.pagers import PagerPage
from outliers.scrapers.selectors import parse_page
from outliers.text.pages.problems import Problem

MAX_LISTING_PAGES = 5_000
_MAX_BLANK_PAGES = 3
"""In a row. Some pagers go on for ever past the end."""
_MAX_TRIED_SELECTORS = 12


class PageSource(Protocol):
    """The pages of a run, by id. Each is fetched once, however often it is asked for."""

    def markup(self, id: str) -> str: ...
    def url(self, id: str) -> str: ...
    def address(self, link: str) -> str | None: ...
    def fetch(self, links: Mapping[str, str]) -> None:
        """Get the page at each address, with the rights of the page that links to it."""


@dataclass(frozen=True)
class PagerFault:
    page: str
    reason: str
    problem: Problem | None = None
    """Why the next page could not be read, if the link is not to blame."""
    missed: str | None = None
    """The page that the pager should have led to."""


@dataclass
class Walk:
    pages: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    """The page after each."""
    faults: list[PagerFault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_capped: bool = False
    heals: Sequence[tuple[str, str]] = ()
    """Each old selector with its successor."""


@dataclass(frozen=True)
class Walker:
    site: PageSource
    read: Callable[[str], ListingPage | Problem]
    pager: Pager
    remembered: Mapping[str, str] | None
    """The page after each in the last good run, or None if there was none."""
    max_pages: int = MAX_LISTING_PAGES
    trusts_end: bool = False
    """The user has said that this run is good."""

    def walk(self, starts: Sequence[str]) -> Walk:
        walk = Walk()
        seen = {address for id in starts for address in self._addresses(id)}
        ends = [(start, self._follow(start, walk, seen)) for start in starts]
        suspects = [fault for id in walk.pages if (fault := self._missed_page(id, walk, seen))]
        walk.faults += suspects
        for start, chain in ends if not (walk.faults or walk.is_capped) else ():
            self._check_length(start, chain, walk)
        if self.remembered is None and not (walk.links or walk.faults or walk.is_capped):
            walk.warnings += self._unused(starts)
        return walk

    def healed(self, starts: Sequence[str], walk: Walk) -> tuple[Pager, Walk]:
        """Try selectors for each missed link, and keep one whose walk misses nothing there."""
        walker = self
        for _ in range(2):  # A rollout may have two new pagers.
            fault = next((one for one in walk.faults if one.missed), None)
            better = walker._mended(starts, walk, fault) if fault else None
            if better is None:
                break
            walker, walk = better
        return walker.pager, walk

    def _mended(
        self, starts: Sequence[str], walk: Walk, fault: PagerFault
    ) -> "tuple[Walker, Walk] | None":
        page = self._pager_page(fault.page)
        links = page.likeliest(fault.missed, ())
        trials = []
        for selector in pager_selectors(page, links)[:_MAX_TRIED_SELECTORS] if links else ():
            walker = replace(self, pager=self.pager.with_selector(selector))
            trial = walker.walk(starts)
            trial.heals = (*walk.heals, (self.pager.selectors[0], selector))
            strays = sum(not walker._is_listing(id, trial.pages) for id in trial.pages)
            if not strays and all(one.problem for one in trial.faults):
                return walker, trial
            if not strays and {fault.page, fault.missed}.isdisjoint(f.page for f in trial.faults):
                trials.append((walker, trial))
        return max(trials, key=lambda pair: len(pair[1].pages), default=None)

    def _is_listing(self, id: str, pages: Sequence[str]) -> bool:
        page, before = self.read(id), self.read(pages[max(pages.index(id) - 1, 0)])
        if isinstance(page, Problem) or isinstance(before, Problem):
            return True
        return bool(page.rows) or page.is_built_like(before)

    def _follow(self, id: str, walk: Walk, seen: set[str]) -> list[ListingPage]:
        chain: list[ListingPage] = []
        rows: set[int] = set()
        walk.pages.append(id)
        page, blank = self.read(id), 0
        while isinstance(page, ListingPage):
            chain.append(page)
            rows |= page.rows
            blank = 0 if page.rows or id in (self.remembered or ()) else blank + 1
            link = self._pager_page(id).link()
            if link is None or link in seen or blank > _MAX_BLANK_PAGES:
                break
            if len(walk.pages) >= self.max_pages:
                walk.is_capped = True
                break
            self.site.fetch({link: id})
            following = self.read(link)
            is_known = not seen.isdisjoint(self._addresses(link))
            seen.update(self._addresses(link))
            if isinstance(following, Problem):
                self._note_failure(id, link, following, chain, walk)
                break
            if is_known or not following.adds_to(page, rows):
                break
            walk.pages.append(link)
            walk.links[id] = link
            id, page = link, following
        return chain

    def _note_failure(
        self, id: str, link: str, problem: Problem, chain: Sequence[ListingPage], walk: Walk
    ) -> None:
        """Some themes link past their last page."""
        is_known_end = self.remembered is not None and id not in self.remembered
        is_end = _is_short(chain) or is_known_end or self.trusts_end
        if not (is_end and problem.kind in ("gone", "empty")):
            reason = f"the listing is cut short at {link}: {problem.reason}"
            walk.faults.append(PagerFault(id, reason, problem))

    def _missed_page(self, id: str, walk: Walk, seen: set[str]) -> PagerFault | None:
        """Look for a next page that the walk never reached, and fetch it to be sure."""
        page = self.read(id)
        if isinstance(page, Problem) or walk.is_capped:
            return None
        before = (self.remembered or {}).get(id)
        if before is not None and walk.links.get(id) == before:
            return None
        here = self._pager_page(id)
        links = here.likeliest(before, page.item_links)
        is_end = id not in walk.links
        suspects = [*(link.url for link in links[:1]), *[before] * is_end]
        for link in dict.fromkeys(one for one in suspects if one and one not in seen):
            self.site.fetch({link: id})
            if seen.isdisjoint(self._addresses(link)) and self._continues(page, link, walk):
                taken = here.link()
                if taken == link:  # The walk gave up there, for want of rows that it could read.
                    return None
                what = f"leads to {taken}" if taken else "finds no link"
                reason = f"the pager {what} on {id}, but the listing goes on at {link}"
                return PagerFault(id, reason, missed=link)
        return None

    def _continues(self, page: ListingPage, link: str, walk: Walk) -> bool:
        other = self.read(link)
        if isinstance(other, Problem):
            return other.kind == "unreachable"
        known = (self.read(id) for id in walk.pages)
        rows = {row for one in known if isinstance(one, ListingPage) for row in one.rows}
        is_alike = bool(other.rows) or (not page.rows and other.is_built_like(page))
        return is_alike and other.adds_to(page, rows)

    def _check_length(self, start: str, chain: Sequence[ListingPage], walk: Walk) -> None:
        """With no link left and the old addresses gone, only the length shows a break."""
        earlier, id = {start}, start
        while (id := (self.remembered or {}).get(id, start)) not in earlier:
            earlier.add(id)
        lost = len(earlier) - len(chain)
        if not chain or lost <= 0 or self._goes_on(chain, walk):
            return
        reason = f"the listing ends after {counted(len(chain), 'page')}, but had {len(earlier):,}"
        if lost >= max(2, len(chain)) and not _is_short(chain):
            walk.faults.append(PagerFault(chain[-1].id, reason))
        elif lost >= len(chain):
            walk.warnings.append(reason)

    def _goes_on(self, chain: Sequence[ListingPage], walk: Walk) -> bool:
        """The next page may be a start of its own, as in a crawl or a list of a listing's pages."""
        link = self._pager_page(chain[-1].id).link()
        others = set(walk.pages) - {page.id for page in chain}
        return link is not None and any(link in self._addresses(id) for id in others)

    def _unused(self, starts: Sequence[str]) -> list[str]:
        is_read = any(isinstance(self.read(id), ListingPage) for id in starts)
        links = (self._pager_page(id).link() for id in starts)
        if not is_read or (len(starts) > 1 and any(links)):
            return []
        return [f"the pager, {self.pager.selectors[0]}, led to no further page"]

    def _pager_page(self, id: str) -> PagerPage:
        root = parse_page(self.site.markup(id))
        return PagerPage(root, self.site.url(id), self.pager, self.site.address)

    def _addresses(self, id: str) -> list[str]:
        """A page that was redirected has two."""
        return [one for link in (id, self.site.url(id)) if (one := self.site.address(link))]


def _is_short(chain: Sequence[ListingPage]) -> bool:
    """A last page with fewer rows than the one before it is the true end."""
    return len(chain) > 1 and 0 < len(chain[-1].rows) < len(chain[-2].rows)
