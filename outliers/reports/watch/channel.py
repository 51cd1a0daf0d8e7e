"""Alerts as notifications, on their way to one URL."""

from collections import Counter
from collections.abc import Sequence

from outliers.jobs.watch.delivery import Failure
from outliers.phrases import shortened
from outliers.reports.notifications import DeliveryError, Level, Notification, Sender
from outliers.reports.watch.events import edit_lines, entry_data, entry_name, level_of
from outliers.watching.records import LoggedEvent
from outliers.watching.variables import expanded

MAX_ALERTS_PER_POST = 15
"""To a program's webhook, which gets each alert's edits too."""

_MAX_DETAILED_ALERTS = 3
_MAX_SUMMARY_LENGTH = 2_500  # A feed's item ends in its link.
_ORDER: tuple[Level, ...] = ("ok", "info", "warning", "broken")


class AlertChannel:
    def __init__(self, target: str) -> None:
        self._sender = Sender(expanded(target))

    def fitting(self, entries: Sequence[LoggedEvent]) -> int:
        low, high = 1, len(entries)
        if self._sender.is_for_programs:
            high = min(high, MAX_ALERTS_PER_POST)
        while low < high:
            middle = (low + high + 1) // 2
            if self._sender.fits(_wording(entries[:middle])):
                low = middle
            else:
                high = middle - 1
        return low

    def send(self, entries: Sequence[LoggedEvent]) -> Failure | None:
        news = _wording(entries)
        data = {"events": [entry_data(entry) for entry in entries]}
        return self._send(Notification(news.title, news.lines, news.level, data))

    def tell_of_refusal(self, entry: LoggedEvent) -> Failure | None:
        line = f"`outliers watch log {entry.watch}` shows it."
        return self._send(
            Notification("An alert was refused here", [line], "warning", {"events": []})
        )

    def _send(self, notification: Notification) -> Failure | None:
        try:
            self._sender.send(notification)
        except DeliveryError as error:
            return Failure(str(error), error.blame)
        return None


def _wording(entries: Sequence[LoggedEvent]) -> Notification:
    if len(entries) == 1:
        title = f"{entries[0].event.kind}: {entries[0].name or entry_name(entries[0])}"
    else:
        kinds = Counter(entry.event.kind for entry in entries).most_common()
        title = "Watched pages: " + ", ".join(f"{count} {kind}" for kind, count in kinds)
    lines = []
    for entry in entries:
        summary = shortened(entry.event.summary, _MAX_SUMMARY_LENGTH)
        lines.append(f"{entry.event.kind} {entry_name(entry)}: {summary}")
        if len(entries) <= _MAX_DETAILED_ALERTS:
            lines += edit_lines(entry)
    return Notification(title, lines, max(map(level_of, entries), key=_ORDER.index))
