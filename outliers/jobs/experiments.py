"""The paper's three series of trials (its Tables 3 to 5), drawn from any labelled collection."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.jobs.evaluation import Contender, Evaluation
from outliers.runtime.spool import Spool

# Each trial's relevant documents and outliers, and how many of those the paper found.
_SIZES = {
    "fewer": (
        *((4, 1, 0), (8, 2, 0), (12, 3, 2), (16, 4, 2), (20, 5, 3)),
        *((24, 6, 4), (32, 8, 5), (40, 10, 7), (60, 15, 8), (70, 30, 19)),
    ),
    "equal": (
        *((3, 3, 1), (5, 5, 2), (8, 8, 4), (12, 12, 7), (15, 15, 8)),
        *((20, 20, 12), (25, 25, 15), (30, 30, 17), (40, 40, 21), (50, 50, 27)),
    ),
    "more": (
        *((1, 4, 3), (2, 8, 7), (3, 12, 10), (4, 16, 12), (5, 20, 15)),
        *((6, 24, 18), (8, 32, 24), (10, 40, 30), (15, 60, 45), (30, 70, 49)),
    ),
}


class TrialSize(NamedTuple):
    series: str
    relevant: int
    outliers: int
    published: int


@dataclass(frozen=True)
class Trial:
    relevant: int
    outliers: int
    published: int
    """What the paper found in a trial of this size, on its own data."""
    found: dict[str, int]
    """By method, the outliers among the first n, where n is their number."""

    @property
    def documents(self) -> int:
        return self.relevant + self.outliers

    @property
    def chance(self) -> float:
        """What a random order would find on average."""
        return self.outliers**2 / self.documents


@dataclass(frozen=True)
class Experiments:
    series: dict[str, list[Trial]]
    remarks: list[str]


def run_experiments(
    documents: Spool,
    evaluation: Evaluation,
    methods: Sequence[Contender],
    progress: Callable[[list[TrialSize]], Iterable[TrialSize]],
) -> Experiments:
    """Run each trial that the collection is large enough for."""
    relevant, outliers = _pools(evaluation)
    plans = [TrialSize(name, *sizes) for name, trials in _SIZES.items() for sizes in trials]
    possible = [p for p in plans if p.relevant <= len(relevant) and p.outliers <= len(outliers)]
    series: dict[str, list[Trial]] = {name: [] for name in _SIZES}
    remarks = []
    for plan in progress(possible):
        draw = random.Random(f"{plan.relevant} {plan.outliers}")
        strays = draw.sample(outliers, plan.outliers)
        chosen = [documents[id] for id in sorted(strays + draw.sample(relevant, plan.relevant))]
        try:
            heads = {method.name: method.rank(chosen)[: plan.outliers] for method in methods}
        except OutliersError as error:
            remarks.append(f"The trial of {plan.relevant} + {plan.outliers} was left out: {error}")
            continue
        found = {name: sum(each.id in strays for each in head) for name, head in heads.items()}
        series[plan.series].append(Trial(plan.relevant, plan.outliers, plan.published, found))
    if len(possible) < len(plans):
        remarks.append(
            f"Only {len(possible)} of the {len(plans)} trials fit this collection: the largest "
            f"take 70 relevant documents or 70 outliers, and it has {len(relevant):,} and "
            f"{len(outliers):,}."
        )
    return Experiments(series, remarks)


def _pools(evaluation: Evaluation) -> tuple[list[str], list[str]]:
    """Draw only documents that every method can read, so that a trial has its stated size."""
    labels = evaluation.truth.is_outlier
    skipped = {skip.id for result in evaluation.results.values() for skip in result.ranking.skipped}
    ids = sorted(labels.keys() - skipped)
    return [id for id in ids if not labels[id]], [id for id in ids if labels[id]]
