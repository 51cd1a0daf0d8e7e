"""A site, made ready for the checks: its pages, its template, and the words of each page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from outliers.auditing.addresses import key_of, location_of
from outliers.auditing.reading.batch import AuditBatch, PageFacts, Place, Snippets
from outliers.auditing.structure import Structure
from outliers.auditing.vocabulary import Vocabulary
from outliers.errors import OutliersError
from outliers.ranking.home_pages import home_page_stand_ins
from outliers.ranking.requirements import why_skipped
from outliers.text.batches import NO_WORDS, Page, fingerprints_of
from outliers.text.document import Document, Skipped, problem_of, skip_of
from outliers.text.words.arrays import offsets_of
from outliers.text.words.copies import min_hashes_of, near_copy_groups
from outliers.text.words.language import UNKNOWN, commonest_language
from outliers.text.words.tokens import Tokens

_MIN_TEMPLATE_PAGES = 4
_MIN_TEMPLATE_SHARE = 0.02
_MAX_LABEL_WORDS = 7
_MAX_LANGUAGES = 6
_MIN_LANGUAGE_SHARE = 0.005


class UnreadSiteError(OutliersError):
    def __init__(self, skipped: Sequence[Skipped]) -> None:
        cause = f"no page could be read{why_skipped(skipped)}"
        super().__init__(cause if skipped else "there are no pages to audit")


class Name(NamedTuple):
    """What a document is called. Its text has gone to a batch."""

    id: str
    url: str | None
    found_on: str = ""
    is_example: bool = False
    """The user gave it as a page that belongs."""
    was_fetched: bool = False


@dataclass(frozen=True)
class Part:
    """A batch, and what the whole site says of each of its snippets."""

    batch: AuditBatch
    start: int
    """The row of its first page."""
    counts: sparse.csr_array
    """The stems of each distinct text."""
    numbers: np.ndarray
    """The same for snippets with the same text and role, in any batch."""
    repeats: np.ndarray
    """How many pages have it."""
    is_first: np.ndarray
    """Of those, its page is the best vouched for, and so the one on which it is judged."""
    is_template: np.ndarray

    @property
    def snippets(self) -> Snippets:
        return self.batch.snippets

    @property
    def rows(self) -> np.ndarray:
        """The page of each snippet, among all the site's."""
        return self.snippets.pages + self.start

    def at(self, *places: Place) -> np.ndarray:
        return (sum(1 << place for place in places) >> self.snippets.places) & 1 > 0

    def by_page(self, chosen: np.ndarray) -> sparse.csr_array:
        """Count, for each page and stem, the chosen snippets that have it."""
        where = (self.snippets.pages[chosen], self.snippets.texts[chosen])
        shape = (len(self.batch.pages), self.counts.shape[0])
        return sparse.csr_array((np.ones(len(where[0]), np.float32), where), shape) @ self.counts

    @property
    def is_own_text(self) -> np.ndarray:
        return self.at(Place.MAIN) & ~self.is_template

    def own_tokens(self) -> Tokens:
        """Return the words of each page's main text, without the template."""
        own = self.is_own_text
        blocks = self.batch.tokens.take(self.snippets.texts[own])
        sizes = np.bincount(self.snippets.pages[own], minlength=len(self.batch.pages))
        return Tokens(blocks.lexicon, blocks.numbers, blocks.offsets[offsets_of(sizes)])


class Site:
    def __init__(self, names: Sequence[Name], batches: Sequence[AuditBatch]) -> None:
        self.names = names
        self._paths: dict[int, str] = {}
        self.pages: list[PageFacts] = [page for batch in batches for page in batch.pages]
        self.problems = {row: page.problem for row, page in enumerate(self.pages) if page.problem}
        self.is_example = np.array([name.is_example for name in names], bool)
        self._by_name = np.array(sorted(range(len(names)), key=self._brevity), dtype=int)
        self._find_stand_ins(batches)
        self.readable = np.ones(len(names), bool)
        self.readable[list(self.problems)] = False
        self.judged = self.readable & ~self.is_example
        if not self.judged.any():
            raise UnreadSiteError(self.skipped())
        locations = [
            [] if name.is_example else [location_of(name.id, name.url), location_of(name.id, None)]
            for name in names
        ]
        self.structure = Structure(locations, batches, self.judged)
        self.anchors = self._anchors()
        """The pages that say what the site is."""
        self.languages = np.array([page.language for page in self.pages], dtype=str)
        self.language = commonest_language(self.languages[self.anchors].tolist())
        others = Counter(self.languages[self.readable & (self.languages != UNKNOWN)].tolist())
        languages = sorted(others, key=lambda code: (-others[code], code))[:_MAX_LANGUAGES]
        languages = [code for code in languages if others[code] >= _MIN_LANGUAGE_SHARE * len(self)]
        lexicons = [batch.tokens.lexicon for batch in batches]
        self.vocabulary = Vocabulary(lexicons, [self.language, *languages])
        self.standing = self._standing()
        """Each page's place, from 0 for the best vouched for."""
        self.parts = list(self._parts(batches))
        self.lengths, self.originals = self._lengths_and_originals()

    def __len__(self) -> int:
        return len(self.names)

    def path_of(self, row: int) -> str:
        """Return a page's short name, for a sentence."""
        if row not in self._paths:
            self._paths[row] = self._path_of(row)
        return self._paths[row]

    def _path_of(self, row: int) -> str:
        key, root = self.structure.keys[row], self.structure.site_root
        name = self.names[row]
        # A page that redirects elsewhere still goes by the address that was asked for.
        for own in (key_of(location_of(name.id, None)), key):
            is_within = own == root or own.startswith((root + "/", root + "?", root + "#"))
            if is_within and (name.url or "/" in name.id):
                return "/" + own[len(root) :].removeprefix("/")
        return name.id

    def skipped(self) -> tuple[Skipped, ...]:
        skips = [
            skip_of(Document(name.id, "", fields={"found_on": name.found_on}), problem)
            for row, problem in self.problems.items()
            if not (name := self.names[row]).is_example
        ]
        return tuple(sorted(skips, key=lambda skip: (skip.kind, skip.id)))

    def _brevity(self, row: int) -> tuple[bool, int, str]:
        name = self.names[row]
        return name.is_example, len(name.id), name.id

    def _find_stand_ins(self, batches: Sequence[AuditBatch]) -> None:
        """Add the pages with no words, and the addresses that answer with the home page."""
        sums: list[np.ndarray] = []
        start = 0
        for batch in batches:
            snippets, size = batch.snippets, len(batch.pages)
            main = snippets.places == Place.MAIN
            worded = (batch.tokens.lengths[snippets.texts] > 0) & (snippets.places < Place.TITLE)
            total = np.zeros(size, np.uint64)
            np.add.at(total, snippets.pages[main], batch.hashes[snippets.texts[main]])
            for row in np.flatnonzero(np.bincount(snippets.pages[worded], minlength=size) == 0):
                self.problems.setdefault(start + int(row), NO_WORDS)
            sums.append(total)
            start += size
        rows = [r for r in range(len(self)) if r not in self.problems and not self.is_example[r]]
        pages = [Page(self.names[r].id, "", self.names[r].url, None, None, "") for r in rows]
        fingerprints = np.concatenate([np.empty(0, np.uint64), *sums])[rows]
        for place, skip in home_page_stand_ins(pages, fingerprints).items():
            self.problems[rows[place]] = problem_of(skip)

    def _anchors(self) -> np.ndarray:
        anchors = self.structure.menu | (self.is_example & self.readable)
        return anchors if anchors.any() else self.readable

    def _standing(self) -> np.ndarray:
        trust = np.where(self.is_example, np.inf, self.structure.trust) + self.anchors
        order = self._by_name[
            np.argsort(-np.where(self.readable, trust, -1)[self._by_name], kind="stable")
        ]
        return np.argsort(order)

    def _parts(self, batches: Sequence[AuditBatch]) -> Iterator[Part]:
        starts = offsets_of(np.array([len(batch.pages) for batch in batches], dtype=int))
        # A block is the same in the main text and beside it; a title is not the same as a block.
        roles = [np.maximum(batch.snippets.places, Place.SIDE).astype("u8") for batch in batches]
        keys = [b.hashes[b.snippets.texts] + role for b, role in zip(batches, roles, strict=True)]
        rows = [b.snippets.pages + int(start) for b, start in zip(batches, starts, strict=False)]
        uniques = [np.unique(own, return_inverse=True) for own in keys]
        distinct = np.sort(np.concatenate([np.empty(0, np.uint64), *(own for own, _ in uniques)]))
        distinct = np.delete(distinct, np.flatnonzero(distinct[1:] == distinct[:-1]))
        repeats, best = np.zeros(len(distinct), np.int32), np.full(len(distinct), len(self))
        anchored = np.zeros(len(distinct), bool)
        numbers = []
        for (own, places), own_rows in zip(uniques, rows, strict=True):
            numbers.append(number := np.searchsorted(distinct, own).astype(np.int32)[places])
            np.add.at(repeats, number, self.readable[own_rows].astype(np.int32))
            np.minimum.at(best, number, self.standing[own_rows])
            anchored[number[self.anchors[own_rows]]] = True
        often = repeats >= max(_MIN_TEMPLATE_PAGES, _MIN_TEMPLATE_SHARE * self.readable.sum())
        for batch, start, number, own_rows in zip(batches, starts, numbers, rows, strict=False):
            is_first = np.zeros(len(number), bool)
            candidates = np.flatnonzero(best[number] == self.standing[own_rows])
            is_first[candidates[np.unique(number[candidates], return_index=True)[1]]] = True
            # Doorway pages repeat their paragraphs too, but not on the pages of the menu.
            is_label = batch.tokens.lengths[batch.snippets.texts] <= _MAX_LABEL_WORDS
            is_template = often[number] & (anchored[number] | is_label)
            counts = self.vocabulary.counts_of(batch.tokens)
            is_first &= self.readable[own_rows]
            yield Part(batch, int(start), counts, number, repeats[number], is_first, is_template)

    def _lengths_and_originals(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of each page's own words, and the page that it copies, or itself."""
        lengths, fingerprints, signatures = [], [], []
        for part in self.parts:
            tokens = part.own_tokens()
            lengths.append(tokens.lengths)
            fingerprints.append(fingerprints_of(tokens))
            signatures.append(min_hashes_of(tokens).signatures)
        length = np.concatenate(lengths)
        rows = self._by_name[(self.judged & (length > _MAX_LABEL_WORDS))[self._by_name]]
        _, first, group = np.unique(
            np.concatenate(fingerprints)[rows], return_index=True, return_inverse=True
        )
        originals, merged = np.arange(len(self)), np.arange(len(self))
        originals[rows] = rows[first[group]]
        rows = rows[originals[rows] == rows]
        merged[rows] = rows[near_copy_groups(np.concatenate(signatures)[rows])]
        return length, merged[originals]
