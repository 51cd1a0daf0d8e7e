"""What a ranking gives back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

from outliers.ranking.notebooks import InputRows, as_html, as_pandas
from outliers.text.document import Skipped


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """The verdict on one document."""

    rank: int
    """Its place, from 1 for the strangest."""
    id: str
    title: str
    dissimilarity: int
    """The count that the pairwise Z-tests gave it."""
    score: float
    """Higher is stranger."""
    outlier: bool
    reason: str
    duplicate_of: str | None = None
    """The id of the document that this one copies."""
    url: str | None = None
    """Where it was found, after any redirects."""
    status: int | None = None
    """The HTTP status, if it was fetched."""
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The input's own columns."""
    telling_words: tuple[str, ...] = ()
    """The words that the reason names as this document's own."""
    suggested: Any = field(default=None, hash=False)
    """In a ranking by group, the label of the group that it fits better."""


@dataclass(frozen=True, repr=False)
class Ranking(Sequence[Finding]):
    """A sequence of findings, strangest first."""

    _findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    method: str
    language: str
    threshold: float | None
    """The score above which documents were flagged; None when `top` chose them."""
    remarks: tuple[str, ...] = ()
    """Sentences on the collection as a whole, such as the number of its topics."""
    _is_grouped: bool = False
    _input_rows: InputRows = field(default_factory=InputRows, compare=False)

    @property
    def flagged(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self._findings if finding.outlier)

    def to_pandas(self) -> Any:
        """Return a pandas frame with a row for each input, skipped ones too.

        A frame, a series, a dataset or a list of strings keeps its order and its index, so
        `frame.join(ranking.to_pandas())` works. Documents come strangest first, indexed by id.
        """
        return as_pandas(self, self.skipped, self._input_rows)

    def _repr_html_(self) -> str:
        return as_html(self, len(self.skipped), self.remarks, self._input_rows)

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | Sequence[Finding]:
        return self._findings[index]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __repr__(self) -> str:
        return (
            f"<Ranking: {len(self)} ranked, {len(self.flagged)} flagged, "
            f"{len(self.skipped)} skipped>"
        )


def is_grouped(ranking: Ranking) -> bool:
    """Only then does the output have the key `suggested`."""
    return ranking._is_grouped
