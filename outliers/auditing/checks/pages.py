"""Pages that do not belong, alone or as a flood."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from outliers.auditing.checks.wording import why
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.suspects import Verdict
from outliers.text.words.language import UNKNOWN, language_name
from outliers.text.words.terms import row_entries

_MIN_GROUP_SIMILARITY = 0.3
_MIN_NOTICE_SCORE = -2.5


def off_topic_pages(evidence: Evidence) -> Iterator[AuditFinding]:
    site, scores = evidence.site, evidence.scores
    worst = np.maximum(scores.spam, scores.stray)
    is_unusual = site.judged & (worst > _MIN_NOTICE_SCORE) & (worst <= 0)
    rows = np.flatnonzero(evidence.off_topic | is_unusual).tolist()
    verdicts = {row: _verdict(evidence, row) for row in rows}
    groups = _groups(evidence, {row: verdicts[row] for row in rows if evidence.off_topic[row]})
    for row, verdict in verdicts.items():
        detail = Detail(" ".join(evidence.blocks_of(row)), verdict.score, verdict.words)
        language = site.pages[row].language
        is_foreign = language not in (site.language, UNKNOWN)
        subject = f"The page is in {language_name(language)}, and" if is_foreign else "The page"
        if evidence.off_topic[row]:
            reason = f"{subject} {why(verdict, 'is not on any subject of this site')}."
            yield evidence.finding(row, "off-topic", "problem", reason, detail, groups.get(row))
        elif not is_foreign and not site.pages[row].leftover:
            reason = f"The page {why(verdict._replace(trade=''), 'is unusual for this site')}."
            yield evidence.finding(row, "off-topic", "notice", reason, detail)


def _verdict(evidence: Evidence, row: int) -> Verdict:
    scores = evidence.scores
    columns, counts = row_entries(evidence.words.own, row)
    is_spam = scores.spam[row] > -1
    trade, words = scores.baseline.telling_words(columns, scores.trades[row], is_spam, counts)
    return Verdict(float(scores.spam[row]), float(scores.stray[row]), trade, words)


def _groups(evidence: Evidence, verdicts: dict[int, Verdict]) -> dict[int, str]:
    """Join pages that copy or resemble each other, and those of one trade."""
    site, scores = evidence.site, evidence.scores
    rows = np.array(list(verdicts), dtype=int)
    is_close = scores.similarities[rows] >= _MIN_GROUP_SIMILARITY
    firsts: dict[str, int] = {}
    pairs = [
        (rows, site.originals[rows]),
        (np.repeat(rows, is_close.sum(axis=1)), scores.neighbours[rows][is_close]),
        (
            rows,
            [firsts.setdefault(v.trade, row) if v.trade else row for row, v in verdicts.items()],
        ),
    ]
    ends = np.hstack([np.array(pair, dtype=int) for pair in pairs])
    ends = ends[:, evidence.off_topic[ends[1]]]
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(site),) * 2)
    labels = connected_components(graph, directed=False)[1]
    members = defaultdict(list)
    for row in verdicts:
        members[labels[row]].append(row)
    names: dict[int, str] = {}
    for group in members.values():
        trades = Counter(verdicts[row].trade for row in group)
        trade = min(trades, key=lambda name: (-trades[name], name))
        example = min(map(site.path_of, group), key=lambda path: (len(path), path))
        name = f"Pages like {example}" + (f", which read like {trade}" if trade else "")
        names |= dict.fromkeys(group, name)
    return names
