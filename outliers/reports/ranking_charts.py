"""The two pictures of a ranking: its scores, and its map."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from markupsafe import Markup

from outliers.phrases import counted, shortened
from outliers.ranking.findings import Finding, Ranking
from outliers.reports.axes import Axis
from outliers.reports.charts import Bar, Bars, ChartLabels, Dots, Layer, VerticalRule, chart
from outliers.reports.map.atlas import Atlas, Place
from outliers.reports.terminal import plain

_HEIGHT = 250
_MAX_LINEAR_COUNT = 300
_LOG_FOOT = 0.3
"""The height of a single document on the logarithmic scale."""
_LABEL_HEIGHT = 0.07
_LABEL_WIDTH = 0.6
_MARGIN = 0.04
_MIN_WIDTH = 286
"""Of the map in pixels, on the narrowest phone."""
# What a document of each verdict is called, in the legend and in a tooltip, and its colour.
_VERDICTS = (
    ("fits", "document", "accent"),
    ("accepted", "accepted document", "muted"),
    ("outlier", "outlier", "broken"),
)
_FITS, _ACCEPTED, _OUTLIER = range(3)


def score_chart(ranking: Ranking, accepted: Collection[str]) -> Markup:
    scores = np.array([finding.score for finding in ranking])
    verdicts = np.array([_verdict(finding, accepted) for finding in ranking])
    rule = _cut_rule(ranking.threshold, scores[verdicts != _FITS])
    edges = _bin_edges(scores, rule.at if rule else None)
    # A score at the cut-off is not flagged, so a bin holds its upper edge.
    bins = np.clip(np.searchsorted(edges, scores) - 1, 0, len(edges) - 2)
    counts = np.zeros((len(_VERDICTS), len(edges) - 1), dtype=int)
    np.add.at(counts, (verdicts, bins), 1)
    y, tops = _count_scale(counts.cumsum(axis=0))
    layers: list[Layer] = []
    for verdict, (name, noun, colour) in enumerate(_VERDICTS):
        bars = []
        for at in np.flatnonzero(counts[verdict]):
            start, end, base = edges[at], edges[at + 1], tops[verdict - 1, at] if verdict else 0
            tip = f"{counted(counts[verdict, at], noun)} from {start:.2f} to {end:.2f}"
            bars.append(Bar(start, end, tops[verdict, at] - base, tip, base))
        if bars or verdict != _ACCEPTED:
            layers.append(Bars(bars, name=name, colour=colour))
    description = (
        f"Scores run from {scores.min():.2f} to {scores.max():.2f}, "
        f"with a median of {np.median(scores):.2f}" + (f"; {rule.text}" if rule else "")
    )
    x = Axis.of_numbers("score: higher is stranger", edges[0], edges[-1])
    return chart(description, x, y, *layers, *filter(None, [rule]), height=_HEIGHT - 40)


def map_chart(
    ranking: Ranking, accepted: Collection[str], atlas: Atlas, anchors: Mapping[str, str]
) -> Markup:
    shown = [finding for finding in ranking if finding.id in atlas.places]
    linked = [finding for finding in shown if finding.id in anchors]
    small, large = 5 if len(shown) < 100 else 3, 6.5 if len(linked) <= 50 else 4.5
    moved = _moved_apart([atlas.places[finding.id] for finding in linked], 2 * large + 1)
    places = atlas.places | {each.id: place for each, place in zip(linked, moved, strict=True)}

    def dots(findings: list[Finding], verdict: int, radius: float, named: bool) -> Dots:
        findings = [finding for finding in findings if _verdict(finding, accepted) == verdict]
        name, _, colour = _VERDICTS[verdict]
        return Dots(
            [places[finding.id] for finding in findings],
            [f"#{f.rank:,} {shortened(plain(f.title or f.id), 100)}" for f in findings],
            [anchors.get(finding.id, "") for finding in findings],
            small if verdict == _FITS else radius,
            name=name if named and (findings or verdict != _ACCEPTED) else "",
            colour=colour,
        )

    others, verdicts = [each for each in shown if each.id not in anchors], range(len(_VERDICTS))
    side = Axis("", -_MARGIN, 1 + _MARGIN)
    regions = "; ".join(words for _, words in atlas.regions)
    return chart(
        f"A map of {counted(len(shown), 'document')}" + (regions and f". Its regions: {regions}"),
        side,
        side,
        # Dots that lead to a card come last, so that nothing covers them.
        *(dots(others, verdict, small, named=False) for verdict in verdicts),
        *(dots(linked, verdict, large, named=True) for verdict in verdicts),
        ChartLabels(_without_overlap(atlas.regions), colour="ink"),
        height=_HEIGHT,
    )


def _verdict(finding: Finding, accepted: Collection[str]) -> int:
    return _OUTLIER if finding.outlier else _ACCEPTED if finding.id in accepted else _FITS


def _moved_apart(places: list[Place], gap: float) -> list[Place]:
    """Give each dot in turn the nearest place that is `gap` pixels from all before it."""
    size = np.array([_MIN_WIDTH, _HEIGHT]) / (1 + 2 * _MARGIN)
    free = np.mgrid[0 : size[0] : 2, 0 : size[1] : 2].reshape(2, -1).T
    moved = []
    for place in np.array(places).reshape(-1, 2) * size:
        if len(free):
            place = free[np.hypot(*(free - place).T).argmin()]
            free = free[np.hypot(*(free - place).T) >= gap]
        moved.append(tuple((place / size).tolist()))
    return moved


def _cut_rule(threshold: float | None, chosen: np.ndarray) -> VerticalRule | None:
    """`chosen` holds the scores of the outliers, accepted or not."""
    if threshold is not None:
        return VerticalRule(threshold, f"cut-off {threshold:.2f}", colour="ink")
    if len(chosen):
        return VerticalRule(chosen.min() - 1e-6, f"top {len(chosen):,}", colour="ink")
    return None


def _bin_edges(scores: np.ndarray, cut: float | None) -> np.ndarray:
    """Put an edge on the cut-off, unless it lies so far out that the bars would be squeezed."""
    low, high = float(scores.min()), float(scores.max())
    reach = max(2 * (high - low), 5)
    origin = cut if cut is not None and low - reach <= cut <= high + reach else low
    low, high = min(low, origin), max(high, origin)
    width = (high - low or 1) / np.clip(3 * math.sqrt(len(scores)), 12, 50)
    first, last = math.floor((low - origin) / width), math.ceil((high - origin) / width)
    return origin + width * np.arange(first - (low == origin), max(last, first + 1) + 1)


def _count_scale(counts: np.ndarray) -> tuple[Axis, np.ndarray]:
    if counts.max() <= _MAX_LINEAR_COUNT:
        return Axis.of_numbers("documents", 0, counts.max(), whole=True), counts
    heights = np.where(counts > 0, np.log10(np.maximum(counts, 1)) + _LOG_FOOT, 0)
    powers = range(math.ceil(math.log10(counts.max())) + 1)
    ticks = [(power + _LOG_FOOT, f"{10**power:,}") for power in powers]
    return Axis("documents (log scale)", 0, ticks[-1][0], ticks), heights


def _without_overlap(labels: list[tuple[Place, str]]) -> list[tuple[Place, str]]:
    """Lift a label that would overprint another on a narrow screen."""
    placed: list[tuple[Place, str]] = []
    for (x, y), text in sorted(labels, key=lambda label: label[0][1]):
        below = [up for (across, up), _ in placed if abs(across - x) < _LABEL_WIDTH]
        placed.append(((x, max([y, *(up + _LABEL_HEIGHT for up in below)])), text))
    return placed
