"""What is known about watched pages, as plain values. Times are Unix seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from outliers.text.pages.problems import ProblemStatus
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.offers import Price

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY

Status = Literal["waiting", "ok", "alias", "left"] | ProblemStatus
EventKind = Literal["added", "changed", "new", "left", "recovery", "held"] | ProblemStatus


def moment(time: float) -> datetime:
    # Not `fromtimestamp`, which on Windows refuses times before 1970.
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(time))


@dataclass(frozen=True, slots=True)
class Intervals:
    """The first gap between visits, and the bounds of those that are learned, in seconds."""

    usual: float
    minimum: float
    maximum: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    """The part of a site that is watched: what a breadth-first crawl reaches."""

    depth: int
    max_pages: int
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Conditions:
    """If there are any, only a change that meets one of them alerts."""

    appears: tuple[str, ...] = ()
    disappears: tuple[str, ...] = ()
    only_additions: bool = False
    price_below: float | None = None
    price_drop: float | None = None
    """A share, from 0 to 1."""

    @property
    def need_a_price(self) -> bool:
        return bool(self.price_below or self.price_drop)


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchRules:
    """How a page or a site is watched."""

    intervals: Intervals
    selector: str = ""
    ignore: tuple[str, ...] = ()
    window: Window | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    notify: tuple[str, ...] = ()
    name: str = ""
    tags: tuple[str, ...] = ()
    paused: bool = False
    keep: tuple[str, ...] = ()
    ignore_selectors: tuple[str, ...] = ()
    exact: bool = False
    checksum: bool = False
    conditions: Conditions | None = None
    method: str = "GET"
    data: str = ""
    """The body of the request."""
    render: Literal["auto", "always"] | None = None
    wait_for: str = ""
    cookies: str = ""
    """The path of a cookies.txt."""


@dataclass(frozen=True, slots=True)
class Watch:
    id: int
    url: str
    rules: WatchRules


class WatchedPage(NamedTuple):
    """A watched page. A site has one for each address that was ever in its window."""

    id: int
    watch: int
    url: str
    depth: int | None
    """Links from the start page; None outside the window."""
    status: Status
    due: float | None
    """None once the page has had its last visit."""
    first_read: float | None
    visited: float | None
    changed: float | None
    readings: int
    """Visits at which the page itself came back, and not an error or a wall."""
    born_on: int | None
    """If it appeared on its site after the watch began, the page that first linked to it."""
    found_on: int | None
    """The page through which the window's walk reaches it."""
    private: bool
    """No public host lies on the way to it, so it may have a private address."""
    digest: str | None
    """Of the bytes at the last visit, if the page was available."""
    final_url: str | None
    """Where its address led when it was last read."""


class VisitRecord(NamedTuple):
    time: float
    mark: Literal[0, 1] | None
    """The paper's state: None for not available, 0 for the same bytes, 1 for other bytes."""
    changed: bool
    """Whether the content changed, noise aside. A first sight is no change."""


@dataclass(frozen=True, slots=True)
class StoredVersion:
    id: int
    time: float
    content_type: str
    body: bytes = field(repr=False)


class PricePoint(NamedTuple):
    time: float
    price: Price
    alerted: bool = False
    """Whether it met one of the watch's conditions."""


class Copy(NamedTuple):
    time: float
    content_type: str
    body: bytes


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    summary: str
    alert: bool = True
    edits: tuple[Edit, ...] = ()
    held: tuple[Held, ...] = ()


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    """An event as the log holds it."""

    id: int
    time: float
    watch: int
    url: str
    selector: str
    event: Event
    version: int | None
    """The id of the version that this visit stored."""
    name: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class LastReading:
    """What is kept from the last time that a page was read."""

    digest: str
    headers: Mapping[str, str]
    """Those that date or validate the page, in lower case."""
    memory: str
    """The JSON of a `Memory`."""
