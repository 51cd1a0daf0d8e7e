"""Editing effort in seconds, from counts of nodes."""

from typing import NamedTuple

from outliers.watching.freshness.syntactic import NodeCounts


class EffortWeights(NamedTuple):
    """Seconds for each node. The paper timed 1.92 for a new word and 2 for a removal."""

    added: float = 1.92
    changed: float = 2.0
    markup: float = 2.0
    removed: float = 2.0
    moved: float = 2.0

    def seconds(self, counts: NodeCounts) -> float:
        return sum(weight * getattr(counts, kind) for kind, weight in self._asdict().items())
