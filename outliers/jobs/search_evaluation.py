"""Filter judged searches by several methods, and measure each beside the engine's own order."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from outliers.errors import OutliersError
from outliers.evaluation.measures import Confusion
from outliers.evaluation.search_measures import BestThreshold, ListMeasures, best_threshold
from outliers.filtering.hits import Hit
from outliers.jobs.evaluation import Contender
from outliers.jobs.filtering import filter_search
from outliers.phrases import listed, shortened
from outliers.sources.qrels import Qrels
from outliers.sources.search.entries import Search
from outliers.sources.search.topics import topic_of

BASELINE = "engine"


@dataclass(frozen=True)
class JudgedSearch:
    search: Search
    judgements: Mapping[str, int]
    grades: list[int | None]
    """For each result; None for one that was not judged."""


@dataclass(frozen=True)
class SearchScorecard:
    confusion: Confusion
    """Kept against relevant, over the results of all searches."""
    lists: list[ListMeasures]
    seconds: float | None
    best: BestThreshold | None


@dataclass(frozen=True)
class SearchEvaluation:
    results: dict[str, SearchScorecard]
    searches: list[JudgedSearch]
    unjudged_topics: list[str]
    unsearched_topics: list[str]


def evaluate_searches(
    searches: Sequence[Search], qrels: Qrels, methods: Iterable[Contender]
) -> SearchEvaluation:
    topics = _topics(searches, qrels)
    judged = [
        _judged(search, qrels.topics[topic])
        for search, topic in zip(searches, topics, strict=True)
        if topic in qrels.topics
    ]
    _require_overlap(judged, topics, qrels)
    # The engine's results have no relevance, and so no best threshold.
    as_given = [[Hit(place, 0, True, "") for place in range(len(each.grades))] for each in judged]
    results = {BASELINE: _measured(judged, as_given, None)}
    for method in methods:
        _order(judged[0].search, method)  # Libraries and word lists load off the clock.
        started = time.perf_counter()
        orders = [_order(each.search, method) for each in judged]
        results[method.name] = _measured(judged, orders, time.perf_counter() - started)
    unjudged, unsearched = set(topics) - qrels.topics.keys(), qrels.topics.keys() - set(topics)
    return SearchEvaluation(results, judged, sorted(unjudged), sorted(unsearched))


def _topics(searches: Sequence[Search], qrels: Qrels) -> list[str]:
    """A lone search with no qid takes the only topic there is."""
    if len(searches) == len(qrels.topics) == 1 and not searches[0].id:
        return list(qrels.topics)
    return [topic_of(search, place) for place, search in enumerate(searches, 1)]


def _judged(search: Search, judgements: Mapping[str, int]) -> JudgedSearch:
    """A document that is listed twice is relevant only the first time."""
    grades: list[int | None] = []
    seen: set[str] = set()
    for entry in search.entries:
        name = entry.id if entry.id in judgements else entry.url
        grades.append(0 if name in seen and name in judgements else judgements.get(name))
        seen.add(name)
    return JudgedSearch(search, judgements, grades)


def _require_overlap(judged: Sequence[JudgedSearch], topics: Sequence[str], qrels: Qrels) -> None:
    if not judged:
        raise OutliersError(
            f"{qrels.source} judges topic {listed(list(qrels.topics), 3)}, "
            f"but the results are for {listed(topics, 3) or 'none'}"
        )
    if all(grade is None for each in judged for grade in each.grades):
        theirs = shortened(next(iter(judged[0].judgements)), 80)
        ours = listed([shortened(entry.id, 80) for entry in judged[0].search.entries], 1)
        raise OutliersError(
            f"{qrels.source} judges none of the results; it names {theirs}, "
            f"and the results are {ours or 'empty'}"
        )


def _order(search: Search, method: Contender) -> list[Hit]:
    return filter_search(search, method.domain, method.options)


def _measured(
    judged: Sequence[JudgedSearch], orders: Sequence[list[Hit]], seconds: float | None
) -> SearchScorecard:
    lists, labels = [], []
    for each, order in zip(judged, orders, strict=True):
        grades = [each.grades[hit.index] or 0 for hit in order]
        lists.append(ListMeasures.of(grades, each.judgements.values()))
        labels += [grade > 0 for grade in grades]
    hits, relevant = [hit for order in orders for hit in order], np.array(labels)
    confusion = Confusion.of(relevant, np.array([hit.keep for hit in hits]))
    best = best_threshold(relevant, np.array([hit.relevance for hit in hits]))
    return SearchScorecard(confusion, lists, seconds, best)
