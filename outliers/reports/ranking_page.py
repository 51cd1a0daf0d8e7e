"""A ranking as one HTML page. Only its table grows with the collection, and that is plain data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from outliers.files import PathLike
from outliers.jobs.accepting.accepted import OFF_TOPIC
from outliers.jobs.accepting.rankings import Reviewed, entries_to_offer
from outliers.jobs.exhibits import files_of, gather_exhibits, possible_spam
from outliers.jobs.ranking import Outcome
from outliers.phrases import listed, shortened
from outliers.ranking.findings import Finding, Ranking
from outliers.reports.accepting import AcceptForm
from outliers.reports.map.atlas import map_collection
from outliers.reports.page_links import PageLinks, left_its_site
from outliers.reports.pages import script_data, web_link, write_page
from outliers.reports.ranking_charts import map_chart, score_chart
from outliers.reports.ranking_table import short_text, table_data
from outliers.reports.terminal import plain
from outliers.sources.loading import Documents
from outliers.text.document import Skipped
from outliers.text.words.language import language_name
from outliers.text.words.passages import MarkedText

MAX_CARDS = 200
MAX_ACCEPTED_CARDS = 50
MAX_OFFERED = 10_000
MAX_TABLE_ROWS = 250_000
_RUNNERS_UP = 2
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
    passage: Sequence[MarkedText]
    copies: Sequence[Finding]
    has_changed: bool
    """It was accepted, with other words."""


def write_ranking_page(
    outcome: Outcome, reviewed: Reviewed, documents: Documents, form: AcceptForm, path: PathLike
) -> None:
    ranking, passed = reviewed.ranking, reviewed.passed
    originals = [finding for finding in ranking if finding.duplicate_of is None]
    flagged = [finding for finding in originals if finding.outlier]
    accepted = [finding for finding in originals if finding.id in passed]
    fitting = [each for each in originals if not each.outlier and each.id not in passed]
    sections = flagged[:MAX_CARDS], accepted[:MAX_ACCEPTED_CARDS], fitting[:_RUNNERS_UP]
    shown = [finding for section in sections for finding in section]
    passages = gather_exhibits(shown, documents, outcome.analyzer)
    copies = _copies_by_original(ranking)
    cards, accepted_cards, runners_up = (
        [
            Card(
                each,
                [MarkedText(plain(text), marked) for text, marked in passages.get(each.id, ())],
                copies.get(each.id, ()),
                each.outlier and reviewed.accepted.has_changed(each.id, each.url, OFF_TOPIC),
            )
            for each in section
        ]
        for section in sections
    )
    anchors = {finding.id: f"rank-{finding.rank}" for finding in shown}
    atlas = map_collection(outcome.collection, outcome.analyzer, list(anchors))
    groups = [(finding, copies[finding.id]) for finding in originals if finding.id in copies]
    links = _links(outcome, reviewed, documents, path)
    entries = entries_to_offer(outcome, reviewed, MAX_OFFERED)

    def offer(id: str) -> str | None:
        return form.offer([entries[id]]) if id in entries else None

    names = [source.file.label if source.file else source.name for source in documents.sources]
    write_page(
        path,
        "ranking.html",
        ranking=ranking,
        sources=listed([shortened(name, 80) for name in names], 3),
        language=language_name(ranking.language),
        outlier_count=len(ranking.flagged),
        accepted_count=sum(finding.id in passed for finding in ranking),
        copy_count=len(ranking) - len(originals),
        scores=score_chart(ranking, passed),
        map=atlas and map_chart(ranking, passed, atlas, anchors),
        mapped=len(atlas.places) if atlas else 0,
        flagged=flagged,
        cards=cards,
        accepted=accepted,
        accepted_cards=accepted_cards,
        accepted_skips=[skip for skip in ranking.skipped if skip.id in passed],
        runners_up=runners_up,
        groups=sorted(groups, key=lambda group: -len(group[1])),
        causes=_skipped_by_cause(reviewed.open_skips),
        passed=passed,
        form=form,
        entries_of=lambda pages: [entries[page.id] for page in pages if page.id in entries],
        link_of=links.of,
        unsafe=links.unsafe,
        left_its_site=left_its_site,
        table=script_data(table_data(reviewed, MAX_TABLE_ROWS, links, anchors, offer)),
        most_rows=MAX_TABLE_ROWS,
        text=short_text,
    )


def _links(outcome: Outcome, reviewed: Reviewed, documents: Documents, path: PathLike) -> PageLinks:
    ranking, passed = reviewed.ranking, reviewed.passed
    ids = [finding.id for finding in ranking] + [skip.id for skip in ranking.skipped]
    files = files_of(ids, documents)
    every_link = PageLinks(path, files)
    suspects = [f for f in ranking if (f.outlier or f.id in passed) and every_link.of(f)]
    on_the_web = {each.id for each in suspects if web_link(every_link.of(each))}
    unsafe = possible_spam({each.id for each in suspects}, on_the_web, outcome.collection)
    return PageLinks(path, files, unsafe | {each.id for each in suspects if left_its_site(each)})


def _copies_by_original(ranking: Ranking) -> dict[str, list[Finding]]:
    copies = defaultdict(list)
    for finding in ranking:
        if finding.duplicate_of is not None:
            copies[finding.duplicate_of].append(finding)
    return dict(copies)


def _skipped_by_cause(skipped: Sequence[Skipped]) -> list[tuple[str, str, list[Skipped]]]:
    kinds = defaultdict(list)
    for skip in skipped:
        kinds[skip.kind].append(skip)
    by_size = sorted(kinds, key=lambda kind: -len(kinds[kind]))
    return [(kind, _CAUSES.get(kind, ""), kinds[kind]) for kind in by_size]
