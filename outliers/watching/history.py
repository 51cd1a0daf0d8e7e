"""`history()`: the judgement of `watch`, and the dates of `freshness`, on versions in hand."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from outliers.errors import OutliersError
from outliers.text.content import Body
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.judging import Outcome
from outliers.watching.changes.reading import check_selector, in_utc, take_snapshot
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.freshness.dating import Contribution, Dating, check_options
from outliers.watching.freshness.formulas import Formula
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.versions import judged, real_versions

_TAG = re.compile(r"</[a-zA-Z][\w-]*>|<(?:br|hr|p|li)\s*/?>")


@dataclass(frozen=True)
class Visit:
    """The verdict on one of the versions that were given."""

    time: datetime
    outcome: Outcome
    """first, same, noise or changed; or, for what is no version of the page, busy, wall, gone,
    parked, lost-selector or unreadable."""
    summary: str
    edits: tuple[Edit, ...]
    held: tuple[Held, ...]
    topic: str | None
    """Why the page seems to have changed its subject."""


class History:
    """What `history` returns. All times are in UTC, and the dates are worked out on first use."""

    visits: tuple[Visit, ...]
    """One for each version that was given, oldest first."""
    changes: tuple[Visit, ...]
    """Those that brought a real change. The first version is none."""

    def __init__(
        self,
        _snapshots: Iterable[Snapshot],
        _ignore: IgnoreRules | None,
        _options: tuple[Metric, Formula],
        /,
    ) -> None:
        self._judged = list(judged(_snapshots, _ignore))
        self._ignore, self._options = _ignore, _options
        self.visits = tuple(
            Visit(snapshot.time, one.outcome, one.summary, one.edits, one.held, one.topic)
            for snapshot, one in self._judged
        )
        self.changes = tuple(visit for visit in self.visits if visit.outcome == "changed")

    @property
    def last_modified(self) -> datetime:
        """The time of the last real change, however small, or else of the first version."""
        return self._dating.last_modified

    @property
    def freshness(self) -> datetime:
        """The effective freshness: the mean time at which the latest content arrived."""
        return self._dating.effective()

    @property
    def incremental_freshness(self) -> datetime:
        """The mean time of all the editing, whether it lasted or not."""
        return self._dating.incremental()

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        """One for the first version and for each change. The shares add up to 1."""
        return self._dating.contributions

    def good_enough(self, copy: datetime, *, tolerance: timedelta) -> bool:
        """Whether a copy taken at that time is within the tolerance of the latest freshness."""
        if not isinstance(copy, datetime) or not isinstance(tolerance, timedelta):
            raise OutliersError("good_enough takes a datetime, and a timedelta as the tolerance")
        lag = self._dating.lag(in_utc(copy))
        return lag is not None and lag <= tolerance

    @cached_property
    def _dating(self) -> Dating:
        if not (versions := real_versions(self._judged, self._ignore)):
            raise OutliersError(f"no version shows the page: {self.visits[-1].summary}")
        return Dating(versions, *self._options)

    def __repr__(self) -> str:
        return f"History(visits={len(self.visits)}, changes={len(self.changes)})"


def history(
    versions: Iterable[tuple[datetime, str | bytes]],
    *,
    selector: str | None = None,
    ignore: Sequence[str] = (),
    metric: Metric = "syntactic",
    formula: Formula = "bounded",
) -> History:
    """Judge the versions of one page: pairs of a time and its HTML, PDF, JSON or text.

    They may come in any order, and a time without a zone is taken as UTC. `ignore` holds texts
    whose lines are ignored, or `/regular expressions/`. `metric` is "syntactic", "semantic" or a
    function that gives the distance between two texts. `formula` is "bounded" or "paper".
    """
    check_options(metric, formula)
    if selector is not None:
        check_selector(selector)
    rules = IgnoreRules(ignore) if ignore else None
    pairs = [_checked(number, pair) for number, pair in enumerate(versions, 1)]
    if not pairs:
        raise OutliersError("history needs at least one version, as a pair of a time and a page")
    pairs.sort(key=lambda pair: pair[0])
    snapshots = (take_snapshot(body, time=time, selector=selector) for time, body in pairs)
    return History(snapshots, rules, (metric, formula))


def _checked(number: int, pair: Any) -> tuple[datetime, Body]:
    match pair:
        case (datetime() as time, str() as text):
            return in_utc(time), Body(text, "text/html" if _TAG.search(text) else "")
        case (datetime() as time, bytes() as data):
            is_html = _TAG.search(data[:4096].decode(errors="replace"))
            return in_utc(time), Body(data, "text/html" if is_html else "")
    raise OutliersError(f"version {number} is not a pair of a datetime and a str or bytes")
