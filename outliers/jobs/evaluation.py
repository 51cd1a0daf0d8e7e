"""Rank one labelled collection by several methods, and measure each."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from outliers.errors import OutliersError
from outliers.evaluation.measures import Confusion, Curve
from outliers.jobs.ranking import load_domain, rank_documents
from outliers.ranking.findings import Ranking
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain
from outliers.runtime.spool import Spool
from outliers.sources.label_matching import Truth
from outliers.text.document import Document

_WARM_UP_DOCUMENTS = 6


@dataclass(frozen=True)
class Contender:
    options: RankOptions
    domain: Domain

    @property
    def name(self) -> str:
        return self.options.method

    def rank(self, documents: Iterable[Document]) -> Ranking:
        return rank_documents(documents, self.domain, self.options).ranking


@dataclass(frozen=True)
class Result:
    """One method's showing."""

    confusion: Confusion
    curve: Curve
    seconds: float
    ranking: Ranking


@dataclass(frozen=True)
class Evaluation:
    results: dict[str, Result]
    truth: Truth


def prepare_methods(
    options: Sequence[RankOptions], dictionary: str | None, like: Iterable[Document] | None
) -> list[Contender]:
    examples = None if like is None else Spool(like)
    return [Contender(each, load_domain(dictionary, examples, each)) for each in options]


def evaluate(documents: Spool, truth: Truth, methods: Iterable[Contender]) -> Evaluation:
    results = {}
    for method in methods:
        _warm_up(method, documents)
        started = time.perf_counter()
        ranking = method.rank(documents)
        seconds = time.perf_counter() - started
        results[method.name] = Result(*measure(ranking, truth.is_outlier), seconds, ranking)
    return Evaluation(results, truth)


def measure(ranking: Ranking, is_outlier: Mapping[str, bool]) -> tuple[Confusion, Curve]:
    """Judge the labelled documents. Skipped ones tie for last place and are not flagged."""
    findings = [finding for finding in ranking if finding.id in is_outlier]
    skipped = [skip.id for skip in ranking.skipped if skip.id in is_outlier]
    truth = np.array([is_outlier[id] for id in [finding.id for finding in findings] + skipped])
    flags = np.array([finding.outlier for finding in findings] + [False] * len(skipped))
    keys = [(finding.dissimilarity, finding.score) for finding in findings]
    keys += [(-1, 0.0)] * len(skipped)
    _, levels = np.unique(np.array(keys), axis=0, return_inverse=True)
    return Confusion.of(truth, flags), Curve.of(truth, levels.ravel())


def _warm_up(method: Contender, documents: Spool) -> None:
    """Load libraries and word lists off the clock, or the first method would pay for all."""
    alone = replace(method, options=replace(method.options, jobs=1))
    with suppress(OutliersError):  # So few may be unfit to rank; the real run will say.
        alone.rank(islice(documents, _WARM_UP_DOCUMENTS))
