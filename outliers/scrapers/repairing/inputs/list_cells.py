"""Lists that a table or a profile keeps in one cell: `["a", "b"]`, or `a,b` as Scrapy writes."""

import json
import re
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from typing import Any

from outliers.scrapers.repairing.inputs.examples import texts_in
from outliers.scrapers.selectors import Selector

# A comma in prose has a space after it, and one in a number has digits on both sides.
_SEAM = re.compile(r"(?<=[^\d\s]),(?=\S)|(?<=\d),(?=[^\d\s])")
_SEAM_OF_LINKS = re.compile(r",(?=https?://|/)")


def with_lists(
    records: Sequence[Mapping[str, Any]], selectors: Mapping[str, Selector], shown: Set[str]
) -> list[dict[str, list[str]]]:
    """Return the records with each cell as the texts that its selector gave.

    `shown` are the texts of a new page: a cell that is one of them is no list.
    """
    split: list[dict[str, list[str]]] = [{} for _ in records]
    for name, selector in selectors.items():
        cells = [texts_in(record.get(name)) for record in records]
        seam = _SEAM_OF_LINKS if selector.attribute else _SEAM
        joined = [text for cell in cells for text in cell if seam.search(text)]
        is_list = any(isinstance(record.get(name), list) for record in records)
        is_rare = len(joined) * 5 < sum(map(len, cells))
        is_joined = not (is_list or is_rare) and shown.isdisjoint(joined)
        for record, cell in zip(split, cells, strict=True):
            record[name] = [
                one for text in cell for one in _items(text, seam if is_joined else None)
            ]
    return split


def _items(text: str, seam: re.Pattern[str] | None) -> list[str]:
    if text.startswith('["') or text == "[]":
        with suppress(ValueError, RecursionError):
            return texts_in(json.loads(text))
    return texts_in(seam.split(text)) if seam else [text]
