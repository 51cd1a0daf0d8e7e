"""Keep the fields of repeated records in step, so that no price lands beside another's name."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from outliers.scrapers.repairing.evidence.shortlist import Place, Shortlist
from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.matches import in_step


@dataclass(frozen=True)
class RecordScopes:
    """The records of one page."""

    levels: list[list[int]]
    """The elements that could serve as the records, the tightest first."""
    shortlists: dict[str, Shortlist]
    """Each field's places that lie in the records."""


def find_records(
    page: FlatTree, shortlists: Mapping[str, Shortlist], single: Collection[str], tried: int = 3
) -> RecordScopes | None:
    """Choose the records in which the most fields are best placed.

    The fields named in `single` have at most one value in a record. Records are sought round
    the first `tried` places of each.
    """
    anchors = [
        place
        for name, shortlist in shortlists.items()
        if name in single or not single
        for place in shortlist.leaders[:tried]
    ]
    choices = []
    for scopes in dict.fromkeys(_widest(page, place, shortlists) for place in anchors):
        inside = within(page, scopes, shortlists, single)
        choices.append((_support(inside) * _fill(page, scopes, inside), scopes, inside))
    if not choices:
        return None
    _, scopes, inside = max(choices, key=lambda choice: choice[0])
    return RecordScopes(_levels(page, scopes, inside), inside)


def within(
    page: FlatTree,
    scopes: Sequence[int],
    shortlists: Mapping[str, Shortlist],
    single: Collection[str],
) -> dict[str, Shortlist]:
    """Keep each field's places that lie in these records."""
    return {name: one.only(_fits(page, scopes, name in single)) for name, one in shortlists.items()}


def _support(shortlists: Mapping[str, Shortlist]) -> float:
    return sum(float(np.log1p(one.places[0].odds)) for one in shortlists.values() if one.places)


def _fill(page: FlatTree, scopes: Sequence[int], shortlists: Mapping[str, Shortlist]) -> float:
    """Return a little less than 1 if some of the records lack fields, or are unlike the others."""
    best = [place for shortlist in shortlists.values() for place in shortlist.leaders[:1]]
    filled = [len(set(_owners(page, scopes, place.elements).tolist())) for place in best]
    kinds = {page.tags[scope] for scope in scopes}
    return (fmean(filled or [0]) / len(scopes) / len(kinds)) ** 0.25


def _widest(page: FlatTree, anchor: Place, shortlists: Mapping[str, Shortlist]) -> tuple[int, ...]:
    """Return, for each of the anchor's elements, the largest ancestor that holds no other."""
    scopes = np.unique(anchor.elements)
    if len(scopes) == 1:
        alone = [one.leaders[0] for one in shortlists.values() if _is_sure_single(one)]
        return (_common_ancestor(page, [*anchor.elements, *(one.elements[0] for one in alone)]),)
    anchors = scopes
    while True:
        parents = page.parent[scopes]
        held = np.searchsorted(anchors, page.end[parents]) - np.searchsorted(anchors, parents)
        if (held > 1).all():
            break
        scopes = np.where(held == 1, parents, scopes)
    return tuple(_levelled(page, scopes.tolist(), anchors.tolist()))


def _levelled(page: FlatTree, scopes: list[int], anchors: list[int]) -> list[int]:
    """Undo the climb of a record that is alone in its row, and so went higher than the rest."""
    paths = [page.tag_path[scope] for scope in scopes]
    lines = [[anchor, *page.ancestors(anchor)] for anchor in anchors]
    deepest = max(zip(scopes, paths, strict=True), key=lambda one: len(page.ancestors(one[0])))[1]
    return [
        next((one for one in line if one >= scope and page.tag_path[one] == deepest), scope)
        for scope, line in zip(scopes, lines, strict=True)
    ]


def _is_sure_single(shortlist: Shortlist) -> bool:
    best = shortlist.leaders[:1]
    return bool(best) and len(best[0].elements) == 1 and shortlist.probability(best[0].texts) > 0.5


def _common_ancestor(page: FlatTree, elements: Sequence[int]) -> int:
    first, last = min(elements), max(elements)
    return next(one for one in (first, *page.ancestors(first)) if page.end[one] > last)


def _owners(page: FlatTree, scopes: Sequence[int], elements: Sequence[int]) -> np.ndarray:
    """Return the record that holds each element, or -1."""
    starts = np.array(scopes)
    owners = np.searchsorted(starts, elements, "right") - 1
    return np.where((owners >= 0) & (page.end[starts[owners]] > elements), owners, -1)


def _fits(page: FlatTree, scopes: Sequence[int], single: bool) -> Callable[[Place], bool]:
    def fits(place: Place) -> bool:
        owners = _owners(page, scopes, place.elements)
        return bool(owners.min() >= 0) and not (single and len(set(owners)) < len(owners))

    return fits


def _levels(
    page: FlatTree, scopes: Sequence[int], shortlists: Mapping[str, Shortlist]
) -> list[list[int]]:
    """Step down from the widest records for as long as one child holds all their values."""
    held: list[list[int]] = [[] for _ in scopes]
    for shortlist in shortlists.values():
        for place in shortlist.leaders[:1]:
            if shortlist.probability(place.texts) > 0.3:
                for owner, element in zip(
                    _owners(page, scopes, place.elements), place.elements, strict=True
                ):
                    held[owner].append(element)
    lines = []
    for scope, elements in zip(scopes, held, strict=True):
        lowest = _common_ancestor(page, elements or [scope])
        lines.append([one for one in (lowest, *page.ancestors(lowest)) if one >= scope])
    depth = min(map(len, lines))
    return [[line[level - depth] for line in lines] for level in range(depth)]


def align(shortlists: Mapping[str, Shortlist]) -> dict[str, Shortlist]:
    """Keep, of fields that were parallel lists, the places that are parallel still."""

    def beside(anchor: Place) -> dict[str, Shortlist]:
        def fits(place: Place) -> bool:
            alone = len(place.elements) == len(anchor.elements) == 1
            return alone or in_step(anchor.elements, place.elements)

        return {name: shortlist.only(fits) for name, shortlist in shortlists.items()}

    anchors = [place for one in shortlists.values() for place in one.leaders[:1]]
    aligned = max(map(beside, anchors), key=_support, default={})
    return {
        name: shortlist if shortlist.is_led_by_old_selector else aligned.get(name, shortlist)
        for name, shortlist in shortlists.items()
    }
