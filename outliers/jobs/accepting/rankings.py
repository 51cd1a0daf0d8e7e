"""Apply an accept file to a ranking."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from outliers.jobs.accepting.accepted import OFF_TOPIC, Accepted, AcceptedFinding
from outliers.jobs.checking import may_fail_a_check
from outliers.jobs.ranking import Outcome
from outliers.ranking.findings import Ranking
from outliers.text.batches import Batch
from outliers.text.document import Skipped, problem_of
from outliers.text.words.sketches import sketch_of

DEAD_LINK, UNREAD = "dead-link", "unread"


@dataclass(frozen=True)
class Reviewed:
    ranking: Ranking
    """Accepted pages and their copies have lost their flag. Their rank and score stay."""
    accepted: Accepted
    passed: Collection[str] = frozenset()
    """The ids of those pages, and of accepted skips."""

    @property
    def open_skips(self) -> list[Skipped]:
        return [skip for skip in self.ranking.skipped if skip.id not in self.passed]


def apply_accepted(outcome: Outcome, accepted: Accepted) -> Reviewed:
    ranking = outcome.ranking
    if not accepted:
        return Reviewed(ranking, accepted)
    flagged = ranking.flagged
    sketches = page_sketches(outcome, {each.id for each in flagged if accepted.findings})
    originals = {
        finding.duplicate_of or finding.id
        for finding in flagged
        if accepted.covers(finding.id, finding.url, OFF_TOPIC, sketches.get(finding.id, ""))
    }
    passed = {each.id for each in flagged if (each.duplicate_of or each.id) in originals}
    passed |= {s.id for s in ranking.skipped if accepted.covers(s.id, None, kind_of_skip(s), "")}
    findings = tuple(
        replace(each, outlier=False, reason=f"accepted; {each.reason}")
        if each.id in passed
        else each
        for each in ranking
    )
    skipped = tuple(
        replace(skip, reason=f"accepted; {skip.reason}") if skip.id in passed else skip
        for skip in ranking.skipped
    )
    pages = [*((each.id, each.url) for each in ranking), *((skip.id, None) for skip in skipped)]
    remarks = (*ranking.remarks, *accepted.remarks(pages, (OFF_TOPIC, DEAD_LINK, UNREAD)))
    ranking = replace(ranking, _findings=findings, skipped=skipped, remarks=remarks)
    return Reviewed(ranking, accepted, passed)


def entries_to_offer(
    outcome: Outcome, reviewed: Reviewed, limit: int
) -> dict[str, AcceptedFinding]:
    """Return, by id, the entries that would accept the first outliers and the first skips."""
    entry_for = reviewed.accepted.entry_for
    flagged = [each for each in reviewed.ranking.flagged if each.duplicate_of is None][:limit]
    sketches = page_sketches(outcome, {each.id for each in flagged})
    entries = {
        each.id: entry_for(each.id, OFF_TOPIC, each.title or each.reason, sketches[each.id])
        for each in flagged
    }
    for skip in list(filter(may_fail_a_check, reviewed.open_skips))[:limit]:
        entries[skip.id] = entry_for(skip.id, kind_of_skip(skip), problem_of(skip).reason, "")
    return entries


def kind_of_skip(skip: Skipped) -> str:
    return DEAD_LINK if skip.kind == "gone" else UNREAD


def page_sketches(outcome: Outcome, ids: Collection[str]) -> Mapping[str, str]:
    """Sketch pages from the words that were ranked, so that none is read a second time."""
    if not ids:
        return {}
    pages = outcome.collection.pages
    rows = [row for row, page in enumerate(pages) if page.id in ids]
    parts = outcome.collection.map_rows(_sketches, np.array(rows, dtype=int))
    sketches = (sketch for part in parts for sketch in part)
    found = {pages[row].id: sketch for row, sketch in zip(rows, sketches, strict=True)}
    return dict.fromkeys(ids, "") | found  # A page with no words has no row.


def _sketches(batch: Batch, rows: np.ndarray) -> list[str]:
    """What counts as template depends on the other pages, so it is put back."""
    texts = [""] * len(rows)
    for tokens in filter(None, (batch.tokens, batch.template_tokens)) if len(rows) else ():
        part = tokens.take(rows).compacted()
        words = part.lexicon.words()
        for place, numbers in enumerate(np.split(part.numbers, part.offsets[1:-1])):
            texts[place] += "".join(f"{words[number]} " for number in np.unique(numbers).tolist())
    return list(map(sketch_of, texts))
