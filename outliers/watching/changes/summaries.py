"""A change in one line, as an alert says it."""

from collections.abc import Iterator, Sequence

from outliers.phrases import counted, shortened
from outliers.watching.changes import patterns
from outliers.watching.changes.differences import Edit
from outliers.watching.changes.html_blocks import DISABLED
from outliers.watching.changes.offers import OfferChange
from outliers.watching.changes.snapshots import FeedEntry
from outliers.watching.changes.word_diffs import excerpts

_MAX_HEADLINES = 2


def summary_of(
    edits: Sequence[Edit], changes: Sequence[OfferChange] = (), items: Sequence[FeedEntry] = ()
) -> str:
    if items:
        news = f'new item "{items[0].title}" {items[0].link}'.rstrip()
        return news + _more(len(items) - 1, "more item")
    if changes:
        told = [change.headline for change in changes[:_MAX_HEADLINES]]
        news = ", ".join([told[0], *(one.removeprefix(f"{changes[0].name}: ") for one in told[1:])])
        others = [edit for edit in edits if not any(_tells(edit, one) for one in changes)]
        return news + _more(len(changes[_MAX_HEADLINES:]) + len(others), "more line")
    # On a list, what arrived says more than what it pushed out.
    edit = next((edit for edit in edits if edit.new), edits[0])
    if not edit.old:
        edit = max(
            (one for one in edits[:4] if not one.old), key=lambda one: len(one.new), default=edit
        )
    lead = f"{edit.item}: " if edit.item else ""
    return lead + _worded(edit) + _more(len(edits) - 1, "more line")


def offer_edits(changes: Sequence[OfferChange], edits: Sequence[Edit]) -> Iterator[Edit]:
    """Yield an edit for each change that no edit of the text shows."""
    for change in changes:
        if not any(_tells(edit, change) for edit in edits):
            yield Edit(change.old, change.new, change.name or None)


def item_edits(items: Sequence[FeedEntry]) -> Iterator[Edit]:
    return (Edit("", text) for item in items for text in (item.title, item.link) if text)


def _tells(edit: Edit, change: OfferChange) -> bool:
    if change.price:
        # Raised cents have no point in the text, and a sale shows both prices.
        old, new, before, after = (
            text.replace(".", "").replace(",", "")
            for text in (change.old, change.new, edit.old, edit.new)
        )
        return new in after and (new not in before or (old in before and old not in after))
    if edit.old.removesuffix(DISABLED) == edit.new.removesuffix(DISABLED):
        return edit.old != edit.new
    return any(
        len(text) < 80 and patterns.AVAILABILITY.search(text) for text in (edit.old, edit.new)
    )


def _worded(edit: Edit) -> str:
    if edit.old == edit.new or not (edit.old and edit.new):
        verb = "moved" if edit.old == edit.new else "added" if edit.new else "removed"
        return f'{verb} "{shortened(edit.new or edit.old, 80)}"'
    (key, _, before), (other_key, _, after) = edit.old.partition(": "), edit.new.partition(": ")
    is_json_key = key == other_key and " " not in key and not key[:1].isupper()
    if is_json_key and " " not in before + after and max(len(edit.old), len(edit.new)) <= 80:
        return f"{key} {before} became {after}"
    old, new = excerpts(edit.old, edit.new, 60)
    return f'"{old}" became "{new}"'


def _more(number: int, noun: str) -> str:
    return f" (and {counted(number, noun)})" if number else ""
