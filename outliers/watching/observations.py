"""What one visit means: the paper's byte-level state, a problem or an event, and what to keep."""

import hashlib
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Literal

from outliers.text.content import Body
from outliers.text.pages.problems import Problem
from outliers.watching.changes import (
    IgnoreRules,
    Judgement,
    Memory,
    Snapshot,
    fingerprints,
    judge,
    take_snapshot,
)
from outliers.watching.changes.reading import in_utc
from outliers.watching.records import (
    Copy,
    Event,
    LastReading,
    StoredVersion,
    WatchedPage,
    WatchRules,
    moment,
)

MAX_DIFFERENCES = 200
"""Of each kind, in one entry of the log. `watch diff` shows them all."""

_KEPT_HEADERS = ("etag", "last-modified", "date")
_FULL_FETCH_EVERY = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    digest: str | None = None
    """None if the page was not available: no answer, an error, or a stand-in such as a wall."""
    problem: Problem | None = None
    event: Event | None = None
    reading: LastReading | None = None
    snapshot: Snapshot | None = None
    """The page as it was read, if its bytes are new and usable."""
    is_version: bool = False
    changed: bool = False
    fingerprints: frozenset[str] = frozenset()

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
) -> Observation:
    digest, snapshot = digest_of(copy.body), snapshot_of(copy, page.url, rules)
    judgement = judge(
        before,
        snapshot,
        Memory.from_json(last.memory) if last else Memory(),
        ignore=IgnoreRules(rules.ignore) if rules.ignore else None,
        seen=seen,
    )
    memory = judgement.memory.to_json()
    if problem := judgement.problem:
        # These are the page itself and no stand-in, so a site's crawl goes on through their links.
        available = problem.status in ("lost-selector", "unreadable") or problem.name == "forwards"
        return Observation(
            digest=digest if available else None,
            problem=problem,
            reading=last and replace(last, memory=memory),
        )
    is_version = judgement.outcome in ("first", "changed")
    return Observation(
        digest=digest,
        event=_event_of(judgement, page),
        reading=LastReading(digest=digest, headers=_kept(headers), memory=memory),
        snapshot=snapshot,
        is_version=is_version,
        changed=judgement.outcome == "changed",
        fingerprints=fingerprints(snapshot) if rules.window and is_version else frozenset(),
    )


def snapshot_of(copy: Copy | StoredVersion, url: str, rules: WatchRules) -> Snapshot:
    """Only bodies are stored, so that an upgrade, which may read them anew, is no change."""
    body = Body(copy.body, copy.content_type, url)
    return take_snapshot(body, time=moment(copy.time), selector=rules.selector or None)


def _kept(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: headers[name] for name in _KEPT_HEADERS if name in headers}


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
        return Event("added", summary, alert=False)
    if judgement.pushed:
        return Event("new", "a new page with nothing but what other pages had", alert=False)
    return Event("new", "a new page", True, edits, held)
