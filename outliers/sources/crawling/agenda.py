"""The order in which a crawl takes its links."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from outliers.sources.crawling.patterns import MAX_PROBES, Patterns, Tallies
from outliers.sources.http import Request


@dataclass(slots=True)
class Link:
    request: Request
    found_on: str | None
    patterns: Patterns
    may_be_put_off: bool
    is_included: bool = True
    """If not, the page serves only for its links."""

    @property
    def url(self) -> str:
        return self.request.url


class Agenda:
    """First in, first out. Pages that serve only for their links follow, then what was put off."""

    def __init__(self) -> None:
        self.tallies = Tallies()
        self.put_off: list[Link] = []
        self._included: deque[Link] = deque()
        self._others: deque[Link] = deque()

    def add(self, link: Link, *, first: bool = False) -> None:
        line = self._included if link.is_included else self._others
        (line.appendleft if first else line.append)(link)

    def take(self) -> Link | None:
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
        """Bring back the links whose patterns pay again, or else a sample. Say if there are any."""
        back = [link for link in self.put_off if not self.tallies.is_put_off(link.patterns)]
        if not back:
            back = [link for link in self._samples() if self.tallies.take_probe(link.patterns)]
            for link in back:
                link.may_be_put_off = False
        urls = {link.url for link in back}
        waiting, self.put_off = self.put_off, []
        for link in waiting:
            (self.add if link.url in urls else self.put_off.append)(link)
        return bool(back)

    def _samples(self) -> Iterator[Link]:
        """From the last link of each pattern to its first, since its start is known to repeat."""
        groups: dict[str, list[Link]] = defaultdict(list)
        for link in self.put_off:
            groups[link.patterns.own[0]].append(link)
        for links in groups.values():
            yield from links[:: -max(len(links) // MAX_PROBES, 1)]
