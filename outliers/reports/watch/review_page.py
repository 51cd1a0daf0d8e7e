"""`watch log --report`: each watch's state, changes and prices, and what was held back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from outliers.files import PathLike
from outliers.jobs.watch.review import WatchReview
from outliers.phrases import counted, shortened
from outliers.reports.axes import Axis
from outliers.reports.charts import ChartLine, Dots, chart
from outliers.reports.pages import write_page
from outliers.reports.watch.events import clock_time, level_of, watch_name
from outliers.reports.watch.listing import status_of
from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.word_diffs import DiffPart, pieces_of
from outliers.watching.records import LoggedEvent, PricePoint

MAX_SHOWN_EVENTS = 100
MAX_SHOWN_EDITS = 20
MAX_CHARTS = 12
"""Each of these is for one watch, whose latest are shown."""

_MAX_CONTEXT_LENGTH = 240
_MAX_EDIT_LENGTH = 2_000
_MAX_HELD_EXAMPLES = 3


class HeldGroup(NamedTuple):
    reason: str
    number: int
    examples: list[tuple[float, list[DiffPart]]]


class WatchSection(NamedTuple):
    review: WatchReview
    title: str
    status: str
    alerts: int
    events: list[LoggedEvent]
    """The newest first."""
    earlier: int
    held: list[HeldGroup]
    charts: list[tuple[str, Markup]]
    price: str

    @property
    def is_in_trouble(self) -> bool:
        return self.status not in ("ok", "waiting", "paused") or bool(self.review.undelivered)


def write_review_page(
    reviews: Sequence[WatchReview], since: float, now: float, path: PathLike
) -> None:
    sections = sorted(
        (_section(review, now) for review in reviews),
        key=lambda one: (not one.is_in_trouble, not one.alerts),
    )
    alerts = sum(one.alerts for one in sections)
    period = f"from {clock_time(since)} to" if since else "up to"
    summary = (
        f"{counted(alerts, 'alert')} from {sum(bool(one.alerts) for one in sections):,} of"
        f" {counted(len(sections), 'watch', 'watches')}, {period} {clock_time(now)} UTC."
    )
    write_page(
        path,
        "watch_review.html",
        summary=summary,
        sections=sections,
        clock_time=clock_time,
        level_of=level_of,
        pieces=_pieces,
        most_edits=MAX_SHOWN_EDITS,
    )


def _section(review: WatchReview, now: float) -> WatchSection:
    watch = review.watch
    events = [one for one in reversed(review.entries) if one.event.kind not in ("held", "added")]
    moved = [(url, points) for url, points in review.prices.items() if len(points) > 1]
    moved.sort(key=lambda pair: pair[1][-1].time, reverse=True)
    own_prices = review.prices.get(watch.url)
    return WatchSection(
        review,
        title=watch.rules.name or watch_name(watch.url, watch.rules.selector),
        status=status_of(watch, review.pages[0]),
        alerts=sum(one.event.alert for one in events),
        events=events[:MAX_SHOWN_EVENTS],
        earlier=len(events[MAX_SHOWN_EVENTS:]),
        held=_held_groups(review.entries),
        charts=[(url, _price_chart(points, now)) for url, points in moved[:MAX_CHARTS]],
        price=own_prices[-1].price.text if own_prices else "",
    )


def _held_groups(entries: Sequence[LoggedEvent]) -> list[HeldGroup]:
    groups: dict[str, list[tuple[float, Held]]] = defaultdict(list)
    for entry in reversed(entries):
        event = entry.event
        # A visit that failed once has only its summary.
        bare = [Held(event.summary, "", "")] if event.kind == "held" else []
        for held in event.held or bare:
            groups[held.reason].append((entry.time, held))
    return [
        HeldGroup(
            reason, len(found), [(time, _pieces(one)) for time, one in found[:_MAX_HELD_EXAMPLES]]
        )
        for reason, found in sorted(groups.items(), key=lambda pair: -len(pair[1]))
    ]


def _pieces(difference: Edit | Held) -> list[DiffPart]:
    return [DiffPart(one.kind, _cut(one)) for one in pieces_of(difference.old, difference.new)]


def _cut(piece: DiffPart) -> str:
    if piece.kind != "same":
        return shortened(piece.text, _MAX_EDIT_LENGTH)
    half = _MAX_CONTEXT_LENGTH // 2
    is_long = len(piece.text) > _MAX_CONTEXT_LENGTH
    return f"{piece.text[:half]} … {piece.text[-half:]}" if is_long else piece.text


def _price_chart(points: Sequence[PricePoint], now: float) -> Markup:
    places = [(point.time, point.price.amount) for point in points]
    amounts = [amount for _, amount in places]
    end = max(now, places[-1][0])
    margin = (max(amounts) - min(amounts)) / 10
    tips = [f"{point.price.text} from {clock_time(point.time)}" for point in points]
    return chart(
        f"The price, from {points[0].price.text} to {points[-1].price.text}",
        Axis.of_times("UTC", places[0][0], end),
        Axis.of_numbers("Price", max(min(amounts) - margin, 0), max(amounts) + margin),
        ChartLine([*places, (end, amounts[-1])], steps=True),
        Dots(places, tips),
        height=150,
    )
