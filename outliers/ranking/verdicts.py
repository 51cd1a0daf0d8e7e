"""From scores to findings: their order, their flags and their reasons."""

from typing import Any

import numpy as np

from outliers.ranking.collection import Collection
from outliers.ranking.findings import Finding, Ranking
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Clues
from outliers.ranking.scores import Scores, shifted
from outliers.text.words.language import language_name

# Below the cut-off, only so many more findings name their words.
_EXPLAINED_BEYOND = 25


def rank_scores(
    collection: Collection, scores: Scores, language: str, options: RankOptions
) -> Ranking:
    junk = scores.junk
    pages = [*collection.pages, *junk.number_dumps]
    ranked = [*collection.ranked.tolist(), *range(len(collection.pages), len(pages))]
    rows = np.array(sorted(ranked, key=lambda row: pages[row].id), dtype=int)
    originals = (collection.originals if scores.originals is None else scores.originals)[rows]
    order = np.lexsort((-scores.values[originals], -scores.dissimilarities[originals]))
    rows, originals = rows[order], originals[order]

    values = shifted(scores.values[originals], scores.offset)
    threshold = options.threshold
    if threshold is None:
        threshold = float(shifted(scores.cut, scores.offset))
    flags = values > threshold
    if options.top is not None:
        flags = np.isin(originals, originals[: options.top])
    elif options.threshold is None:
        flags |= np.isin(originals, scores.foreign)

    # A copy gets its own clues, since a reason must be true of the very page.
    native = ~np.isin(originals, scores.foreign) & (rows < len(collection.pages))
    is_unusual = scores.values[originals] > np.median(scores.values[collection.distinct])
    is_near = np.cumsum(~flags) <= _EXPLAINED_BEYOND
    explained = np.sort(rows[native & (flags | (is_near & is_unusual))])
    clues = (
        dict(zip(explained.tolist(), scores.explain(explained), strict=True))
        if len(explained)
        else {}
    )
    # Of junk's words, only a known kind such as spam is worth naming.
    clues = {row: own for row, own in clues.items() if own.kind or row not in junk.reasons}
    wording = _Wording(collection, scores, clues, language)

    findings: list[Finding] = []
    columns = (rows, originals, flags, values, scores.dissimilarities[originals])
    for row, original, flag, score, count in zip(*(c.tolist() for c in columns), strict=True):
        page = pages[row]
        findings.append(
            Finding(
                rank=len(findings) + 1,
                id=page.id,
                title=page.title,
                dissimilarity=count,
                score=score,
                outlier=flag,
                reason=wording.reason(row, original, flag, count),
                duplicate_of=None if row == original else pages[original].id,
                url=page.url,
                status=page.status,
                fields=page.fields or {},
                telling_words=clues[row].has if row in clues else (),
                suggested=_suggestion(scores, original, flag),
            )
        )
    skipped = tuple(sorted(junk.still_skipped(collection), key=lambda skip: (skip.kind, skip.id)))
    cut = None if options.top is not None else threshold
    is_grouped = options.by is not None
    return Ranking(
        tuple(findings), skipped, options.method, language, cut, scores.remarks, is_grouped
    )


def _suggestion(scores: Scores, row: int, flagged: bool) -> Any:
    suggestion = scores.suggestions.get(row)
    return suggestion.label if suggestion and (flagged or suggestion.is_unlabelled) else None


class _Wording:
    def __init__(
        self,
        collection: Collection,
        scores: Scores,
        clues: dict[int, Clues],
        language: str,
    ) -> None:
        self._collection, self._clues, self._language = collection, clues, language
        self._foreign = set(scores.foreign.tolist())
        self._fitting = scores.fitting
        self._tally = scores.tally
        self._junk = scores.junk.reasons

    def reason(self, row: int, original: int, flagged: bool, count: int) -> str:
        pages, clues = self._collection.pages, self._clues.get(row)
        parts = []
        if row != original:
            fingerprints = self._collection.fingerprints
            exact = fingerprints[row] == fingerprints[original]
            parts.append(f"{'a' if exact else 'a near'} copy of {pages[original].id}")
        if row in self._junk:
            parts.append(self._junk[row])
            if clues:
                parts.append(f"{clues.kind} ({', '.join(clues.has)})")
        elif original in self._foreign:
            names = language_name(pages[original].language), language_name(self._language)
            parts.append("in another language: {}, not {}".format(*names))
        else:
            if not flagged:
                parts.append("below the cut-off" if clues else self._fitting(original))
            if clues and clues.misfit:
                parts.append(clues.misfit)
            if clues and clues.kind:
                instead = clues.instead and f", not {clues.instead}"
                parts.append(f"{clues.kind} ({', '.join(clues.has)}){instead}")
            elif clues and clues.has:
                parts.append("has " + ", ".join(clues.has))
            if clues and clues.lacks:
                parts.append("lacks " + ", ".join(clues.lacks))
        return "; ".join([*parts, self._tally.format(count)])
