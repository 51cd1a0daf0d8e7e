"""The dates of a page whose words were traced through a git history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import accumulate

from outliers.watching.freshness.dating import Credit, Dating, from_seconds
from outliers.watching.freshness.formulas import Formula
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.syntactic import NodeCounts
from outliers.watching.freshness.tracing import Revision, Trace
from outliers.watching.freshness.versions import Version

Reread = Callable[[Iterable[Revision]], Iterator[Version]]


class TracedDating(Dating):
    """By default the effective date is the mean time at which the words were written.

    Another metric or formula has to compare whole versions, which `reread` gives. A version's
    share then goes to whoever wrote the text that it brought, and to that time.
    """

    def __init__(self, trace: Trace, reread: Reread, metric: Metric, formula: Formula) -> None:
        self._trace = trace
        self._own = [trace.revisions[number] for number in trace.own]
        self._counts_words = (metric, formula) == ("syntactic", "bounded")
        times = map(from_seconds, accumulate((one.time for one in self._own), max))
        if self._counts_words:
            versions = [Version(time, (), ()) for time in times]
        else:
            read = zip(reread(self._own), times, strict=True)
            versions = [replace(version, time=time) for version, time in read]
        super().__init__(versions, metric, formula)
        self._times = [
            sum(part * trace.revisions[one].written for one, part in self._parts(number).items())
            for number in trace.own
        ]

    @cached_property
    def edits(self) -> list[NodeCounts]:
        return [revision.nodes for revision in self._own]

    @cached_property
    def steps(self) -> list[float]:
        if self._metric != "syntactic":
            return super().steps
        return [one.nodes.total + sum(one.inherited.values()) for one in self._own]

    def effective(self, latest: int | None = None) -> datetime:
        if not self._counts_words:
            return super().effective(latest)
        return from_seconds(self._own[(latest or len(self._own)) - 1].effective)

    def credits(self) -> list[Credit]:
        """Commits that wrote the text elsewhere are listed too."""
        revisions, words = self._trace.revisions, self._trace.words
        credits = {
            one.commit: Credit(from_seconds(one.written), one.author, 0.0, one.nodes)
            for one in self._own
        }
        own = set(self._trace.own)
        for origin, share in self._shares_by_origin().items():
            source = revisions[origin]
            credit = credits.get(source.commit) or Credit(
                from_seconds(source.written), source.author, 0.0, NodeCounts()
            )
            # The effort stays with the page that it went into, for as long as that exists.
            is_orphan = origin not in own and source.page not in self._trace.living
            nodes = credit.nodes._replace(added=credit.nodes.added + words[origin] * is_orphan)
            credits[source.commit] = credit._replace(share=credit.share + share, nodes=nodes)
        return sorted(credits.values(), key=lambda credit: credit.time)

    def written_elsewhere(self) -> dict[str, float]:
        revisions, words = self._trace.revisions, self._trace.words
        pages = {revision.page for revision in self._own}
        found = Counter[str]()
        for origin, size in words.items():
            if revisions[origin].page not in pages:
                found[revisions[origin].name] += size
        return {name: size / words.total() for name, size in found.most_common()}

    def _shares_by_origin(self) -> dict[int, float]:
        if self._counts_words:
            total = self._trace.words.total()
            return {origin: size / total for origin, size in self._trace.words.items()}
        shares: dict[int, float] = defaultdict(float)
        for number, share in zip(self._trace.own, self._shares(len(self._own)), strict=True):
            for origin, part in self._parts(number).items():
                shares[origin] += share * part
        return shares

    def _parts(self, number: int) -> dict[int, float]:
        """Return which revisions wrote what this one brought, as parts of 1."""
        revision = self._trace.revisions[number]
        sizes = {number: revision.nodes.total or 1, **revision.inherited}
        total = sum(sizes.values())
        return {origin: size / total for origin, size in sizes.items()}
