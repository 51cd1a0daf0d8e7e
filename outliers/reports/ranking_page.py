"""A ranking as one HTML page. Only its table grows with the collection, and that is plain data."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from outliers.files import PathLike
from outliers.jobs.exhibits import Exhibit
from outliers.jobs.ranking import Outcome
from outliers.phrases import listed, shortened
from outliers.ranking.findings import Finding, Ranking
from outliers.reports.data import to_json
from outliers.reports.map.atlas import map_collection
from outliers.reports.pages import web_link, write_page
from outliers.reports.ranking_charts import map_chart, score_chart
from outliers.reports.terminal import plain
from outliers.text.document import Skipped
from outliers.text.words.language import language_name
from outliers.text.words.passages import MarkedText

MAX_CARDS = 200
MAX_TABLE_ROWS = 250_000
_RUNNERS_UP = 2
_MAX_TITLE_LENGTH = 160
_CAUSES = {
    "unreachable": "The server did not answer, or answered with an error.",
    "forbidden": "The server or its robots.txt refused the request.",
    "gone": "The page is no longer there.",
    "unsupported": "Not a format that holds readable text.",
    "too-large": "Over the size limit.",
    "unreadable": "The file is damaged or locked.",
    "empty": "No words to judge.",
    "wall": "A log-in, cookie or bot check stands in for the page.",
    "needs-javascript": "The page is empty until its scripts run.",
}


@dataclass(frozen=True)
class Card:
    finding: Finding
    link: str | None
    passage: Sequence[MarkedText]
    copies: Sequence[Finding]


def findings_shown(ranking: Ranking) -> list[Finding]:
    """Return those that get a card, for which the page needs exhibits."""
    originals = [finding for finding in ranking if finding.duplicate_of is None]
    flagged = [finding for finding in originals if finding.outlier]
    return flagged[:MAX_CARDS] + [each for each in originals if not each.outlier][:_RUNNERS_UP]


def write_ranking_page(
    outcome: Outcome, exhibits: dict[str, Exhibit], names: Sequence[str], path: PathLike
) -> None:
    """`names` are those of the sources."""
    ranking = outcome.ranking
    originals = [finding for finding in ranking if finding.duplicate_of is None]
    flagged = [finding for finding in originals if finding.outlier]
    shown = findings_shown(ranking)
    copies = _copies_by_original(ranking)
    cards = [_card(each, exhibits.get(each.id), copies.get(each.id, ()), path) for each in shown]
    anchors = {finding.id: f"rank-{finding.rank}" for finding in shown}
    atlas = map_collection(outcome.collection, outcome.analyzer, list(anchors))
    groups = [(finding, copies[finding.id]) for finding in originals if finding.id in copies]
    write_page(
        path,
        "ranking.html",
        ranking=ranking,
        sources=listed([shortened(name, 80) for name in names], 3),
        language=language_name(ranking.language),
        outlier_count=len(ranking.flagged),
        copy_count=len(ranking) - len(originals),
        scores=score_chart(ranking),
        map=atlas and map_chart(ranking, atlas, anchors),
        mapped=len(atlas.places) if atlas else 0,
        cards=[card for card in cards if card.finding.outlier],
        without_card=max(len(flagged) - MAX_CARDS, 0),
        runners_up=[card for card in cards if not card.finding.outlier],
        groups=sorted(groups, key=lambda group: -len(group[1])),
        causes=_skipped_by_cause(ranking.skipped),
        table=_table_data(ranking),
        most_rows=MAX_TABLE_ROWS,
        text=_short_text,
    )


def _copies_by_original(ranking: Ranking) -> dict[str, list[Finding]]:
    copies = defaultdict(list)
    for finding in ranking:
        if finding.duplicate_of is not None:
            copies[finding.duplicate_of].append(finding)
    return dict(copies)


def _card(
    finding: Finding, exhibit: Exhibit | None, copies: Sequence[Finding], report: PathLike
) -> Card:
    link = web_link(finding.url or finding.id)
    if link is None and exhibit and exhibit.file:
        link = _file_link(exhibit.file, Path(report))
    passage = (
        [MarkedText(plain(text), marked) for text, marked in exhibit.passage] if exhibit else []
    )
    return Card(finding, link, passage, copies)


def _file_link(file: Path, report: Path) -> str:
    """A relative link still works when the folder is moved or shared."""
    try:
        relative = Path(os.path.relpath(file.resolve(), report.resolve().parent))
    except ValueError:  # Another drive.
        return file.as_uri()
    return "./" + quote(os.fsencode(relative.as_posix()))


def _skipped_by_cause(skipped: Sequence[Skipped]) -> list[tuple[str, str, list[Skipped]]]:
    kinds = defaultdict(list)
    for skip in skipped:
        kinds[skip.kind].append(skip)
    by_size = sorted(kinds, key=lambda kind: -len(kinds[kind]))
    return [(kind, _CAUSES.get(kind, ""), kinds[kind]) for kind in by_size]


def _table_data(ranking: Ranking) -> Markup:
    """Return the rows as `ranking.js` unpacks them. Each distinct reason is written once."""
    reasons: dict[str, int] = defaultdict(count().__next__)
    ranked: list[list[Any]] = [
        [
            plain(finding.id),
            _short_text(finding.title),
            round(finding.score, 2),
            finding.dissimilarity,
            finding.outlier + 2 * (finding.duplicate_of is not None),
            reasons[finding.reason],
            *([finding.url] if finding.url and finding.url != finding.id else []),
        ]
        for finding in ranking[:MAX_TABLE_ROWS]
    ]
    skipped = [
        [plain(skip.id), skip.kind, reasons[skip.reason]]
        for skip in ranking.skipped[:MAX_TABLE_ROWS]
    ]
    data = to_json({"ranked": ranked, "skipped": skipped, "reasons": list(map(plain, reasons))})
    # With no "<" in it, nothing can end the script element or open a comment there.
    return Markup(data.replace("<", "\\u003c"))


def _short_text(text: str, width: int = _MAX_TITLE_LENGTH) -> str:
    return plain(shortened(text, width))
