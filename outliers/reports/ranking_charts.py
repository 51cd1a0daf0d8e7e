"""The two pictures of a ranking: its scores, and its map."""

import math
from collections.abc import Mapping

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


def score_chart(ranking: Ranking) -> Markup:
    scores = np.array([finding.score for finding in ranking])
    flags = np.array([finding.outlier for finding in ranking])
    rule = _cut_rule(ranking)
    edges = _bin_edges(scores, rule.at if rule else None)
    # A score at the cut-off is not flagged, so a bin holds its upper edge.
    bins = np.clip(np.searchsorted(edges, scores) - 1, 0, len(edges) - 2)
    totals = np.bincount(bins, minlength=len(edges) - 1)
    kept = np.bincount(bins[~flags], minlength=len(totals))
    y, (kept_tops, tops) = _count_scale(np.array([kept, totals]))
    fitting, flagged = [], []
    for at in np.flatnonzero(totals):
        start, end, base = edges[at], edges[at + 1], kept_tops[at]
        span = f" from {start:.2f} to {end:.2f}"
        fitting.append(Bar(start, end, base, counted(kept[at], "document") + span))
        tip = counted(totals[at] - kept[at], "outlier") + span
        flagged.append(Bar(start, end, tops[at] - base, tip, base))
    layers: list[Layer] = [
        Bars(fitting, name="fits"),
        Bars(flagged, name="outlier", colour="broken"),
    ]
    description = (
        f"Scores run from {scores.min():.2f} to {scores.max():.2f}, "
        f"with a median of {np.median(scores):.2f}" + (f"; {rule.text}" if rule else "")
    )
    x = Axis.of_numbers("score: higher is stranger", edges[0], edges[-1])
    return chart(description, x, y, *layers, *filter(None, [rule]), height=_HEIGHT - 40)


def map_chart(ranking: Ranking, atlas: Atlas, anchors: Mapping[str, str]) -> Markup:
    shown = [finding for finding in ranking if finding.id in atlas.places]
    radius = 5 if len(shown) < 100 else 3

    def dots(findings: list[Finding], name: str, colour: str, radius: float) -> Dots:
        points = [atlas.places[finding.id] for finding in findings]
        tips = [f"#{f.rank:,} {shortened(plain(f.title or f.id), 100)}" for f in findings]
        targets = [anchors.get(finding.id, "") for finding in findings]
        return Dots(points, tips, targets, radius, name=name, colour=colour)

    side = Axis("", -0.04, 1.04)
    regions = "; ".join(words for _, words in atlas.regions)
    return chart(
        f"A map of {counted(len(shown), 'document')}" + (regions and f". Its regions: {regions}"),
        side,
        side,
        dots([finding for finding in shown if not finding.outlier], "fits", "accent", radius),
        dots([finding for finding in shown if finding.outlier], "outlier", "broken", radius + 1.5),
        ChartLabels(_without_overlap(atlas.regions), colour="ink"),
        height=_HEIGHT,
    )


def _cut_rule(ranking: Ranking) -> VerticalRule | None:
    if ranking.threshold is not None:
        return VerticalRule(ranking.threshold, f"cut-off {ranking.threshold:.2f}", colour="ink")
    if flagged := ranking.flagged:
        return VerticalRule(
            min(finding.score for finding in flagged) - 1e-6, f"top {len(flagged):,}", colour="ink"
        )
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
