"""What an accept file lets pass, and which of its entries a run had no use for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from outliers.jobs.accepting.names import NameIndex, PageNames, comparable, is_pattern
from outliers.phrases import counted, listed, shortened
from outliers.text.words.sketches import SketchIndex, without_hosts

OFF_TOPIC = "off-topic"
MAX_EXCERPT = 120


class AcceptedFinding(NamedTuple):
    page: str
    """A name, or a pattern of names."""
    kind: str
    excerpt: str | None = None
    """For people alone."""
    sketch: str | None = None
    """Of the words at fault. With None, which only people write, any words pass."""


class Accepted:
    """`pages` pass whatever they hold; `findings` pass for as long as they stay as they were."""

    def __init__(
        self,
        pages: Sequence[str] = (),
        findings: Sequence[AcceptedFinding] = (),
        names: PageNames | None = None,
    ) -> None:
        self.pages, self.findings = tuple(pages), tuple(findings)
        self._names = names or PageNames()
        self._listed = set(map(comparable, pages))
        self._keys = [(comparable(each.page), each.kind, each.sketch) for each in findings]
        self._sketches: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        for page, kind, sketch in self._keys:
            self._sketches[page, kind].add(sketch)
        self._index = NameIndex({*self._listed, *(page for page, _ in self._sketches)})
        self._sketch_indexes: dict[tuple[str, str], SketchIndex] = {}
        self._used: set[tuple[str, str, str | None]] = set()
        self._refused: set[tuple[str, str]] = set()

    def __bool__(self) -> bool:
        return bool(self.pages or self.findings)

    def covers(self, id: str, url: str | None, kind: str, sketch: str) -> bool:
        """Whether a finding is accepted. `remarks` and `has_changed` go by what was asked here."""
        pages = self._matching(id, url)
        entries = {
            (page, kind, then) for page in pages for then in self._describing(page, kind, sketch)
        }
        self._used |= entries
        if entries or not pages.isdisjoint(self._listed):
            return True
        self._refused.update((page, kind) for page in pages if not is_pattern(page))
        return False

    def covers_page(self, id: str, url: str | None = None) -> bool:
        """Whether a page is accepted whatever it holds."""
        return not self._matching(id, url).isdisjoint(self._listed)

    def has_changed(self, id: str, url: str | None, kind: str) -> bool:
        """Whether a finding that is not covered was once accepted with other words."""
        return any(
            (page, kind, sketch) not in self._used
            for page in self._matching(id, url)
            if (page, kind) in self._refused
            for sketch in self._sketches.get((page, kind), ())
        )

    def entry_for(self, id: str | None, kind: str, excerpt: str, sketch: str) -> AcceptedFinding:
        """Return the entry that would accept a finding on this page, or with None on any page."""
        page = "*" if id is None else self._names.shortest(id)
        return AcceptedFinding(
            page, kind, shortened(" ".join(excerpt.split()), MAX_EXCERPT), sketch
        )

    def remarks(
        self, pages: Iterable[tuple[str, str | None]], kinds: Collection[str] | None = None
    ) -> list[str]:
        """Name the entries that did nothing, given the id and URL of every page of the run.

        `kinds` are those that the run could have found, if not all.
        """
        unknown = set(self._listed)
        for id, url in pages if unknown else ():
            unknown -= self._matching(id, url)
        changed: list[str] = []
        idle: list[str] = []
        for entry, key in zip(self.findings, self._keys, strict=True):
            if key not in self._used and (kinds is None or entry.kind in kinds):
                (changed if key[:2] in self._refused else idle).append(
                    f"{entry.page} ({entry.kind})"
                )
        patterns = set(filter(is_pattern, unknown))
        sentences = [
            (changed, "finding has", "findings have", "changed since the review"),
            (idle, "finding", "findings", "matched nothing, and may be deleted from the file"),
            (sorted(unknown - patterns), "page is", "pages are", "not in this run"),
            (sorted(patterns), "pattern matches", "patterns match", "no page of this run"),
        ]
        return [
            f"{counted(len(names), f'accepted {one}', f'accepted {many}')} {what}: "
            f"{listed(names, 3)}."
            for names, one, many, what in sentences
            if names
        ]

    def _matching(self, id: str, url: str | None) -> set[str]:
        return self._index.matching(self._names.all_of(id, url)) if self else set()

    def _describing(self, page: str, kind: str, sketch: str) -> list[str | None]:
        sketches = self._sketches.get((page, kind))
        if not sketches:
            return []
        if None in sketches:
            return [None, *sketches & {sketch}]
        if sketch in sketches:
            return [sketch]
        index = self._sketch_indexes.get((page, kind)) or SketchIndex(s or "" for s in sketches)
        if len(sketches) > 1:  # Keeping an index for each of many pages would fill the memory.
            self._sketch_indexes[page, kind] = index
        # A whole page may come to mention a file or an address, and is still the same page.
        return list(index.find(without_hosts(sketch) if kind == OFF_TOPIC else sketch))
