"""What an audit gives back."""

from dataclasses import dataclass, field
from typing import Literal

from outliers.text.document import Skipped

FindingKind = Literal[
    "cloaked",
    "hidden",
    "off-topic",
    "links",
    "passage",
    "title",
    "dead-link",
    "placeholder",
    "language",
    "thin",
    "orphan",
    "copy",
]
"""Worst first."""
Level = Literal["problem", "notice"]


@dataclass(frozen=True, slots=True)
class Detail:
    """What a report and an accept file need of a finding. It is not part of the library."""

    text: str = ""
    """All the text at fault, of which the excerpt may be only the start."""
    strength: float = 0.0
    """Orders findings of one kind."""
    words: tuple[str, ...] = ()
    """The words that gave it away."""
    before: str = ""
    after: str = ""
    linked_from: tuple[str, ...] = ()
    title: str = ""
    url: str | None = None
    path: str = ""
    """The page's short name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditFinding:
    """One thing that is wrong with one page."""

    id: str
    kind: FindingKind
    level: Level
    """A problem calls for action, and a notice for a look."""
    reason: str
    excerpt: str
    """The text or the links at fault."""
    group: str | None = None
    """The name that findings with one cause share."""
    _detail: Detail = field(default=Detail(), repr=False, compare=False)


@dataclass(frozen=True, repr=False)
class Audit:
    findings: tuple[AuditFinding, ...]
    """Worst first. A page may have several."""
    skipped: tuple[Skipped, ...]
    remarks: tuple[str, ...] = ()
    """Sentences on the site as a whole."""
    _pages_read: int = 0

    def __repr__(self) -> str:
        problems = sum(finding.level == "problem" for finding in self.findings)
        return (
            f"<Audit: {problems} problems, {len(self.findings) - problems} notices, "
            f"{len(self.skipped)} skipped>"
        )


def detail_of(finding: AuditFinding) -> Detail:
    return finding._detail


def pages_read(audit: Audit) -> int:
    return audit._pages_read
