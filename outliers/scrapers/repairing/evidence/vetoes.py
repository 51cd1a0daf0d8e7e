"""Places that look right but are something else. A sum of weights cannot say "never"."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from outliers.scrapers.repairing.evidence.field_on_page import FieldOnPage
from outliers.scrapers.repairing.evidence.shortlist import Place
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.regions import SUPERSEDED
from outliers.scrapers.repairing.parsing.similarity import is_figure

_CURRENCY = regex.compile(r"\p{Sc}")
_OTHER_UNIT = regex.compile(r"[%★/]|^\D*$|\b(?!dollar|euro|pound)\p{Ll}{4}")
_CURRENT = "now today only sale"
_TIES = ("label", "named by label", "own name", "old names", "declared", "declared by name")


def apply_vetoes(places: list[Place], subject: FieldOnPage) -> list[Place]:
    good = subject.field.values.texts
    are_figures = all(map(is_figure, good))
    is_money = all(map(_CURRENCY.search, good))
    words = subject.field.name_words | subject.field.selector_words
    is_no_price = "price" not in words and not any(map(_CURRENCY.search, good))
    is_elsewhere = (
        are_figures
        and not subject.is_in_old_markup
        and any(_shows_old_value(place, subject.page) for place in places)
    )

    def is_vetoed(place: Place) -> bool:
        amount = place.evidence.get
        if place.holds_old_values or amount("found exactly"):
            return False
        # A figure or an address says nothing of itself, so its name decides.
        if amount("other name", 0) > 0.5 and (are_figures or place.getter.attribute):
            return True
        if _is_another_items(place, subject):
            return True
        if len(place.texts) > 1 or not are_figures or amount("found"):
            return False
        text = place.texts[0]
        if is_money and _OTHER_UNIT.search(text) and not _CURRENCY.search(text):
            return True
        if is_no_price and _CURRENCY.search(text) and not any(map(amount, _TIES)):
            return True
        if not subject.was_superseded and subject.page.regions.superseded[place.elements[0]]:
            return True
        return _has_foreign_label(place, subject, is_elsewhere)

    return [replace(one, is_vetoed=True) if is_vetoed(one) else one for one in places]


def _is_another_items(place: Place, subject: FieldOnPage) -> bool:
    old = subject.old
    if old is None or len(old) > 1 or not isinstance(old.page, ParsedPage):
        return False
    was, now = old.page.regions.other_items, subject.page.regions.other_items
    return not was[old.elements[0]] and bool(now[list(place.elements)].all())


def _shows_old_value(place: Place, page: ParsedPage) -> bool:
    """Tell whether the old value stands here in its own right, and not as in "was $19.99"."""
    amount, element = place.evidence.get, place.elements[0]
    if amount("found exactly", 0) <= 0.3 or amount("unseen") or amount("boilerplate"):
        return False
    before = page.text_nodes[: page.first_node[element]][-1:]
    return not (page.regions.in_sentence[element] or _has_word(before, SUPERSEDED))


def _has_word(texts: Sequence[str], words: str) -> bool:
    return not set(words.split()).isdisjoint(regex.findall(r"\w+", " ".join(texts).lower()))


def _has_foreign_label(place: Place, subject: FieldOnPage, is_elsewhere: bool) -> bool:
    """A figure labelled "Shipping:" is no price, unless something other than its look says so."""
    amount, page = place.evidence.get, subject.page
    if amount("lead-in", 0) > 0.3 or amount("label") or amount("named by label"):
        return False
    element = place.elements[0]
    label = page.regions.labels[element]
    if label and not _has_word([label], _CURRENT) and not any(map(amount, _TIES)):
        return True
    opens_parent = page.first_node[element] == page.first_node[page.parents[element]]
    return (
        is_elsewhere and not opens_parent and not (amount("declared") or amount("declared by name"))
    )
