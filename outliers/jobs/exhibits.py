"""What a report shows of a finding beside its verdict: a passage, and the file it came from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from outliers.errors import OutliersError
from outliers.ranking.findings import Finding
from outliers.sources.loading import Documents
from outliers.sources.rereading import read_again
from outliers.text.content import Body
from outliers.text.document import content_of, origin_of
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.passages import MarkedText, telling_passage


@dataclass(frozen=True)
class Exhibit:
    passage: list[MarkedText]
    file: Path | None


def gather_exhibits(
    findings: Sequence[Finding], documents: Documents, analyzer: Analyzer
) -> dict[str, Exhibit]:
    """Read these findings' documents again. One that has gone meanwhile gets no exhibit."""
    words = {finding.id: finding.telling_words for finding in findings}
    exhibits = {}
    with suppress(OutliersError):
        for document in read_again(documents, words):
            content = content_of(document)
            if content.problem:
                content = content_of(document, "all")
            if content.problem:
                continue
            origin = origin_of(document)
            exhibits[document.id] = Exhibit(
                telling_passage(content.blocks, words[document.id], analyzer),
                origin.data if isinstance(origin, Body) and isinstance(origin.data, Path) else None,
            )
    return exhibits
