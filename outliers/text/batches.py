"""The unit of work: a few thousand documents, reduced to what ranking needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from outliers.errors import OutliersError
from outliers.phrases import listed
from outliers.text.characters import character_shares
from outliers.text.content import Body, Content, Extract
from outliers.text.document import Document, Skipped, content_of, origin_of, skip_of
from outliers.text.limits import MAX_RANKED
from outliers.text.pages.problems import Problem
from outliers.text.words.arrays import sorted_distinct
from outliers.text.words.language import UNKNOWN, detect_language
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.tokens import Tokens, joined, tokenize

LEAD_CHARACTERS = 2000
_MERGED_TOKENS = 1_100_000
NO_WORDS = Problem("empty", "it holds no words")
# These make up an eighth of English prose and are rare in any other, which spares the detector.
_ENGLISH = Lexicon.of_words(
    ["the", "and", "that", "with", "this", "from", "you", "your", "which", "not", "it", "or"]
)
_MIN_ENGLISH_USES = 4
_MIN_ENGLISH_SHARE = 0.05


@dataclass(frozen=True)
class Reading:
    """How documents are to be read."""

    extract: Extract = "main"
    title_repeats: int = 0
    """How many more times the words of the title and meta tags count."""
    keep_leads: bool = False
    embedding_column: str | None = None


class Page(NamedTuple):
    """What a result says about a document, beside its score."""

    id: str
    title: str
    url: str | None
    status: int | None
    fields: dict[str, Any] | None
    language: str


@dataclass(frozen=True)
class Batch:
    pages: list[Page]
    skipped: list[Skipped]
    tokens: Tokens
    fingerprints: np.ndarray
    """Equal for pages with the same words in the same order."""
    leads: list[str]
    """The start of each page's text, for an encoder; empty unless asked for."""
    characters: np.ndarray
    """For each page, the shares of digits, markup and the like: see `characters.SHARES`."""
    number_dumps: list[Page]
    """Those of the skipped that hold many numbers and no word."""
    embeddings: np.ndarray | None = None
    """The user's own, at unit length."""
    template_tokens: Tokens | None = None
    """What was stripped from each page, once a template is."""


def read_batch(documents: Sequence[Document], reading: Reading) -> Batch:
    """Parse documents, and keep nothing of their text but word numbers."""
    read = [(document, content_of(document, reading.extract)) for document in documents]
    skipped = [skip_of(document, content.problem) for document, content in read if content.problem]
    read = [(document, content) for document, content in read if not content.problem]
    tokens = tokenize(
        content.raw_text[:MAX_RANKED]
        + f" {content.title} {content.description}" * reading.title_repeats
        for _, content in read
    )
    english = tokens.uses_of(_ENGLISH) >= _MIN_ENGLISH_USES + _MIN_ENGLISH_SHARE * tokens.lengths
    characters = character_shares([_as_given(document, content) for document, content in read])
    pages: list[Page] = []
    number_dumps: list[Page] = []
    leads: list[str] = []
    columns = (read, tokens.lengths, english, characters["numbers"])
    for (document, content), length, is_english, numbers in zip(*columns, strict=True):
        if not length:
            skipped.append(skip_of(document, NO_WORDS))
            if numbers:
                number_dumps.append(page_of(document, content.title, UNKNOWN))
            continue
        language = "en" if is_english else detect_language(content.raw_text)
        pages.append(page_of(document, content.title, language))
        if reading.keep_leads:
            leads.append(content.text[:LEAD_CHARACTERS])
    characters = characters[tokens.lengths > 0]
    tokens = replace(tokens, offsets=sorted_distinct(tokens.offsets))
    return Batch(pages, skipped, tokens, fingerprints_of(tokens), leads, characters, number_dumps)


def _as_given(document: Document, content: Content) -> str:
    """A row of text that turns out to be HTML is parsed, and yet it is markup to its corpus."""
    origin = origin_of(document)
    if isinstance(origin, Body) and isinstance(origin.data, str) and not origin.name:
        return origin.data if origin.content_type in ("", "text/plain") else content.raw_text
    return content.raw_text


def page_of(document: Document, title: str, language: str) -> Page:
    fields = document.fields or None
    return Page(document.id, title, document.url, document.status, fields, language)


def merged(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Join small batches, because every later step pays for each batch's vocabulary."""
    parts: list[Batch] = []
    for batch in batches:
        parts.append(batch)
        if sum(len(part.tokens.numbers) for part in parts) >= _MERGED_TOKENS:
            yield _joined(parts)
            parts = []
    if parts:
        yield _joined(parts)


def _joined(parts: list[Batch]) -> Batch:
    if len(parts) == 1:
        return parts[0]
    return Batch(
        [page for part in parts for page in part.pages],
        [skip for part in parts for skip in part.skipped],
        joined([part.tokens for part in parts]),
        np.concatenate([part.fingerprints for part in parts]),
        [lead for part in parts for lead in part.leads],
        np.concatenate([part.characters for part in parts]),
        [page for part in parts for page in part.number_dumps],
        joined_embeddings([part.embeddings for part in parts]),
    )


def joined_embeddings(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    present = [part for part in parts if part is not None]
    if len(sizes := sorted({part.shape[1] for part in present})) > 1:
        raise OutliersError(
            f"the embeddings have {listed([f'{size:,}' for size in sizes])} numbers; "
            "use one model for all"
        )
    return np.concatenate(present) if present else None


def fingerprints_of(tokens: Tokens) -> np.ndarray:
    hashes = tokens.lexicon.hashes.astype("<u4")[tokens.numbers].data
    digests = b"".join(
        blake2b(hashes[start:end], digest_size=8).digest()
        for start, end in pairwise(tokens.offsets.tolist())
    )
    return np.frombuffer(digests, dtype="<u8")
