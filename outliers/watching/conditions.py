"""A watch's conditions: which of a page's changes the user wants to hear of."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from outliers.phrases import shortened
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.html_blocks import DISABLED
from outliers.watching.changes.ignore_rules import LinePatterns
from outliers.watching.changes.judging import Judgement
from outliers.watching.changes.snapshots import Snapshot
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
    text_reasons = _text_reasons(appears, conditions.disappears, *snapshots, judgement.edits)
    reasons = [*text_reasons, *price_reasons]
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


def after_losing_selection(conditions: Conditions, before: Snapshot) -> list[Event]:
    """A notice such as "Sold out" often goes together with the element that was selected."""
    reasons = list(_text_reasons((), conditions.disappears, before, Snapshot(before.time), ()))
    edits = tuple(Edit(line, "") for line in before.lines if _found(conditions.disappears, [line]))
    summary = "; ".join([*reasons, "the selector matches nothing"])
    return [Event("changed", summary, edits=edits)] if reasons else []


def _text_reasons(
    appears: Sequence[str],
    disappears: Sequence[str],
    old: Snapshot,
    new: Snapshot,
    edits: Sequence[Edit],
) -> Iterator[str]:
    added, removed = [edit.new for edit in edits], [edit.old for edit in edits]
    for patterns, verb, in_part, has, lacks, gained, lost in (
        (appears, "appeared", "in another line", new, old, added, removed),
        (disappears, "is gone", "from a line", old, new, removed, added),
    ):
        for pattern in patterns:
            # A menu or another product's card may hold the words all along.
            counts = [
                (_count(pattern, _texts(has, zones)), _count(pattern, _texts(lacks, zones)))
                for zones in (("main", "side"), ("main", "side", "boilerplate"))
            ]
            news = f'"{shortened(pattern, 80)}" {verb}'
            if any(more and not fewer for more, fewer in counts):
                yield news
            elif any(more > fewer for more, fewer in counts) and (
                _count(pattern, gained) > _count(pattern, lost)
            ):
                yield f"{news} {in_part}"


def _texts(snapshot: Snapshot, zones: Sequence[str]) -> list[str]:
    return [block.text for block in snapshot.blocks if block.zone in zones]


def _count(pattern: str, lines: Sequence[str]) -> int:
    """A button that cannot be pressed is as good as absent."""
    found = LinePatterns([pattern]).matching(lines)
    return sum(line in found and not line.endswith(DISABLED) for line in lines if line)


def _item_text(feed: Snapshot, record: int) -> list[str]:
    return [block.text for block in feed.blocks if block.records == (record,)]


def _found(patterns: Sequence[str], lines: Sequence[str]) -> bool:
    return bool(LinePatterns(patterns).matching(lines))


def _adds_words(edit: Edit) -> bool:
    return bool(Counter(WORD.findall(edit.new)) - Counter(WORD.findall(edit.old)))
