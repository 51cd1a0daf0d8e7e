"""The order in which a crawl takes its links."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from outliers.sources.crawling.patterns import MAX_PROBES, Patterns, Tallies
from outliers.sources.http import Request


@dataclass(slots=True)
class QueuedLink:
    request: Request
    found_on: str | None
    patterns: Patterns
    may_be_put_off: bool
    is_included: bool = True
    """If not, the page serves only for its links."""
    goes_last: bool = False
    """If so, it waits until all else that is known has been fetched."""

    @property
    def url(self) -> str:
        return self.request.url


class Agenda:
    """First in, first out. Pages that serve only for their links follow, then what was put off."""

    def __init__(self) -> None:
        self._last: list[QueuedLink] = []
        self.tallies = Tallies()
        self.put_off: list[QueuedLink] = []
        self._included: deque[QueuedLink] = deque()
        self._others: deque[QueuedLink] = deque()

    def add(self, link: QueuedLink, *, first: bool = False) -> None:
        if first:
            self._line_for(link).appendleft(link)
        elif link.goes_last:
            self._last.append(link)
        else:
            self._line_for(link).append(link)

    def take(self) -> QueuedLink | None:
        """Return the next link, or None if there is none until more pages have come."""
        while line := self._included or self._others:
            link = line[0]
            if link.may_be_put_off and self.tallies.is_put_off(link.patterns):
                self.put_off.append(line.popleft())
            elif link.may_be_put_off and self.tallies.must_wait(link.patterns):
                return None
            else:
                return line.popleft()
        return None

    def resume(self) -> bool:
        """Bring back links that have waited, and say if there are any."""
        back, self._last = self._last or self._take_back(), []
        for link in back:
            self._line_for(link).append(link)
        return bool(back)

    def _line_for(self, link: QueuedLink) -> deque[QueuedLink]:
        return self._included if link.is_included else self._others

    def _take_back(self) -> list[QueuedLink]:
        """Of what was put off, the links whose patterns pay again, or else a sample."""
        back = [link for link in self.put_off if not self.tallies.is_put_off(link.patterns)]
        if not back:
            back = [link for link in self._samples() if self.tallies.take_probe(link.patterns)]
            for link in back:
                link.may_be_put_off = False
        urls = {link.url for link in back}
        back = [link for link in self.put_off if link.url in urls]
        self.put_off = [link for link in self.put_off if link.url not in urls]
        return back

    def _samples(self) -> Iterator[QueuedLink]:
        """From the last link of each pattern to its first, since its start is known to repeat."""
        groups: dict[str, list[QueuedLink]] = defaultdict(list)
        for link in self.put_off:
            groups[link.patterns.own[0]].append(link)
        for links in groups.values():
            yield from links[:: -max(len(links) // MAX_PROBES, 1)]
