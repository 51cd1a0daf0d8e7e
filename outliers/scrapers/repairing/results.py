"""What a repair returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

RepairStatus = Literal["intact", "repaired", "unresolved"]


@dataclass(frozen=True)
class Candidate:
    """A place on the new page that may hold a field."""

    selector: str
    values: list[str]
    score: float
    """From 0 to 1: this place's share of the odds, beside all others and "nowhere"."""
    reason: str


@dataclass(frozen=True)
class Sighting:
    """Where a known-good value now sits, be it in an attribute, a script or a longer text."""

    value: str
    page: int
    """Counts the new pages from 1."""
    path: str
    context: str


@dataclass(frozen=True)
class Fix:
    """One field's outcome. An unresolved field has no selector and no values."""

    status: RepairStatus
    selector: str | None
    values: list[str]
    """Each match's text or attribute, white space collapsed, over the new pages in order."""
    candidates: list[Candidate]
    """Best first. An intact field has none."""
    reason: str
    old_selector: str
    old_values: list[str]
    """Up to 20 of the good values."""
    sightings: list[Sighting]
    """Where an unresolved field's old values now sit."""


@dataclass(frozen=True)
class Fixes(Mapping[str, Fix]):
    """A `Fix` for each field, by name."""

    _fields: dict[str, Fix]
    each: Fix | None
    """The outcome for the selector of the repeated record, if one was given."""
    records: list[dict[str, list[str]]]
    """The resolved fields' values: one record a new page, or one a match of `each`."""

    def __getitem__(self, name: str) -> Fix:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)
