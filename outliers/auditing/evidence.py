"""All that the checks draw on, and the one way in which they make a finding."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from outliers.auditing.authorship import only_hosts_spam
from outliers.auditing.findings import AuditFinding, Detail, FindingKind, Level
from outliers.auditing.model import Weights
from outliers.auditing.page_scores import score_pages
from outliers.auditing.pitch import Pitch
from outliers.auditing.reading.batch import Place
from outliers.auditing.site import Site
from outliers.auditing.site_words import SiteWords
from outliers.auditing.suspects import Suspect, find_suspects
from outliers.phrases import shortened

MAX_EXCERPT_LENGTH = 500


class Evidence:
    def __init__(self, site: Site, weights: Weights) -> None:
        self.site = site
        self.words = SiteWords(site, Pitch(weights["pitch"]))
        self.scores = score_pages(self.words, weights)
        self._suspects = find_suspects(self.scores.baseline, weights)
        self._starts = np.array([part.start for part in site.parts])

    @cached_property
    def off_topic(self) -> np.ndarray:
        """Mark the pages that are at fault as a whole."""
        marked = self.site.judged & (np.maximum(self.scores.spam, self.scores.stray) > 0)
        for row in np.flatnonzero(marked).tolist():
            blocks, suspects = self.blocks_of(row), self._suspects.get(row, [])
            is_host = only_hosts_spam(self.scores.baseline, row, blocks, suspects)
            marked[row] = not (is_host or self.site.pages[row].leftover)
        return marked

    @cached_property
    def ordinary(self) -> list[int]:
        """The other pages. A page that should go needs no smaller findings."""
        return np.flatnonzero(self.site.judged & ~self.off_topic).tolist()

    def suspects(self, *places: Place) -> dict[int, list[Suspect]]:
        """Return the suspects at these places, for each ordinary page that has any."""
        found = {
            row: [suspect for suspect in suspects if suspect.place in places]
            for row, suspects in self._suspects.items()
            if not self.off_topic[row]
        }
        return {row: suspects for row, suspects in found.items() if suspects}

    def blocks_of(self, row: int, *, own: bool = True) -> Iterator[str]:
        """Return a page's main text without the template, or all of its text."""
        place = int(np.searchsorted(self._starts, row, "right")) - 1
        part = self.site.parts[place]
        span = slice(
            *np.searchsorted(part.snippets.pages, np.array([0, 1], np.int32) + (row - part.start))
        )
        places = part.snippets.places[span]
        chosen = (places == Place.MAIN) & ~part.is_template[span] if own else places <= Place.SIDE
        return map(part.batch.text, part.snippets.texts[span][chosen].tolist())

    def finding(
        self,
        row: int,
        kind: FindingKind,
        level: Level,
        reason: str,
        detail: Detail,
        group: str | None = None,
    ) -> AuditFinding:
        name, title = self.site.names[row], self.site.pages[row].title
        return AuditFinding(
            id=name.id,
            kind=kind,
            level=level,
            reason=reason,
            excerpt=shortened(detail.text or title, MAX_EXCERPT_LENGTH),
            group=group,
            _detail=replace(detail, title=title, url=name.url, path=self.site.path_of(row)),
        )
