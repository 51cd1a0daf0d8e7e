"""A watch's conditions: which of a page's changes the user wants to hear of."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from outliers.phrases import shortened
from outliers.watching.changes import Edit, Held, Judgement, Snapshot
from outliers.watching.changes.html_blocks import DISABLED
from outliers.watching.changes.ignore_rules import LinePatterns
from outliers.watching.changes.word_diffs import WORD
from outliers.watching.prices import PriceMove
from outliers.watching.records import Conditions, Event

UNMET = "no condition was met"


def under_conditions(
    conditions: Conditions,
    events: Sequence[Event],
    judgement: Judgement,
    snapshots: tuple[Snapshot, Snapshot],
    price_reasons: Sequence[str],
) -> list[Event]:
    """Let a visit's events alert only if a condition is met. Any one of them is enough."""
    alerts = [event for event in events if event.alert]
    # A feed's first events are its new items, and each of them is judged alone.
    items = [_item_text(snapshots[1], item.record) for item in judgement.new_items]
    judged = [
        event if conditions.only_additions or _found(conditions.appears, lines) else _quiet(event)
        for event, lines in zip(alerts, items, strict=False)
    ]
    appears = () if snapshots[0].entries is not None else conditions.appears
    reasons = [*_text_reasons(appears, conditions.disappears, *snapshots), *price_reasons]
    change = next(iter(alerts[len(items) :]), None)
    if reasons:
        event = change or Event("changed", "", held=judgement.held)
        summary = "; ".join(filter(None, [event.summary, *reasons]))
        return [*judged, replace(event, summary=summary)]
    if change is None:
        return judged or list(events)
    is_wanted = conditions.only_additions and any(map(_adds_words, change.edits))
    return [*judged, change if is_wanted else _quiet(change)]


def price_reasons(conditions: Conditions, moves: Sequence[PriceMove]) -> list[str]:
    reasons = []
    bound, share = conditions.price_below, conditions.price_drop
    for move in moves:
        amount = move.new.amount
        if bound and amount < bound and (move.old is None or amount < move.old.amount):
            reasons.append(f"{move.new.text} is below {bound:,.10g}")
        elif bound and amount < bound and move.is_restock:
            reasons.append(f"it costs {move.new.text}")
        if share and move.high and move.old and amount < move.old.amount:
            fall = 1 - amount / move.high.amount
            if round(fall, 9) >= share:
                reasons.append(f"down {fall:.0%} from {move.high.text}")
    return list(dict.fromkeys(reasons))[:2]


def _quiet(event: Event) -> Event:
    edit = next(iter(event.edits), Edit("", ""))
    held = Held(UNMET, shortened(edit.old, 300), shortened(edit.new, 300))
    return replace(event, alert=False, held=(held, *event.held))


def _text_reasons(
    appears: Sequence[str], disappears: Sequence[str], old: Snapshot, new: Snapshot
) -> Iterator[str]:
    for patterns, verb, has, lacks in (
        (appears, "appeared", new, old),
        (disappears, "is gone", old, new),
    ):
        for pattern in patterns:
            # A menu or another product's card may hold the words all along.
            if any(
                _found([pattern], _texts(has, zones))
                and not _found([pattern], _texts(lacks, zones))
                for zones in (("main", "side"), ("main", "side", "boilerplate"))
            ):
                yield f'"{shortened(pattern, 80)}" {verb}'


def _texts(snapshot: Snapshot, zones: Sequence[str]) -> list[str]:
    blocks = (block for block in snapshot.blocks if block.zone in zones)
    return [block.text for block in blocks if not block.text.endswith(DISABLED)]


def _item_text(feed: Snapshot, record: int) -> list[str]:
    return [block.text for block in feed.blocks if block.records == (record,)]


def _found(patterns: Sequence[str], lines: Sequence[str]) -> bool:
    return bool(LinePatterns(patterns).matching(lines))


def _adds_words(edit: Edit) -> bool:
    return bool(Counter(WORD.findall(edit.new)) - Counter(WORD.findall(edit.old)))
