"""A collection, made ready for statistics: templates stripped and copies counted once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from outliers.ranking.home_pages import home_page_stand_ins
from outliers.text.batches import Batch, Page, fingerprints_of, joined_embeddings
from outliers.text.document import Skipped
from outliers.text.words.arrays import offsets_of
from outliers.text.words.copies import MinHashes, min_hashes_of, near_copy_groups
from outliers.text.words.template import Template, learn_template
from outliers.text.words.tokens import Tokens, joined

T = TypeVar("T")
Encode = Callable[[Sequence[str]], np.ndarray]
_LEAD_WORDS = 300
_TEMPLATE_SAMPLE = 400


class Batches(Protocol):
    """Batches wherever they live: in this process or on a cluster."""

    def map(
        self, function: Callable[..., T], *shared: Any, each: Sequence[Any] | None = None
    ) -> list[T]:
        """Call `function(batch, *shared)`, with the batch's item of `each` after the batch."""

    def update(self, function: Callable[..., Batch], *shared: Any) -> None:
        """Replace each batch with `function(batch, *shared)`."""


@dataclass(frozen=True)
class Excerpt:
    """Some pages' words, gathered in one place."""

    tokens: Tokens
    leads: list[str]
    embeddings: np.ndarray | None = None
    """The user's own."""

    def take(self, rows: np.ndarray) -> "Excerpt":
        leads = self.leads and [self.leads[row] for row in rows]
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return Excerpt(self.tokens.take(rows).compacted(), leads, embeddings)

    def embedded(self, encode: Encode | None) -> np.ndarray | None:
        """Return the user's own embeddings, or else those of the model, if there is one."""
        return encode(self.leads) if encode else self.embeddings


class Collection:
    """Pages are numbered in batch order, but every choice among them goes by their content."""

    def __init__(self, batches: Batches, *, verbatim: bool = False) -> None:
        """With `verbatim`, no template is stripped and only exact copies are grouped."""
        self.batches = batches
        listings = batches.map(_listing)
        self.pages: list[Page] = [page for pages, _, _ in listings for page in pages]
        self.skipped: list[Skipped] = [skip for _, skipped, _ in listings for skip in skipped]
        self.number_dumps = [page for part in batches.map(_number_dumps) for page in part]
        """Those of the skipped that hold many numbers and no word."""
        self._offsets = offsets_of(np.array([len(pages) for pages, _, _ in listings], dtype=int))
        self.fingerprints = np.concatenate([np.empty(0, "<u8"), *(row[2] for row in listings)])
        # The shortest id stands for its copies: /a before /a?utm=1, and row 2 before row 10.
        names = [(len(page.id), page.id) for page in self.pages]
        self._by_name = np.array(sorted(range(len(names)), key=names.__getitem__), dtype=int)
        self.originals = self._exact_originals(self.fingerprints)
        self.stand_ins = home_page_stand_ins(self.pages, self.originals)
        self.skipped += self.stand_ins.values()
        self._by_name = self._by_name[~np.isin(self._by_name, list(self.stand_ins))]
        self.originals = self._exact_originals(self.fingerprints)
        self.template = Template()
        self.variety = np.ones(len(self.pages))
        """About what share of each page's runs of words are distinct."""
        if len(self._by_name) and not verbatim:
            self._strip_template()
            self._group_near_copies()

    @property
    def ranked(self) -> np.ndarray:
        """The pages that get a finding, copies included."""
        return self._by_name

    @property
    def distinct(self) -> np.ndarray:
        return self._by_name[self.originals[self._by_name] == self._by_name]

    @property
    def copies(self) -> np.ndarray:
        """For each page, how many inputs it stands for."""
        return np.bincount(self.originals[self.ranked], minlength=len(self.pages))

    def originals_within(self, kinds: np.ndarray) -> np.ndarray:
        """Return `originals` as they are if copies of different kinds, numbered from 0, part."""
        return self._exact_originals(self.originals * (kinds.max(initial=0) + 1) + kinds)

    def sample(self, rows: np.ndarray, size: int) -> np.ndarray:
        """Choose pages as if at random, yet the same ones in any order of input."""
        return rows[np.argsort(self.fingerprints[rows], kind="stable")[:size]]

    def excerpt(self, rows: np.ndarray) -> Excerpt:
        parts = self.map_rows(excerpt_of, rows)
        places = np.argsort(np.argsort(rows))
        leads = [lead for part in parts for lead in part.leads]
        tokens = joined([part.tokens for part in parts]).take(places)
        embeddings = joined_embeddings([part.embeddings for part in parts])
        return Excerpt(
            tokens,
            leads and [leads[place] for place in places],
            None if embeddings is None else embeddings[places],
        )

    def map_rows(self, function: Callable[..., T], rows: np.ndarray, *shared: Any) -> list[T]:
        """Call `function(batch, its rows, *shared)`. Results cover the rows in rising order."""
        rows = np.sort(rows)
        parts = np.split(rows, np.searchsorted(rows, self._offsets[1:-1]))
        local = [part - offset for part, offset in zip(parts, self._offsets, strict=False)]
        return self.batches.map(function, *shared, each=local)

    def _exact_originals(self, fingerprints: np.ndarray) -> np.ndarray:
        rows = self._by_name
        _, first, group = np.unique(fingerprints[rows], return_index=True, return_inverse=True)
        originals = np.arange(len(self.pages))
        originals[rows] = rows[first[group]]
        return originals

    def _strip_template(self) -> None:
        sample = self.excerpt(self.sample(self.distinct, _TEMPLATE_SAMPLE))
        self.template = learn_template(sample.tokens)
        if len(self.template.runs):
            self.batches.update(strip_template, self.template)
            self.originals = self._exact_originals(np.concatenate(self.batches.map(_fingerprints)))

    def _group_near_copies(self) -> None:
        rows = self.distinct
        signatures, self.variety = map(
            np.concatenate, zip(*self.batches.map(_min_hashes), strict=True)
        )
        merged = np.arange(len(self.pages))
        merged[rows] = rows[near_copy_groups(signatures[rows])]
        self.originals = merged[self.originals]


def excerpt_of(batch: Batch, rows: np.ndarray) -> Excerpt:
    return Excerpt(batch.tokens, batch.leads, batch.embeddings).take(rows)


def strip_template(batch: Batch, template: Template) -> Batch:
    if not (marked := template.marks(batch.tokens)).any():
        return batch
    tokens, leads = batch.tokens.without(marked), list(batch.leads)
    if leads:
        words = tokens.lexicon.words()
        for row in np.flatnonzero(tokens.lengths < 0.9 * batch.tokens.lengths):
            numbers = tokens.numbers[tokens.offsets[row] : tokens.offsets[row + 1]]
            leads[row] = " ".join(words[number] for number in numbers[:_LEAD_WORDS])
    return replace(batch, tokens=tokens, leads=leads, template_tokens=batch.tokens.only(marked))


def _listing(batch: Batch) -> tuple[list[Page], list[Skipped], np.ndarray]:
    return batch.pages, batch.skipped, batch.fingerprints


def _number_dumps(batch: Batch) -> list[Page]:
    return batch.number_dumps


def _fingerprints(batch: Batch) -> np.ndarray:
    return fingerprints_of(batch.tokens)


def _min_hashes(batch: Batch) -> MinHashes:
    return min_hashes_of(batch.tokens)
