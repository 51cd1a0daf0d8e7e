"""SVG charts for the HTML reports. A page that shows one includes `charts.css` in its style.

Marks are placed in percent, so a chart fills any width while its lettering keeps its size.
A colour is the name of a CSS variable, such as "accent", "ok", "warning", "broken" or "muted".
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from outliers.reports.axes import Axis

Point = tuple[float, float]


class Bar(NamedTuple):
    start: float
    end: float
    height: float
    tip: str = ""
    base: float = 0
    """Where it stands, when it is stacked on another."""


@dataclass(frozen=True)
class Layer:
    _: KW_ONLY
    name: str = ""
    """Its entry in the legend, if it is to have one."""
    colour: str = "accent"

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        raise NotImplementedError

    def key(self) -> Markup:
        return _tag("rect", x=4, width=12, height=12, rx=2)


@dataclass(frozen=True)
class ChartLine(Layer):
    points: Sequence[Point]
    steps: bool = False
    """Hold each value until the next point."""
    dashes: str = "none"

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        places = [(x.share(across), round(100 - y.share(up), 2)) for across, up in self.points]
        move = "H{}V{}" if self.steps else "L{} {}"
        path = "".join((move if at else "M{} {}").format(*place) for at, place in enumerate(places))
        line = _tag("path", d=path, stroke_dasharray=self.dashes)
        yield _tag("svg", line, viewBox="0 0 100 100", preserveAspectRatio="none")

    def key(self) -> Markup:
        return _tag("path", d="M0 6H20", stroke_dasharray=self.dashes)


@dataclass(frozen=True)
class Bars(Layer):
    bars: Sequence[Bar]

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        for bar in self.bars:
            if bar.height:
                left, bottom = x.share(bar.start), y.share(bar.base)
                width = max(x.share(bar.end) - left - 0.3, 0.3)
                # One page among a million must still show.
                height = max(y.share(bar.base + bar.height) - bottom, 1.2)
                box = _percent(x=left, y=100 - bottom - height, width=width, height=height)
                yield _tag("rect", _tooltip(bar.tip), **box)


@dataclass(frozen=True)
class Dots(Layer):
    points: Sequence[Point]
    tips: Sequence[str] = ()
    anchors: Sequence[str] = ()
    """For each dot, the id of the element that a click goes to, or nothing."""
    radius: float = 4

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        for point, tip, anchor in zip_longest(self.points, self.tips, self.anchors):
            centre = _percent(cx=x.share(point[0]), cy=100 - y.share(point[1]))
            dot = _tag("circle", _tooltip(tip), r=self.radius, **centre)
            yield _tag("a", dot, href=f"#{anchor}", tabindex=-1) if anchor else dot

    def key(self) -> Markup:
        return _tag("circle", cx=10, cy=6, r=self.radius)


@dataclass(frozen=True)
class VerticalRule(Layer):
    """An upright line with a few words beside it."""

    at: float
    text: str

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        place = x.share(self.at)
        yield _tag("line", stroke_dasharray="4 3", **_percent(x1=place, x2=place, y1=0, y2=100))
        side, gap = ("end", -6) if place > 60 else ("start", 6)
        yield _tag("text", self.text, dx=gap, y=14, text_anchor=side, **_percent(x=place))


@dataclass(frozen=True)
class ChartLabels(Layer):
    """Labels within the plot."""

    labels: Sequence[tuple[Point, str]]

    def marks(self, x: Axis, y: Axis) -> Iterator[Markup]:
        for (across, up), text in self.labels:
            place = _percent(x=x.share(across), y=100 - y.share(up))
            side = "start" if x.share(across) < 25 else "end" if x.share(across) > 75 else "middle"
            yield _tag("text", text, text_anchor=side, **place)


def chart(description: str, x: Axis, y: Axis, *layers: Layer, height: int = 240) -> Markup:
    """Return a chart with its legend. `description` is what a screen reader says of it."""
    marks = [_coloured(layer, *layer.marks(x, y)) for layer in layers]
    size = f"height:{height}px"
    plot = _tag("svg", *_grid(x, y), *marks, role="img", aria_label=description, style=size)
    keys = [
        _tag("span", _tag("svg", _coloured(layer, layer.key()), aria_hidden="true"), layer.name)
        for layer in layers
        if layer.name
    ]
    margin = max((len(text) + 1.5 for _, text in y.ticks), default=0)
    return _tag(
        "div",
        _tag("div", _tag("b", y.title), *keys, class_="legend"),
        _tag("div", plot, class_="plot" if x.ticks else "plot bare", style=f"--ticks:{margin}ch"),
        _tag("b", x.title),
        class_="chart",
    )


def _grid(x: Axis, y: Axis) -> Iterator[Markup]:
    for value, text in y.ticks:
        level = 100 - y.share(value)
        yield _tag("line", class_="grid", **_percent(x1=0, x2=100, y1=level, y2=level))
        yield _tag("text", text, x=-6, dy=4, text_anchor="end", **_percent(y=level))
    for value, text in x.ticks:
        side = "end" if x.share(value) == 100 and len(text) > 4 else "middle"
        yield _tag("text", text, dy=17, text_anchor=side, **_percent(x=x.share(value), y=100))


def _coloured(layer: Layer, *marks: Markup) -> Markup:
    return _tag("g", *marks, style=f"color:var(--{layer.colour})")


def _percent(**places: float) -> dict[str, str]:
    return {name: f"{round(place, 2):g}%" for name, place in places.items()}


def _tooltip(text: str | None) -> str:
    return _tag("title", text) if text else ""


def _tag(tag: str, /, *children: str, **attributes: object) -> Markup:
    """Escape every value and every child that is not markup already."""
    pairs = Markup().join(
        Markup(' {}="{}"').format(name.strip("_").replace("_", "-"), value)
        for name, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(tag, pairs, Markup().join(children))
