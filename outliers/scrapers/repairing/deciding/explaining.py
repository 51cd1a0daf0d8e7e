"""Put evidence into words, and show where the old content now sits."""

from collections.abc import Iterator, Sequence

import numpy as np

from outliers.phrases import listed, shortened
from outliers.scrapers.repairing.evidence.shortlist import Place
from outliers.scrapers.repairing.evidence.weights import WEIGHTS
from outliers.scrapers.repairing.parsing.flat_tree import UNSEEN
from outliers.scrapers.repairing.parsing.matches import TEXT
from outliers.scrapers.repairing.parsing.names import is_generated, is_utility
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import key_of, similarity
from outliers.scrapers.repairing.results import Sighting
from outliers.scrapers.selectors import collapsed

_MAX_SOUGHT_VALUES = 3
_MAX_SIGHTINGS_PER_VALUE = 3
_MAX_CONTEXT = 40
_MIN_NOTABLE_WEIGHT = 0.9

_FOR = {
    "found": "holds the old values",
    "known values": "holds known values",
    "declared": "agrees with the page's title or metadata",
    "declared by name": "agrees with the page's title or metadata",
    "label": "has the same label",
    "lead-in": "follows the same text",
    "named by label": "is labelled with the field's name",
    "named by section": "is under a heading with the field's name",
    "old names": "is named much as before",
    "own name": "is named like the field",
    "same markup": "has the same markup",
    "same place": "is in the same place",
    "fix points": "is among the same texts",
    "tag": "has the same tag",
    "vocabulary": "has values like the old ones",
    "shape": "has values like the old ones",
}
_AGAINST = {
    "not found": "the page is of the same item and the old values are not here",
    "not declared": "the page's title or metadata say otherwise",
    "other field's values": "it holds another field's values",
    "template text": "its text was elsewhere on the old page",
    "other label": "it has another field's label",
    "other markup": "its markup meant something else before",
    "other name": "it is named as something else",
    "in a sentence": "it is only a part of a sentence",
    "superseded": "it is struck out",
    "boilerplate": "it is in a menu, footer or side box",
    "unseen": "it is not shown on the page",
    "several": "it matches several elements, not one",
    "length": "its values have another length",
    "digits": "its values look different",
    "unlike figure": "its values look different",
    "heading": "it is another kind of element",
    "peers": "it is only a part of a list",
}


def evidence_of(place: Place, subject: str) -> str:
    """Return the weightiest evidence for a place, and against it."""
    support = _weightiest(place, _FOR, 1)[:3]
    text = f"{subject} {listed(support)}" if support else f"little speaks for {subject}"
    return f"{text}, but {doubts}" if (doubts := doubts_of(place)) else text


def doubts_of(place: Place) -> str:
    return listed(_weightiest(place, _AGAINST, -1)[:2])


def _weightiest(place: Place, phrases: dict[str, str], sign: int) -> list[str]:
    weighed = [
        (sign * WEIGHTS[name] * amount, phrases[name])
        for name, amount in place.evidence.items()
        if name in phrases and amount >= 0.4
    ]
    least = _MIN_NOTABLE_WEIGHT if sign > 0 else 2 * _MIN_NOTABLE_WEIGHT
    ranked = sorted(weighed, reverse=True)
    return list(dict.fromkeys(phrase for weight, phrase in ranked if weight >= least))


def sightings_of(values: Sequence[str], page: ParsedPage, number: int) -> list[Sighting]:
    found = []
    for value in list(dict.fromkeys(values))[:_MAX_SOUGHT_VALUES]:
        places: dict[str, str] = {}
        for index, ending, text in _occurrences(value, page):
            places.setdefault(_path(page, index) + ending, _excerpt(text, value))
            if len(places) == _MAX_SIGHTINGS_PER_VALUE:
                break
        found += [Sighting(value, number, path, context) for path, context in places.items()]
    return found


def _occurrences(value: str, page: ParsedPage) -> Iterator[tuple[int, str, str]]:
    """Yield whole elements, then longer texts, attributes and scripts, then edited copies."""
    matches = page.groups(TEXT).matches
    alike = similarity([key_of(value)], matches.keys)[0]

    def elements(mask: np.ndarray) -> list[tuple[int, str, str]]:
        return [(int(matches.elements[at]), "", matches.texts[at]) for at in mask.nonzero()[0]]

    yield from elements(alike == 1)
    if len(value) >= 4:
        yield from _mentions(value, page)
    yield from elements((alike >= 0.85) & (alike < 1))


def _mentions(value: str, page: ParsedPage) -> Iterator[tuple[int, str, str]]:
    part = value[:60]
    for node, owner in zip(page.text_nodes, page.node_owner, strict=True):
        if part in node:
            yield owner, "", node
    for index, element in enumerate(page.elements):
        for name, text in element.items():
            if part in text:
                yield index, f"::attr({name})", collapsed(text)
        if element.tag in UNSEEN and part in (element.text or ""):
            yield index, "", element.text


def _path(page: ParsedPage, index: int) -> str:
    def step(one: int) -> str:
        names = [name for name in page.classes[one] if not (is_generated(name) or is_utility(name))]
        marks = [f'[{key}="{value[:30]}"]' for key, value in page.namings[one] if key != "id"]
        return page.tags[one] + (f".{names[0]}" if names else "".join(marks[:1]))

    return " > ".join(map(step, [index, *page.ancestors(index)][3::-1]))


def _excerpt(text: str, value: str) -> str:
    start = max(text.find(value[:60]) - _MAX_CONTEXT, 0)
    return "…" * bool(start) + shortened(collapsed(text[start : start + 400]), 160)
