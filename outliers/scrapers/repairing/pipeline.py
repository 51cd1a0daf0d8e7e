"""A repair from start to end. Each step is a package: inputs, evidence, placing, writing, deciding.

JSON paths take the same steps in `json_fields`.

| Word | Meaning |
|---|---|
| matches | values on a page, each with its element |
| group | some matches that one short selector could give |
| place | a group with the evidence that it is a field; a shortlist holds the likeliest |
| probability | a place's share of the odds, beside every other place and "nowhere" |
| proposal | a selector for a place, tried on every new page |
| same item | the old page or record of the item that a new page shows |
"""

from collections.abc import Mapping

from outliers.scrapers.repairing.deciding.field_decision import Decision, FieldDecider
from outliers.scrapers.repairing.deciding.refusals import page_refusal, refusal_of
from outliers.scrapers.repairing.evidence.search import FieldSearch
from outliers.scrapers.repairing.inputs.known_records import Known
from outliers.scrapers.repairing.inputs.repair_input import Pages, RepairInput, repair_input
from outliers.scrapers.repairing.json_fields.pipeline import repair_paths
from outliers.scrapers.repairing.placing.placement import place_fields
from outliers.scrapers.repairing.results import Fix, Fixes, RepairStatus
from outliers.scrapers.selectors import compile_selector, records_of
from outliers.scrapers.verifying import Profile


def repair(
    selectors: Mapping[str, str],
    *,
    new: Pages,
    old: Pages | None = None,
    against: Known | Profile | None = None,
    each: str | None = None,
) -> Fixes:
    """Check CSS, XPath or JSON paths on a changed page, and rewrite those that broke.

    `new` and `old` are HTML or JSON text, or lists of it; they need not show the same item. One
    selector must hold on all the new pages. `against` is a good record, a list of them or a
    `Profile`, beside `old` or in its place. With `each`, the selector of a repeated record, the
    others are relative to it.

    A field that cannot be found with confidence is unresolved: it has candidates, and no values.
    """
    if isinstance(against, Profile):
        return fixes_for(repair_input(selectors, new=new, old=old, each=each, profile=against))
    return fixes_for(repair_input(selectors, new=new, old=old, each=each, known=against))


def fixes_for(inputs: RepairInput) -> Fixes:
    fixes: dict[str, Fix] = {}
    each, refusal = inputs.each.text if inputs.each else None, None
    if inputs.fields:
        fixes, each, refusal = _in_markup(inputs)
    if inputs.paths:
        found = repair_paths(inputs, each)
        each = each if inputs.fields else found.each
        own = refusal if inputs.each and not each else None
        fixes |= found.fixes(own or page_refusal(inputs) or found.refusal)
    fixes = {name: fixes[name] for name in inputs.names}
    resolved = {name: fix.selector for name, fix in fixes.items() if fix.selector}
    record = each if resolved else None
    pages = [page.parsed.root for page in inputs.pages] if resolved else []
    records = [one for page in pages for one in records_of(page, resolved, record)]
    return Fixes(fixes, _record_fix(inputs, record, refusal), records)


def _in_markup(inputs: RepairInput) -> tuple[dict[str, Fix], str | None, str | None]:
    """Return the fields' outcomes, the selector of their records, and any refusal of the pages."""
    searches = {
        field.name: [FieldSearch(field, page.parsed, page.same_item) for page in inputs.pages]
        for field in inputs.fields
    }
    placement = place_fields(inputs, searches)
    deciders = {
        field.name: FieldDecider(
            field, searches[field.name], placement.on_pages[field.name], inputs.profile
        )
        for field in inputs.fields
    }
    decisions = {name: decider.decide() for name, decider in deciders.items()}
    if refusal := refusal_of(inputs, placement.each, decisions):
        decisions = dict.fromkeys(decisions, Decision("unresolved", refusal))
    fixes = {name: decider.fix(decisions[name]) for name, decider in deciders.items()}
    return fixes, placement.each, refusal


def _record_fix(inputs: RepairInput, each: str | None, refusal: str | None) -> Fix | None:
    if inputs.each is None:
        return None
    old = inputs.each.text
    status: RepairStatus = "unresolved" if each is None else "intact" if each == old else "repaired"
    pages = [page.parsed.root for page in inputs.pages]
    values = [one for page in pages for one in compile_selector(each).values(page)] if each else []
    reason = "each match holds one record" if each else refusal or "none of the fields was found"
    return Fix(status, each, values, [], reason, old, [], [])
