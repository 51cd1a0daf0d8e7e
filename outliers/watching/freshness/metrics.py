"""Distances between the versions of one page. Versions count from 1, and 0 is the empty one."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real

from outliers.errors import OutliersError
from outliers.watching.freshness.syntactic import NodeCounts, count_nodes
from outliers.watching.freshness.versions import Version

Metric = str | Callable[[str, str], float]
Distance = Callable[[int, int], float]
METRICS = ("syntactic", "semantic")


def check_metric(metric: Metric) -> None:
    if not callable(metric) and metric not in METRICS:
        raise OutliersError(
            f"unknown metric {metric!r}; use syntactic, semantic or a function of two texts"
        )


def distance_for(versions: Sequence[Version], metric: Metric) -> Distance:
    check_metric(metric)
    if callable(metric):
        measure = _users_distance(versions, metric)
    else:
        measure = (_syntactic if metric == "syntactic" else _semantic)(versions)
    return cache(lambda old, new: 0.0 if old == new else measure(old, new))


def edit_of(versions: Sequence[Version], number: int) -> NodeCounts:
    """Return what the author of a version did."""
    version = versions[number - 1]
    before = versions[number - 2].lines if number > 1 else ()
    return count_nodes(before, version.lines, shuffled=version.shuffled)


def _syntactic(versions: Sequence[Version]) -> Distance:
    def measure(old: int, new: int) -> float:
        before, after = versions[old - 1].lines if old else (), versions[new - 1]
        return count_nodes(before, after.lines, shuffled=after.shuffled).total

    return measure


def _semantic(versions: Sequence[Version]) -> Distance:
    from outliers.watching.freshness.semantic import semantic_vectors

    vectors = semantic_vectors(versions)

    def measure(old: int, new: int) -> float:
        if old and versions[old - 1].texts == versions[new - 1].texts:
            return 0.0
        cosine = float(vectors[old - 1] @ vectors[new - 1]) if old else 0.0
        return round(min(max(1 - cosine, 0.0), 1.0), 12)

    return measure


def _users_distance(versions: Sequence[Version], metric: Callable[[str, str], float]) -> Distance:
    def measure(old: int, new: int) -> float:
        value = metric(versions[old - 1].text if old else "", versions[new - 1].text)
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise OutliersError(f"the metric gave {value!r}; it must give a number from 0 upwards")
        return float(value)

    return measure
