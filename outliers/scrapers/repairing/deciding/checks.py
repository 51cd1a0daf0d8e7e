"""The checks that a selector must pass before it is called intact or repaired."""

from collections.abc import Sequence
from typing import NamedTuple

from outliers.phrases import counted
from outliers.scrapers.repairing.parsing.matches import Values
from outliers.scrapers.repairing.parsing.page import ORIGIN
from outliers.scrapers.repairing.parsing.similarity import affordable, similarity
from outliers.scrapers.selectors import absolute_link
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.plausibility import why_foreign
from outliers.scrapers.verifying.profile import good_statistics, rules_of

NO_GOOD_VALUE = (
    "there is no good value to go by: the selector matches nothing on the old page,"
    " and no known record has this field"
)


class GoodField(NamedTuple):
    name: str
    texts: Sequence[str]
    profile: Profile | None
    is_link: bool = False


def recrawled(values: Sequence[list[str]], known: Sequence[Values | None]) -> tuple[int, int]:
    """Return on how many pages a selector gives the known values, and how many have any."""
    pairs = [(old, Values(new)) for old, new in zip(known, values, strict=True) if old]
    return sum(_mostly_same(wanted, found) for wanted, found in pairs), len(pairs)


def _mostly_same(wanted: Values, found: Values) -> bool:
    if not len(found):
        return False
    if not affordable(wanted.keys, found.keys):
        return 2 * len(set(wanted.keys) & set(found.keys)) >= len(set(wanted.keys))
    return bool(similarity(wanted.keys, found.keys).max(axis=1).mean() >= 0.5)


def objection(
    cells: list[list[str]], field: GoodField, recrawl: tuple[int, int], *, may_change: bool
) -> str | None:
    """Return why a selector's values, a list for each record, cannot be right, if they cannot."""
    (agreeing, pages), profile = recrawl, field.profile
    if pages > 1 and agreeing * 2 < pages and not may_change:
        return f"it gives the known values on {agreeing} of {counted(pages, 'page')} crawled again"
    if profile and (broken := _broken_rule(profile, field.name, cells, field.is_link)):
        return f"it breaks a rule: {broken}"
    if pages and agreeing == pages:
        return None
    known = good_statistics(profile, field.name)
    good = known or FieldStatistics(field.texts)
    if field.is_link and ORIGIN.match(good.values[0]):
        cells = [[absolute_link(good.values[0], link) for link in cell] for cell in cells]
    return why_foreign(cells if known else [one for cell in cells for one in cell], good)


def _broken_rule(profile: Profile, name: str, cells: list[list[str]], is_link: bool) -> str | None:
    """Return a rule that most records break. One odd record is for `verify` to report."""
    rule = rules_of(profile).fields.get(name)
    if rule is None:
        return None
    values = [value for cell in cells for value in cell]
    if is_link and rule.type == "url":
        values = [absolute_link("https://example.org/", link) for link in values]
    rule = rule.for_column(values, profile.fields[name].sample if name in profile.fields else ())
    faults = [f"{name} {fault}, but is {one!r}" for one in values if (fault := rule.violation(one))]
    return faults[0] if len(faults) * 2 > len(values) else None
