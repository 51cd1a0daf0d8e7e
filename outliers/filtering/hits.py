"""A search result before and after it is judged."""

from dataclasses import dataclass
from typing import NamedTuple


class Passage(NamedTuple):
    title: str
    text: str

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}".strip()


@dataclass(frozen=True, slots=True)
class Hit:
    """The verdict on one search result."""

    index: int
    """Its place in the input, from 0."""
    relevance: float
    """From 0 to 1. It does not depend on the input's order, and 0.5 is the usual cut-off."""
    keep: bool
    reason: str
