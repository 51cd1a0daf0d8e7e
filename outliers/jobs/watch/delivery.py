"""Emptying the outbox. An alert leaves it only once it was sent, so a crash sends it twice."""

import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from outliers.errors import OutliersError
from outliers.store.events import TERMINAL
from outliers.store.opening import Store
from outliers.watching.records import HOUR, LoggedEvent

MAX_ALERTS_PER_MESSAGE = 100
REST_SECONDS = 60
"""How long an address that failed is left alone."""

_MAX_REFUSALS_COUNTED = 6  # The longest pause is then about six weeks.


class Failure(NamedTuple):
    message: str
    blame: Literal["address", "message", "unknown"]


class Channel(Protocol):
    """The way to one notification URL."""

    def fitting(self, entries: Sequence[LoggedEvent]) -> int:
        """Return how many of the first alerts go in one message, and at least 1."""

    def send(self, entries: Sequence[LoggedEvent]) -> Failure | None: ...

    def tell_of_refusal(self, entry: LoggedEvent) -> Failure | None:
        """Send a short notice, with none of the page's words, in place of an alert."""


class Trouble(NamedTuple):
    message: str
    target: str
    refused: LoggedEvent | None = None
    """The alert that was set aside. Without one, the target took nothing more."""


class Courier:
    def __init__(self, store: Store, open_channel: Callable[[str], Channel]) -> None:
        self._store, self._outbox = store, store.outbox
        self._open_channel = open_channel
        self._channels: dict[str, Channel] = {}
        self._failed_at: dict[str, float] = {}
        self._tried_at: dict[tuple[str, int], float] = {}

    def deliver(self) -> list[Trouble]:
        """Send what waits for each target, in order."""
        troubles: list[Trouble] = []
        for target in sorted(self._outbox.counts().keys() - {TERMINAL}):
            if _is_resting(self._failed_at.get(target)):
                continue
            failure = self._opened(target) or self._send_waiting(target, troubles)
            if failure := failure or self._retry_refused(target, troubles):
                self._failed_at[target] = time.monotonic()
                troubles.append(Trouble(failure.message, target))
        return troubles

    def _opened(self, target: str) -> Failure | None:
        if target not in self._channels:
            try:
                self._channels[target] = self._open_channel(target)
            except OutliersError as error:
                return Failure(str(error), "address")
        return None

    def _send_waiting(self, target: str, troubles: list[Trouble]) -> Failure | None:
        """A message that is refused is halved, until the alert at fault stands alone."""
        channel, most = self._channels[target], MAX_ALERTS_PER_MESSAGE
        while entries := self._outbox.waiting(target, most + 1):
            batch = entries[: channel.fitting(entries[:most])]
            failure = channel.send(batch)
            if failure and failure.blame == "unknown" and len(batch) == 1:
                if len(entries) == 1:  # It is in no other alert's way.
                    return failure
                failure = channel.send(batch)
            if failure is None:
                self._mark_delivered(target, batch)
                most = min(2 * most, MAX_ALERTS_PER_MESSAGE)
            elif failure.blame == "address":
                return failure
            elif len(batch) > 1:
                most = len(batch) // 2
            elif channel.tell_of_refusal(batch[0]):  # It takes nothing, so no alert is at fault.
                return failure
            else:
                troubles.append(self._set_aside(target, batch[0], failure))
        return None

    def _retry_refused(self, target: str, troubles: list[Trouble]) -> Failure | None:
        for entry in self._outbox.to_retry(target, time.time()):
            if _is_resting(self._tried_at.get((target, entry.id))):
                continue
            if (failure := self._channels[target].send([entry])) is None:
                self._mark_delivered(target, [entry])
            elif failure.blame == "address":
                return failure
            else:
                troubles.append(self._set_aside(target, entry, failure))
        return None

    def _set_aside(self, target: str, entry: LoggedEvent, failure: Failure) -> Trouble:
        """It is never dropped, but tried again at ever longer gaps."""
        refusals = min(self._outbox.refusals(target, entry.id), _MAX_REFUSALS_COUNTED - 1)
        may_be_chance = failure.blame == "unknown" and not refusals
        pause = 0 if may_be_chance else HOUR * 4**refusals
        with self._store.transaction():
            self._outbox.set_aside(target, entry.id, time.time() + pause)
        self._tried_at[target, entry.id] = time.monotonic()
        return Trouble(failure.message, target, entry)

    def _mark_delivered(self, target: str, entries: Sequence[LoggedEvent]) -> None:
        with self._store.transaction():
            self._outbox.mark_delivered(target, entries)


def _is_resting(since: float | None) -> bool:
    return since is not None and time.monotonic() - since < REST_SECONDS
