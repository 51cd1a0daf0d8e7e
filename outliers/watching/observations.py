"""What one visit means: the paper's byte-level state, a problem or an event, and what to keep."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Literal

from outliers.errors import OutliersError
from outliers.text.pages.problems import Problem
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.judging import Judgement, Outcome, judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.offers import OUT_OF_STOCK, Price
from outliers.watching.changes.pagination import fingerprints
from outliers.watching.changes.reading import in_utc
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.changes.summaries import item_edits, summary_of
from outliers.watching.conditions import after_losing_selection, price_reasons, under_conditions
from outliers.watching.narrowing import snapshot_of
from outliers.watching.prices import price_moves, price_of
from outliers.watching.records import Copy, Event, LastReading, PricePoint, WatchedPage, WatchRules

MAX_DIFFERENCES = 200
"""Of each kind, in one entry of the log. `watch diff` shows them all."""

_KEPT_HEADERS = ("etag", "last-modified", "date")
_FULL_FETCH_EVERY = 10
_NO_PRICE = "no price was found, so a condition on it cannot be met; give a --selector for it"


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    digest: str | None = None
    """None if the page was not available: no answer, an error, or a stand-in such as a wall."""
    problem: Problem | None = None
    events: tuple[Event, ...] = ()
    reading: LastReading | None = None
    snapshot: Snapshot | None = None
    """The page as it was read, if the next visit is to be judged against it."""
    is_version: bool = False
    changed: bool = False
    fingerprints: frozenset[str] = frozenset()
    prices: tuple[PricePoint, ...] = ()
    """What to add to the page's history of prices."""

    def mark(self, page: WatchedPage) -> Literal[0, 1] | None:
        return None if self.digest is None else 0 if self.digest == page.digest else 1


def validators(page: WatchedPage, last: LastReading | None) -> tuple[str | None, str | None]:
    """Return the ETag and the date to ask with."""
    # Some servers answer "not modified" whatever has happened, so now and then we do not ask.
    if last is None or page.status != "ok" or page.readings % _FULL_FETCH_EVERY == 0:
        return None, None
    modified, sent = (_seconds(last.headers.get(name)) for name in ("last-modified", "date"))
    # A date counts seconds, so it vouches for a body only if it lies before the reply's own.
    vouches = modified is not None and (sent is None or modified < sent)
    return last.headers.get("etag"), last.headers["last-modified"] if vouches else None


def _seconds(date: str | None) -> float | None:
    try:
        return in_utc(parsedate_to_datetime(date or "")).timestamp()
    except (ValueError, OverflowError):
        return None


def digest_of(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:32]


def unchanged(last: LastReading, headers: Mapping[str, str]) -> Observation:
    """A 304 need not repeat every header, so those that it leaves out still stand."""
    memory = Memory.from_json(last.memory).after_quiet_visit().to_json()
    reading = LastReading(
        digest=last.digest, headers={**last.headers, **_kept(headers)}, memory=memory
    )
    return Observation(digest=last.digest, reading=reading)


def examine(
    copy: Copy,
    headers: Mapping[str, str],
    *,
    page: WatchedPage,
    last: LastReading | None,
    before: Snapshot | None,
    rules: WatchRules,
    seen: Container[str],
    known_prices: Sequence[Price] = (),
) -> Observation:
    """`known_prices` holds the page's prices since the last alert about them, oldest first."""
    digest, snapshot = digest_of(copy.body), snapshot_of(copy, page.url, rules)
    if snapshot.is_checksum and before and not before.is_checksum:
        snapshot = replace(snapshot, problem=Problem("unreadable", "it no longer has any text"))
    judgement = judge(
        before,
        snapshot,
        Memory.from_json(last.memory) if last else Memory(),
        ignore=IgnoreRules(rules.ignore) if rules.ignore else None,
        seen=seen,
    )
    memory = judgement.memory.to_json()
    try:
        if problem := judgement.problem:
            reading = last and replace(last, memory=memory)
            return _trouble(problem, digest, reading, rules, before, snapshot)
        if before is None and digest == page.digest:
            # The page is as it was. An upgrade or an edit of the watch has made it readable.
            page = page._replace(readings=0, born_on=None)
        events, prices = _news(judgement, page, rules, before, snapshot, known_prices)
    except OutliersError as error:  # A pattern ran out of time.
        return Observation(digest=digest, problem=Problem("unreadable", str(error)), reading=last)
    # A condition may be met by words that would otherwise be noise.
    changed = judgement.outcome == "changed" or (
        before is not None and any(e.alert for e in events)
    )
    is_version = changed or judgement.outcome == "first"
    return Observation(
        digest=digest,
        events=tuple(events),
        prices=tuple(prices),
        reading=LastReading(digest=digest, headers=_kept(headers), memory=memory),
        snapshot=snapshot,
        is_version=is_version,
        changed=changed,
        fingerprints=fingerprints(snapshot) if rules.window and is_version else frozenset(),
    )


def _trouble(
    problem: Problem,
    digest: str,
    reading: LastReading | None,
    rules: WatchRules,
    before: Snapshot | None,
    new: Snapshot,
) -> Observation:
    conditions = rules.conditions
    awaits_text = conditions and (conditions.appears or conditions.disappears)
    if conditions and awaits_text and before and problem.status == "lost-selector":
        # This copy replaces the last, so that the text's return is seen even in the same bytes.
        return Observation(
            digest=digest,
            problem=problem,
            events=tuple(after_losing_selection(conditions, before)),
            reading=reading and replace(reading, digest=""),
            snapshot=new,
        )
    # These are the page itself and no stand-in, so a site's crawl goes on through their links.
    available = problem.status in ("lost-selector", "unreadable") or problem.name == "forwards"
    return Observation(digest=digest if available else None, problem=problem, reading=reading)


def _news(
    judgement: Judgement,
    page: WatchedPage,
    rules: WatchRules,
    before: Snapshot | None,
    new: Snapshot,
    known: Sequence[Price],
) -> tuple[list[Event], list[PricePoint]]:
    conditions = rules.conditions
    expected = bool(conditions and conditions.need_a_price)
    old_price = price_of(before, expected=expected) if before else None
    price = price_of(new, expected=expected)
    points = []
    if before and old_price and not known:  # It was watched before its prices were kept.
        points, known = [PricePoint(before.time.timestamp(), old_price)], [old_price]
    if price and price == old_price:  # Its structured data may have moved, and not its buy box.
        moved = (one.price for one in judgement.offer_changes if one.name == _name(new))
        price = next(filter(None, moved), known[-1])
    events, reasons = _events_of(judgement, page), []
    if conditions and (before or any(event.alert for event in events)):
        reasons = price_reasons(conditions, price_moves(judgement, new, known, price))
        pair = before or Snapshot(new.time), new
        events = under_conditions(conditions, events, judgement, pair, reasons)
    if price and (reasons or not known or price.amount != known[-1].amount):
        points.append(PricePoint(new.time.timestamp(), price, alerted=bool(reasons)))
    is_sold_out = any(one.new == OUT_OF_STOCK for one in judgement.offer_changes)
    is_first = before is None and not rules.window
    if expected and not price and (is_first or (old_price and not is_sold_out)):
        events.append(Event("lost-selector", _NO_PRICE))
    return events, points


def _name(snapshot: Snapshot) -> str:
    return snapshot.offer.name if snapshot.offer else ""


def _kept(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: headers[name] for name in _KEPT_HEADERS if name in headers}


def _events_of(judgement: Judgement, page: WatchedPage) -> list[Event]:
    """Each new item of a feed is an event of its own."""
    items = [
        Event("changed", summary_of((), items=[item]), edits=tuple(item_edits([item])))
        for item in judgement.new_items
    ]
    if items:
        rest = judgement.edits[sum(len(event.edits) for event in items) :]
        summary = summary_of(rest) if rest else "held back: the rest of the feed"
        outcome: Outcome = "changed" if rest else "noise"
        judgement = replace(judgement, outcome=outcome, summary=summary, edits=rest)
    return [*items, *filter(None, [_event_of(judgement, page)])]


def _event_of(judgement: Judgement, page: WatchedPage) -> Event | None:
    edits, held = judgement.edits[:MAX_DIFFERENCES], judgement.held[:MAX_DIFFERENCES]
    summary = "; ".join([judgement.topic or judgement.summary, *judgement.remarks])
    if judgement.outcome == "changed":
        return Event("topic" if judgement.topic else "changed", summary, True, edits, held)
    if judgement.outcome != "first":
        return Event("held", summary, False, held=held) if held or judgement.remarks else None
    if page.readings:  # It was there before, without any text or without the selected part.
        return Event("changed", "it now has content", True, edits, held)
    if page.born_on is None:
        return Event("added", summary if edits else f"{summary}, with no line yet", alert=False)
    if judgement.pushed:
        return Event("new", "a new page with nothing but what other pages had", alert=False)
    return Event("new", "a new page", True, edits, held)
