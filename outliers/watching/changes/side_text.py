"""What changed beside the main text. Little there matters, but a price or the small print does."""

from collections import Counter
from collections.abc import Iterator, Sequence

from outliers.phrases import shortened
from outliers.watching.changes import patterns
from outliers.watching.changes.alignment import hunks
from outliers.watching.changes.buy_box import is_sold_out
from outliers.watching.changes.differences import Differences, Edit, Held
from outliers.watching.changes.html_blocks import DISABLED
from outliers.watching.changes.line_pairs import LineComparer
from outliers.watching.changes.lines import Line
from outliers.watching.changes.offers import prices_in
from outliers.watching.changes.snapshots import Block, Snapshot
from outliers.watching.changes.word_diffs import similarity

OUTSIDE = "outside the main text"
ADVERT = "an advert"
_MIN_SMALL_PRINT_WORDS = 12
_MAX_NOTICE_WORDS = 6
_MAX_NOTICE_LINES = 6
_MAX_CARD_LINES = 15


def compare_side_text(old: Sequence[Line], new: Sequence[Line], comparer: LineComparer) -> None:
    """Only an edit in settled surroundings counts: a box that was swapped whole is a teaser."""
    for removed, added in hunks([line.key for line in old], [line.key for line in new]):
        before, after = [old[at] for at in removed], [new[at] for at in added]
        texts = [" ".join(line.block.text for line in side) for side in (before, after)]
        if _is_offer(before, after) or _is_small_print(before, after, comparer):
            comparer.differences.edits.append(Edit(*texts))
        else:
            comparer.differences.held.append(Held(OUTSIDE, *texts))


def _is_offer(old: list[Line], new: list[Line]) -> bool:
    if not (old and new):
        return False
    if len({tuple(line.text.removesuffix(DISABLED) for line in side) for side in (old, new)}) == 1:
        return True
    if _prices(old) != _prices(new):
        shapes = [[line.shape for line in side if not line.is_bare] for side in (old, new)]
        if shapes[0] == shapes[1]:
            return True
    stock = [
        [found.lower() for line in side for found in patterns.AVAILABILITY.findall(line.text)]
        for side in (old, new)
    ]
    is_terse = all(len(line.text.split()) <= _MAX_NOTICE_WORDS for line in (*old, *new))
    return (
        is_terse
        and len(old) + len(new) <= _MAX_NOTICE_LINES
        and all(stock)
        and stock[0] != stock[1]
    )


def _prices(lines: list[Line]) -> list[str]:
    return [value.text for line in lines for value in line.values if value.kind == "price"]


def _is_small_print(old: list[Line], new: list[Line], comparer: LineComparer) -> bool:
    return len(old) == len(new) and any(
        len(after.text.split()) >= _MIN_SMALL_PRINT_WORDS
        and after.text.endswith(".")
        and similarity(before.text, after.text) >= 0.8
        and not comparer.noise_reason(before, after)
        for before, after in zip(old, new, strict=True)
    )


def stock_flips(old: Snapshot, new: Snapshot) -> Iterator[Edit]:
    """A shop's listing may be named like a menu or a row of teasers, and still be the subject."""
    before, after = ([b for b in one.blocks if b.zone == "boilerplate"] for one in (old, new))
    for removed, added in hunks([b.text for b in before], [b.text for b in after]):
        if not (removed and added) or len(removed) + len(added) > _MAX_NOTICE_LINES:
            continue
        sides = (before, removed), (after, added)
        texts = [" ".join(blocks[at].text for at in places) for blocks, places in sides]
        rests = {
            patterns.AVAILABILITY.sub("", text.removesuffix(DISABLED)).strip() for text in texts
        }
        names = {_card_name(blocks, places[0]) for blocks, places in sides}
        if len(rests) == len(names) == 1 and is_sold_out(texts[0]) != is_sold_out(texts[1]):
            yield Edit(texts[0], texts[1], shortened(names.pop(), 60) or None)


def _card_name(blocks: Sequence[Block], at: int) -> str:
    """Return the first words of the card that holds a block."""
    above = blocks[max(at - _MAX_CARD_LINES, 0) : at]
    for record in reversed(blocks[at].records):
        for block in above:
            if record in block.records and not prices_in(block.text):
                return block.text
    return ""


def hold_zone_changes(
    old: Snapshot, new: Snapshot, zone: str, reason: str, differences: Differences
) -> None:
    before, after = _texts(old, zone), _texts(new, zone)
    if before != after:
        differences.held.append(Held(reason, " ".join(before - after), " ".join(after - before)))


def rezoned_texts(old: Snapshot, new: Snapshot) -> Counter[str]:
    """Count the texts that entered (+) or left (-) the main text but stayed on the page."""
    main = _texts(new, "main")
    main.subtract(_texts(old, "main"))
    total = Counter(block.text for block in new.blocks)
    total.subtract(block.text for block in old.blocks)
    return Counter({text: shift for text, shift in main.items() if shift and not total[text]})


def _texts(snapshot: Snapshot, zone: str) -> Counter[str]:
    return Counter(block.text for block in snapshot.blocks if block.zone == zone)
