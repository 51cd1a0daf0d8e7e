"""The rows of the ranking report's table, as `ranking.js` unpacks them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

from outliers.jobs.accepting.rankings import Reviewed
from outliers.phrases import shortened
from outliers.ranking.findings import Finding
from outliers.reports.page_links import PageLinks
from outliers.reports.pages import web_link
from outliers.reports.terminal import plain
from outliers.text.document import Skipped

_MAX_TITLE_LENGTH = 160
_OUTLIER, _COPY, _ACCEPTED = 1, 2, 4


def table_data(
    reviewed: Reviewed,
    limit: int,
    links: PageLinks,
    anchors: Mapping[str, str],
    offer: Callable[[str], str | None],
) -> dict[str, Any]:
    """Each distinct reason is written once. `anchors` and `offer` take the id of an original."""
    findings, skipped = reviewed.ranking[:limit], reviewed.ranking.skipped[:limit]
    reasons: dict[str, int] = defaultdict(count().__next__)

    def extras(page: Finding | Skipped, original: str, url: str | None) -> list[dict[str, Any]]:
        """What few rows have. A web address that is its own link is not written again."""
        link = links.of(page)
        values = {
            "url": url if url != page.id else None,
            "link": None if link == web_link(url or page.id) else link or "",
            "card": anchors.get(original),
            "offer": offer(original),
        }
        given = {key: value for key, value in values.items() if value is not None}
        return [given] if given else []

    ranked = [
        [
            plain(each.id),
            short_text(each.title),
            round(each.score, 2),
            each.dissimilarity,
            _OUTLIER * each.outlier
            + _COPY * (each.duplicate_of is not None)
            + _ACCEPTED * (each.id in reviewed.passed),
            reasons[each.reason],
            *extras(each, each.duplicate_of or each.id, each.url),
        ]
        for each in findings
    ]
    skips = [
        [
            plain(skip.id),
            skip.kind,
            _ACCEPTED * (skip.id in reviewed.passed),
            reasons[skip.reason],
            *extras(skip, skip.id, None),
        ]
        for skip in skipped
    ]
    folders = [_shared_folder(f.id for f in findings), _shared_folder(f.url for f in findings)]
    return {
        "ranked": ranked,
        "skipped": skips,
        "reasons": list(map(plain, reasons)),
        "folders": list(dict.fromkeys(filter(None, folders))),
    }


def short_text(text: str, width: int = _MAX_TITLE_LENGTH) -> str:
    return plain(shortened(text, width))


def _shared_folder(names: Iterable[str | None]) -> str:
    """Names may be URLs, and a home page's may lack its last slash."""
    shared = os.path.commonprefix([f"{name}/" for name in names if name])  # noqa: RUF071
    return plain(shared[: max(shared.rfind("/"), shared.rfind("\\")) + 1])
