"""One repair's inputs, checked and parsed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from outliers.errors import OutliersError
from outliers.scrapers.repairing.inputs.examples import Example, same_item_of, texts_in
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.inputs.list_cells import with_lists
from outliers.scrapers.repairing.inputs.same_site import SiteIdentity, SiteMatch, site_match
from outliers.scrapers.repairing.parsing.flat_tree import Html
from outliers.scrapers.repairing.parsing.page import ORIGIN, ParsedPage
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.scrapers.selectors import Selector, compile_selector, require_markup
from outliers.scrapers.verifying import Profile
from outliers.text.content import Body
from outliers.text.formats.reading import read_body

Pages: TypeAlias = Html | Iterable[Html]
Known = Mapping[str, Any] | Iterable[Mapping[str, Any]]

MAX_PAGES = 50
MAX_FIELDS = 200
MAX_RECORDS = 20_000
_STAND_INS = ("wall", "gone", "unreachable", "needs-javascript")


@dataclass(frozen=True)
class NewPage:
    parsed: ParsedPage
    same_item: Example | None
    site_match: SiteMatch

    @cached_property
    def fault(self) -> str | None:
        """Say why no repair may be learned from this page."""
        if self.site_match == "other":
            return "it belongs to another site"
        source = self.parsed.source
        if source is None or self.same_item:
            return None
        problem = read_body(Body(source, "text/html")).problem
        return problem.reason if problem and problem.kind in _STAND_INS else None


@dataclass(frozen=True)
class RepairInput:
    fields: list[Field]
    each: Selector | None
    examples: list[Example]
    pages: list[NewPage]
    profile: Profile | None


def repair_input(
    selectors: Mapping[str, str],
    *,
    new: Pages,
    old: Pages | None = None,
    known: Known | None = None,
    each: str | None = None,
    profile: Profile | None = None,
) -> RepairInput:
    compiled = _compiled(selectors)
    if not isinstance(each, str | None):
        raise OutliersError("each= takes one selector, such as li.product")
    record = None if each is None else compile_selector(each)
    parsed = _parsed(new, "new")
    if not parsed:
        raise OutliersError("there is no new page; give at least one")
    before = [] if old is None else _parsed(old, "old")
    examples = [Example.of_page(page, compiled, record) for page in before]
    records = with_lists(_records(known, compiled), compiled, parsed[0])
    records = [_as_linked(record, compiled, parsed[0]) for record in records]
    if records and (record or _is_listing(records, parsed[0])):
        examples.append(Example.of_records(records, compiled, pooled=True))
    else:
        examples += [Example.of_records([one], compiled) for one in records]
    if not examples and profile:
        kept = {name: one.sample for name, one in profile.fields.items() if name in compiled}
        samples = _as_linked(with_lists([kept], compiled, parsed[0])[0], compiled, parsed[0])
        examples = [Example.of_samples(samples, compiled, repeated=record is not None)]
    if not examples:
        raise OutliersError("repair needs the old page or known-good values; give old= or against=")
    pages = [_new_page(page, examples, before) for page in parsed]
    fields = [Field(name, one, examples, record) for name, one in compiled.items()]
    return RepairInput(fields, record, examples, pages, profile)


def _compiled(selectors: Mapping[str, str]) -> dict[str, Selector]:
    if not isinstance(selectors, Mapping) or not 0 < len(selectors) <= MAX_FIELDS:
        raise OutliersError(
            f'give 1 to {MAX_FIELDS} selectors by field name, such as {{"price": "span.price"}}'
        )
    compiled = {}
    for name, text in selectors.items():
        if not isinstance(name, str) or not isinstance(text, str):
            raise OutliersError(f"field {name!r}: its name and its selector must be strings")
        try:
            compiled[name] = compile_selector(text)
        except OutliersError as error:
            raise OutliersError(f"field {name!r}: {error}") from error
    return compiled


def _parsed(given: Pages, which: str) -> list[ParsedPage]:
    several = isinstance(given, Iterable) and not isinstance(given, Html)
    pages: list[Any] = list(islice(given, MAX_PAGES + 1)) if several else [given]
    if len(pages) > MAX_PAGES:
        raise OutliersError(f"there are more than {MAX_PAGES} {which} pages; a few are enough")
    for page in pages:
        require_markup(page, f"{which}=")
    return [ParsedPage(page) for page in pages]


def _records(known: Known | None, names: Iterable[str]) -> list[dict[str, Any]]:
    if known is None:
        return []
    several = isinstance(known, Iterable) and not isinstance(known, Mapping)
    given: list[Any] = list(islice(known, MAX_RECORDS)) if several else [known]
    if not all(isinstance(record, Mapping) for record in given):
        raise OutliersError('against= takes a Profile, or records such as {"price": "$19"}')
    folded = [{str(key).casefold(): cell for key, cell in record.items()} for record in given]
    return [
        {name: record.get(name, lower.get(name.casefold())) for name in names}
        for record, lower in zip(given, folded, strict=True)
    ]


def _as_linked(record: dict[str, Any], selectors: Mapping[str, Selector], page: ParsedPage) -> dict:
    """Scrapers store links in full. Shorten those of a site that the page links to relatively."""

    def linked(text: str) -> str:
        origin = ORIGIN.match(text)
        return text if not origin or origin[0] in page.origins else text[origin.end() :]

    return {
        name: list(map(linked, texts_in(cell))) if selectors[name].attribute else cell
        for name, cell in record.items()
    }


def _is_listing(records: Sequence[Mapping[str, Any]], page: ParsedPage) -> bool:
    """Tell the rows of a listing, many of which one page shows, from records of a page each."""
    rows = [{key_of(text) for cell in one.values() for text in texts_in(cell)} for one in records]
    if len(rows) < 2 or any(key_of(page.heading_text) in row for row in rows):
        return False
    shown = {frozenset(row) for row in rows if row and len(row & page.keys) * 2 > len(row)}
    return len(shown) >= max(2, min(len(rows) // 2, 8))


def _new_page(page: ParsedPage, examples: list[Example], olds: list[ParsedPage]) -> NewPage:
    if same_item := same_item_of(page, examples):
        return NewPage(page, same_item, "same")
    identity = SiteIdentity.of(page)
    found = {site_match(SiteIdentity.of(old), identity) for old in olds}
    return NewPage(
        page, None, "same" if "same" in found else "other" if found == {"other"} else "unknown"
    )
