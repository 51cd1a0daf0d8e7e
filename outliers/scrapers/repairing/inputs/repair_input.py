"""One repair's inputs, checked and parsed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from outliers.errors import OutliersError
from outliers.scrapers.page_json import is_whole_json
from outliers.scrapers.repairing.inputs.examples import Example, same_item_of
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.inputs.known_records import (
    Known,
    examples_of_profile,
    examples_of_records,
    named_records,
)
from outliers.scrapers.repairing.inputs.same_site import SiteIdentity, SiteMatch, site_match
from outliers.scrapers.repairing.parsing.flat_tree import Html
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.selectors import NOT_IN_JSON, Selector, compile_selector, require_markup
from outliers.scrapers.verifying import Profile
from outliers.text.content import Body
from outliers.text.formats.reading import read_body

Pages: TypeAlias = Html | Iterable[Html]

MAX_PAGES = 50
MAX_FIELDS = 200
_STAND_INS = ("wall", "gone", "unreachable", "needs-javascript")


@dataclass(frozen=True)
class NewPage:
    parsed: ParsedPage
    same_item: Example | None
    site_match: SiteMatch
    is_read_as_json: bool = False

    @cached_property
    def fault(self) -> str | None:
        """Say why no repair may be learned from this page."""
        if self.site_match == "other":
            return "it belongs to another site"
        source = self.parsed.source
        if source is None or self.same_item or is_whole_json(self.parsed.root):
            return None
        problem = read_body(Body(source, "text/html")).problem
        if problem and problem.kind == "needs-javascript" and self.is_read_as_json:
            return None
        return problem.reason if problem and problem.kind in _STAND_INS else None


@dataclass(frozen=True)
class RepairInput:
    fields: list[Field]
    each: Selector | None
    examples: list[Example]
    pages: list[NewPage]
    profile: Profile | None
    paths: Mapping[str, Selector]
    """The fields that are JSON paths. `fields` and `examples` have those in markup."""
    names: Sequence[str]
    old_pages: Sequence[ParsedPage]
    records: Sequence[Mapping[str, Any]]
    lists: Collection[str]
    """The fields that are known to be lists, however few values they had."""


def repair_input(
    selectors: Mapping[str, str],
    *,
    new: Pages,
    old: Pages | None = None,
    known: Known | None = None,
    each: str | None = None,
    profile: Profile | None = None,
    lists: Collection[str] = (),
) -> RepairInput:
    every = _compiled(selectors)
    compiled = {name: one for name, one in every.items() if not one.json}
    paths = {name: one for name, one in every.items() if one.json}
    if not isinstance(each, str | None):
        raise OutliersError("each= takes one selector, such as li.product")
    record = None if each is None else compile_selector(each)
    if record and record.json and compiled:
        raise OutliersError(f"field {next(iter(compiled))!r}: {NOT_IN_JSON}")
    parsed = _parsed(new, "new")
    if not parsed:
        raise OutliersError("there is no new page; give at least one")
    before = [] if old is None else _parsed(old, "old")
    examples = [Example.of_page(page, compiled, record) for page in before]
    given = named_records(known, every)
    if profile and not (given or before):
        examples, given = examples_of_profile(profile, every, record, parsed)
    else:
        examples += examples_of_records(given, compiled, record, parsed[0])
    if not examples:
        raise OutliersError("repair needs the old page or known-good values; give old= or against=")
    pages = [
        replace(_new_page(page, examples, before), is_read_as_json=not compiled) for page in parsed
    ]
    fields = [Field(name, one, examples, record) for name, one in compiled.items()]
    return RepairInput(
        fields, record, examples, pages, profile, paths, list(every), before, given, lists
    )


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


def _new_page(page: ParsedPage, examples: list[Example], olds: list[ParsedPage]) -> NewPage:
    if same_item := same_item_of(page, examples):
        return NewPage(page, same_item, "same")
    identity = SiteIdentity.of(page)
    found = {site_match(SiteIdentity.of(old), identity) for old in olds}
    return NewPage(
        page, None, "same" if "same" in found else "other" if found == {"other"} else "unknown"
    )
