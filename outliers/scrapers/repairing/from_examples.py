"""Make selectors from values that a person copied off a page."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.scrapers.layouts import Layout
from outliers.scrapers.repairing.deciding.explaining import sightings_of
from outliers.scrapers.repairing.evidence import context
from outliers.scrapers.repairing.evidence.shortlist import Place, Shortlist, best_places
from outliers.scrapers.repairing.inputs.examples import Example, texts_in
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.flat_tree import Html
from outliers.scrapers.repairing.parsing.groups import Groups
from outliers.scrapers.repairing.parsing.matches import OWN_TEXT, TEXT, Getter, Values
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import MAX_COMPARED, spelling_of
from outliers.scrapers.repairing.placing.records import find_records, within
from outliers.scrapers.repairing.writing.proposals import (
    PageShortlist,
    proposals_for,
    record_selector,
)
from outliers.scrapers.selectors import collapsed, compile_selector

_MAX_TRIED_PLACES = 10
_MAX_ANCHORS = 12
_POSITION_PENALTY = 8
"""How many times likelier a place must be to be worth one more position in its selector."""
_OUTER_SIGNS = re.compile(r"^\W+|\W+$")


def derive_layout(
    page: Html,
    examples: Mapping[str, Sequence[str]],
    *,
    repeated: bool = False,
    lists: Collection[str] = (),
) -> Layout:
    """Return a selector for each field. Two or more examples make a field a list of their like.

    With `repeated`, the examples come from one or more of the page's repeated records. A field
    in `lists` is a list even with one example.
    """
    page = ParsedPage(page)
    example = Example.of_records([examples], examples)
    fields = [Field(name, compile_selector("*"), [example]) for name in examples]
    shortlists = {
        field.name: _shortlist(field, page, repeated or field.name in lists) for field in fields
    }
    each, scopes = None, []
    if repeated:
        single = [name for name, values in examples.items() if len(texts_in(values)) == 1]
        # A field with several examples may be a list within each record.
        records = find_records(page, shortlists, single or list(examples)[:1], _MAX_ANCHORS)
        each = record_selector([(page, records.levels)], None) if records else None
        if not records or not each or len(records.levels[0]) < 2:
            raise OutliersError("the examples are not in a repeated record; copy them from a list")
        scopes = [page.number[one] for one in page.scopes(compile_selector(each))]
        shortlists = within(page, scopes, shortlists, single)
    selectors = {
        one.name: _selector(one, PageShortlist(page, shortlists[one.name], scopes))
        for one in fields
    }
    return Layout(selectors, each)


def _selector(field: Field, on_page: PageShortlist) -> str:
    """A value may stand in several places. Prefer one that a selector reaches without counting."""
    written = []
    for place in on_page.shortlist.places[:_MAX_TRIED_PLACES]:
        for proposal in proposals_for(field, [replace(on_page, shortlist=Shortlist([place]))], 1):
            written.append(
                (place.odds / _POSITION_PENALTY ** _positions(proposal.selector), proposal)
            )
        if written and max(odds for odds, _ in written) >= place.odds:
            break
    if not written:
        where = " within the same records as the other fields" * bool(on_page.scopes)
        raise OutliersError(
            f"field {field.name!r}: no selector gives its examples{where}; try other examples"
        )
    return max(written, key=lambda pair: pair[0])[1].selector


def _positions(selector: str) -> int:
    return selector.count(":nth-") + selector.count(":first-")


def _shortlist(field: Field, page: ParsedPage, is_list: bool) -> Shortlist:
    wanted = field.values
    if not len(wanted):
        raise OutliersError(f"field {field.name!r} has no example; copy a value from the page")
    is_list = is_list or len(wanted) > 1
    for getters in ([TEXT, OWN_TEXT], _attributes(page, wanted)):
        holding = (_holding(page.groups(getter), wanted, is_list) for getter in getters)
        places = [p for one in holding if len(one) for p in _weighed(field, page, one, is_list)]
        if places:
            return Shortlist(sorted(places, key=lambda place: -place.odds))
    raise OutliersError(f"field {field.name!r}: {_absence(page, wanted)}")


def _attributes(page: ParsedPage, wanted: Values) -> Iterator[Getter]:
    names = [
        name
        for element in page.elements
        for name, value in element.items()
        if name.replace("-", "").isalnum() and _is_example(collapsed(value), wanted.texts[0])
    ]
    yield from map(Getter, dict.fromkeys(names))


def _is_example(text: str, example: str) -> bool:
    """People copy a link in full, and leave out a currency sign or the hidden "¶" of a heading."""
    end = text.lstrip("./")
    if example.startswith("http") and len(text) > 3 and example.endswith(f"/{end}"):
        return True
    spelling = spelling_of(text[:MAX_COMPARED])
    return spelling_of(example) in (spelling, _OUTER_SIGNS.sub("", spelling))


def _holding(groups: Groups, wanted: Values, is_list: bool) -> Groups:
    """Return the groups that have every example."""
    if not len(groups):
        return groups
    keep = np.ones(len(groups), bool) if is_list else groups.sizes == 1
    for example in wanted.texts:
        found = np.array([_is_example(text, example) for text in groups.matches.texts])
        keep &= groups.mean(found) > 0
    return Groups(groups.matches, [groups.members[group] for group in keep.nonzero()[0].tolist()])


def _weighed(field: Field, page: ParsedPage, groups: Groups, is_list: bool) -> list[Place]:
    labels = context.labels_of(groups.matches)
    evidence = context.plain_evidence(field, page, groups)
    evidence |= context.Naming(field, None, page).evidence(groups, labels)
    evidence["found"] = np.ones(len(groups))
    evidence["unseen"] = groups.mean(page.regions.unseen[groups.matches.elements]) / 2
    is_exact = np.array([text in field.values.texts for text in groups.matches.texts])
    evidence["found exactly"] = 1.0 * (groups.mean(is_exact) > 0)
    evidence["own text"] = np.full(len(groups), groups.matches.getter.own_text / 4)
    evidence["in a sentence"] = groups.mean(page.regions.in_sentence[groups.matches.elements]) / 2
    if is_list:
        evidence["alone"] = 5.0 * (groups.sizes == 1)
        same = np.array([len({labels[match] for match in group}) == 1 for group in groups.members])
        evidence["other label"] = 1.0 * ~same
        # The person named the field while looking at this very page.
        evidence["named by section"] = 2 * evidence["named by section"]
    else:
        evidence["tag"] = 2 * groups.mean(page.regions.forms[groups.matches.elements, 0])
    return best_places(groups, evidence)


def _absence(page: ParsedPage, wanted: Values) -> str:
    for example in wanted.texts:
        shown = repr(shortened(example, 60))
        if any(
            _is_example(text, example)
            for text in (*page.groups(TEXT).matches.texts, *page.text_nodes)
        ):
            continue
        for seen in sightings_of([example], page, 1):
            if example[:60] not in seen.context and len(seen.context) < 2 * len(example):
                return f"{shown} is not on the page; did you mean {seen.context!r}?"
            return f"{shown} is only a part of {seen.context!r}; copy an element's whole text"
        return f"{shown} is not on the page; copy it exactly, from a page that needs no JavaScript"
    return "its examples are on the page, but not in elements of one kind"
