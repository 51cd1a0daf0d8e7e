"""Good records, or a profile's samples, as examples of what a page should give."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from statistics import median
from typing import Any

from outliers.errors import OutliersError
from outliers.scrapers.repairing.inputs.examples import Example, same_item_of, texts_in
from outliers.scrapers.repairing.inputs.list_cells import with_lists
from outliers.scrapers.repairing.parsing.matches import TEXT
from outliers.scrapers.repairing.parsing.page import ORIGIN, ParsedPage
from outliers.scrapers.repairing.parsing.similarity import MAX_COMPARED, key_of
from outliers.scrapers.selectors import Selector
from outliers.scrapers.verifying import Profile
from outliers.scrapers.verifying.flattening import head_of
from outliers.scrapers.verifying.profile import sampled_records

Known = Mapping[str, Any] | Iterable[Mapping[str, Any]]

MAX_RECORDS = 20_000
_MIN_SHARE_OF_ROWS = 0.6


def examples_of_records(
    given: Sequence[Mapping[str, Any]],
    selectors: Mapping[str, Selector],
    each: Selector | None,
    page: ParsedPage,
) -> list[Example]:
    records = _as_shown(given, selectors, page)
    if records and (each or _is_listing(records, page)):
        # A run's rows come from many pages. Those that this one shows are its old items.
        shown = _rows_on(page, records)
        is_recrawl = 1 < len(shown) < len(records) and _fill_the_page(shown, page)
        parts: list[Sequence[Mapping[str, Any]]] = [shown, records] if is_recrawl else [records]
        return [Example.of_records(part, selectors, pooled=True) for part in parts]
    return [Example.of_records([one], selectors) for one in records]


def examples_of_profile(
    profile: Profile,
    every: Mapping[str, Selector],
    each: Selector | None,
    pages: Sequence[ParsedPage],
) -> tuple[list[Example], list[dict[str, Any]]]:
    """Return examples and records.

    A field that some records lacked is out of step with them. Only a page can show whose it was.
    """
    markup = {name: one for name, one in every.items() if not one.json}
    records = named_records(sampled_records(profile), every)
    examples = examples_of_records(records, markup, each, pages[0])
    whole = {name: list(map(head_of, field.sample)) for name, field in profile.fields.items()}
    cells = {
        name: [{name: one} for one in sample or ()]
        for name, sample in named_records(whole, every)[0].items()
    }
    lacking = [name for name in every if not (records and records[0][name])]
    if not lacking:
        return examples, records
    pooled = {
        name: [cell[name] for cell in _as_shown(cells[name], {name: selector}, pages[0])]
        for name, selector in markup.items()
    }
    is_listing = each is not None or any(example.is_listing for example in examples)
    loose = {name: pooled[name] for name in lacking if name in pooled}
    for page in () if is_listing else pages:
        item = same_item_of(page, examples)
        examples = [_completed(one, loose, page) if one is item else one for one in examples]
    examples = [*([] if is_listing else examples), Example.of_samples(pooled, is_listing)]
    return examples, records + [cell for name in lacking for cell in cells[name]]


def _completed(item: Example, loose: Mapping[str, list[list[str]]], page: ParsedPage) -> Example:
    """Give an item the longest list that its page shows in order. One value may be chance."""
    record = {name: values.texts for name, values in item.values.items()}
    texts = "\n".join(["", *filter(None, page.node_keys), ""])
    for name, cells in loose.items():
        lists = (cell for cell in cells if len(cell) > 1)
        shown = (cell for cell in lists if "\n".join(["", *map(key_of, cell), ""]) in texts)
        record[name] = max(shown, key=len, default=[])
    return Example.of_records([record], record)


def named_records(known: Known | None, names: Iterable[str]) -> list[dict[str, Any]]:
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


def _as_shown(
    records: Sequence[Mapping[str, Any]], selectors: Mapping[str, Selector], page: ParsedPage
) -> list[dict[str, list[str]]]:
    split = with_lists(records, selectors, set(page.text_nodes))
    return [_as_linked(record, selectors, page) for record in split]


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
    rows = list(map(_keys_of, records))
    if len(rows) < 2 or any(key_of(page.heading_text) in row for row in rows):
        return False
    shown = set(map(_keys_of, _rows_on(page, records)))
    return len(shown) >= max(2, min(len(rows) // 2, 8))


def _keys_of(record: Mapping[str, Any]) -> frozenset[str]:
    return frozenset(
        key_of(text[:MAX_COMPARED]) for cell in record.values() for text in texts_in(cell)
    )


def _rows_on(page: ParsedPage, records: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Return the records of which a page has most values, and most of those that no other has."""
    rows = list(map(_keys_of, records))
    holders = Counter(key for row in set(rows) for key in row)
    present = page.keys.union(map(key_of, page.root.xpath("//@*")))

    def is_shown(keys: Collection[str]) -> bool:
        return 2 * len(present.intersection(keys)) > len(keys)

    return [
        record
        for record, row in zip(records, rows, strict=True)
        if is_shown(row) and is_shown([key for key in row if holders[key] == 1] or row)
    ]


def _fill_the_page(rows: Sequence[Mapping[str, Any]], page: ParsedPage) -> bool:
    """A few old rows among many new ones do not show what the whole list should be."""
    keys, matches = frozenset().union(*map(_keys_of, rows)), page.groups(TEXT).matches
    peers = page.similar_count[matches.elements[[key in keys for key in matches.keys]]]
    return bool(len(peers)) and len(rows) >= _MIN_SHARE_OF_ROWS * median(peers.tolist())
