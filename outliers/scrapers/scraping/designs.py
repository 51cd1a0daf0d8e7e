"""Tell pages of one design from those of another."""

from collections.abc import Iterator, Sequence, Set
from sys import intern

from outliers.scrapers.page_json import is_whole_json, json_texts, scalar_text
from outliers.scrapers.selectors import Element, collapsed
from outliers.text.pages.structured_data import nested_values

_MIN_SIMILARITY = 0.6


def parts_of(root: Element) -> frozenset[str]:
    """Return a page's tags with their classes, or a reply's keys."""
    if is_whole_json(root):
        return frozenset(key for text in json_texts(root) for key, _ in nested_values(text.value))
    return frozenset(
        intern(f"{element.tag}.{name}")
        for element in root.iter("*")
        for name in element.get("class", "").split() or [""]
    )


def texts_of(root: Element, with_json: bool) -> Iterator[str]:
    """Yield what a page says, in its text and perhaps in its JSON."""
    shown: Sequence[str] = root.xpath("//text()[not(parent::script or parent::style)]")
    yield from filter(None, map(collapsed, shown))
    scripts = json_texts(root) if with_json else []
    values = (value for text in scripts for _, value in nested_values(text.value))
    yield from filter(None, map(scalar_text, values))


def are_alike(parts: Set[str], others: Set[str], least: float = _MIN_SIMILARITY) -> bool:
    return len(parts & others) >= least * len(parts | others)
