"""What goes into a reader and what comes out of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from outliers.text.blocks import split_blocks
from outliers.text.pages.problems import Problem

Extract = Literal["main", "all"]


class Body(NamedTuple):
    """A document before it is parsed. A path is read by whichever process parses it."""

    data: str | bytes | Path
    content_type: str = ""
    """A Content-Type header, which may be wrong; empty when there is none."""
    name: str = ""
    """A file name or URL, whose ending hints at the format."""


@dataclass(frozen=True)
class Content:
    """What was read from a document."""

    raw_text: str = ""
    """The text with its white space as found, and a `BREAK` between blocks."""
    title: str = ""
    description: str = ""
    """The description and keywords meta tags."""
    problem: Problem | None = None

    @cached_property
    def blocks(self) -> tuple[str, ...]:
        """Paragraphs, headings, cells and the like in reading order, white space collapsed."""
        return split_blocks(self.raw_text)

    @property
    def text(self) -> str:
        return "\n".join(self.blocks)


class ReadError(Exception):
    """Raised by a reader, and turned into the document's `problem`."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.problem = Problem(name, reason)
