"""Place all the fields together: in their records, in step, and no two on one element."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from outliers.scrapers.repairing.evidence.search import FieldSearch
from outliers.scrapers.repairing.evidence.shortlist import Place, Shortlist
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.inputs.repair_input import RepairInput
from outliers.scrapers.repairing.parsing.matches import in_step
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.placing.records import align, find_records
from outliers.scrapers.repairing.writing.proposals import PageShortlist, record_selector
from outliers.scrapers.selectors import compile_selector

Shortlists = dict[str, Shortlist]

_MIN_CLAIM_PROBABILITY = 0.5


@dataclass(frozen=True)
class Placement:
    on_pages: dict[str, list[PageShortlist]]
    each: str | None = None


def place_fields(inputs: RepairInput, searches: Mapping[str, Sequence[FieldSearch]]) -> Placement:
    by_page = [
        _apart(
            page.parsed, inputs.fields, {name: one[at].shortlist for name, one in searches.items()}
        )
        for at, page in enumerate(inputs.pages)
    ]
    if inputs.each and (placement := _in_records(inputs, by_page)):
        return placement
    for names in [] if inputs.each else parallel_fields(inputs.fields):
        for shortlists in by_page:
            shortlists.update(align({name: shortlists[name] for name in names}))
    on_pages = {
        name: [
            PageShortlist(page.parsed, one[name])
            for page, one in zip(inputs.pages, by_page, strict=True)
        ]
        for name in searches
    }
    return Placement(on_pages)


def _apart(page: ParsedPage, fields: Sequence[Field], shortlists: Shortlists) -> Shortlists:
    """Give an element to the field with the best claim, unless two fields always shared values."""
    claims: list[tuple[Field, set[tuple[str | None, int]]]] = []

    def matches(place: Place) -> set[tuple[str | None, int]]:
        return {(place.getter.attribute, one) for one in page.inner[list(place.elements)].tolist()}

    def strength(field: Field) -> tuple[bool, float]:
        shortlist = shortlists[field.name]
        return shortlist.top_probability > _MIN_CLAIM_PROBABILITY, sum(
            place.odds for place in shortlist.leaders[:1]
        )

    for field in sorted(fields, key=strength, reverse=True):
        rivals = (held for other, held in claims if not _share_values(field, other))
        taken = {one for held in rivals for one in held}
        free = [
            place for place in shortlists[field.name].places if taken.isdisjoint(matches(place))
        ]
        shortlist = shortlists[field.name] = Shortlist(free)
        if (
            shortlist.top_probability > _MIN_CLAIM_PROBABILITY
            and not shortlist.leaders[0].getter.own_text
        ):
            claims.append((field, matches(shortlist.leaders[0])))
    return shortlists


def _share_values(field: Field, other: Field) -> bool:
    return field.keys <= other.keys or other.keys <= field.keys


def parallel_fields(fields: Sequence[Field]) -> list[list[str]]:
    """Return the sets of fields whose lists a scraper could zip into records."""
    sets: list[list[Field]] = []
    for field in fields:
        home = next((one for one in sets if _were_parallel(field, one[0])), None)
        if home is None:
            sets.append([field])
        else:
            home.append(field)
    return [[field.name for field in one] for one in sets if len(one) > 1]


def _were_parallel(field: Field, other: Field) -> bool:
    mine, theirs = field.old_matches(None), other.old_matches(None)
    if mine and theirs:
        return in_step(mine.elements, theirs.elements)
    pooled = [one.values for one in field.examples if one.pooled and one.is_list]
    return any(len(values[field.name]) == len(values[other.name]) > 1 for values in pooled)


def _in_records(inputs: RepairInput, by_page: Sequence[Shortlists]) -> Placement | None:
    single = [field.name for field in inputs.fields if _is_single(field)]
    found = [
        find_records(page.parsed, shortlists, single)
        for page, shortlists in zip(inputs.pages, by_page, strict=True)
    ]
    records = [(page.parsed, one) for page, one in zip(inputs.pages, found, strict=True) if one]
    if len(records) < len(inputs.pages):
        return None
    each = record_selector([(page, one.levels) for page, one in records], inputs.each)
    if each is None:
        return None
    on_pages: dict[str, list[PageShortlist]] = {field.name: [] for field in inputs.fields}
    for page, one in records:
        scopes = [page.number[element] for element in page.scopes(compile_selector(each))]
        for name, shortlist in one.shortlists.items():
            on_pages[name].append(PageShortlist(page, shortlist, scopes))
    return Placement(on_pages, each)


def _is_single(field: Field) -> bool:
    """Tell whether a record had at most one value of the field."""
    old = field.old_matches(None)
    if old and field.each:
        scopes = field.each.elements(old.page.root)
        return all(len(field.selector.values(scope)) < 2 for scope in scopes)
    return not any(field.name in example.lists for example in field.examples)
