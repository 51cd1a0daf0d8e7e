"""Measure ranking on labelled pools and sites: python scripts/benchmark_ranking.py DATA HELD_OUT

HELD_OUT is the folder that `fit_ranking.py --held-out` wrote: each pool and site is scored by
weights and genres that were fitted without it. Figures are means within each pool, then over
pools. A skipped document counts as ranked last.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from ranking_data import Task, pool_tasks, site_tasks, typed_tasks, unmatched_tasks
from ranking_kinds import judge_kinds

from outliers import Ranking, rank
from outliers.ranking.counting import SCORE_OF_EVEN_ODDS
from outliers.ranking.kinds import Genres, Kinds, bundled_kinds, read_kinds
from outliers.ranking.methods import METHODS
from outliers.ranking.methods.adaptive import fitting
from outliers.ranking.methods.adaptive.model import Model, bundled_model

MEASURES = ("precision", "AUROC", "F1", "recall", "false flags")
NEVER_FITTED_ON = "resumes-2"
DRAWN_AT_RANDOM = ("varied", "varied-clean")
CHANCES = (0, 0.02, 0.1, 0.3, 0.6, 1)


@cache
def suites_of(data: Path) -> dict[str, list[Task]]:
    suites = defaultdict(list)
    for task in (*pool_tasks(data), *unmatched_tasks(data), *typed_tasks(data), *site_tasks(data)):
        suites[task.suite].append(task)
    return suites


@cache
def without(folder: Path, source: str) -> tuple[Model, Kinds]:
    if source == NEVER_FITTED_ON:
        return bundled_model(), bundled_kinds()
    genres = folder / f"{source}.npz"
    kinds = read_kinds(Genres.load(genres)) if genres.exists() else bundled_kinds()
    return Model.load(folder / f"{source}.json"), kinds


def run(task: Task, method: str, held_out: Path) -> Ranking:
    model, kinds = without(held_out, task.pool)
    with patch.multiple(fitting, bundled_model=lambda: model, bundled_kinds=lambda: kinds):
        guide = {"dictionary": task.dictionary, "like": task.reference or None}
        return rank(task.documents, method=method, mixed=task.mixed, **guide)


def measure(task: Task, ranking: Ranking) -> list[float]:
    truth = np.array([each.id in task.outliers for each in (*ranking, *ranking.skipped)])
    flags = np.arange(len(truth)) < len(ranking.flagged)
    count, rest, hits = truth.sum(), (~truth).sum(), (flags & truth).sum()
    return [
        truth[:count].mean() if count and rest else np.nan,
        truth.cumsum()[~truth].mean() / count if count and rest else np.nan,
        2 * hits / (flags.sum() + count) if count else np.nan,
        hits / count if count else np.nan,
        (flags.sum() - hits) / rest if rest else np.nan,
    ]


def report(arguments: argparse.Namespace, job: tuple[str, str]) -> tuple[str, list, list]:
    suite, method = job
    by_pool, by_share, kinds, scores = defaultdict(list), defaultdict(list), [], []
    for task in suites_of(arguments.data)[suite]:
        ranking = run(task, method, arguments.held_out)
        by_pool[task.pool].append(figures := measure(task, ranking))
        kinds += judge_kinds(arguments.data, task, ranking)
        if suite in DRAWN_AT_RANDOM:
            scores += [(finding.score, finding.id in task.outliers) for finding in ranking]
        if suite == "elsewhere" and task.pool == NEVER_FITTED_ON:
            by_share[
                f"{round(20 * len(task.outliers) / len(task.documents)) / 20:.0%} outliers"
            ].append(figures)

    def line(name: str, figures: np.ndarray) -> str:
        return f"{name:28} {method:9}" + "".join(f"{x:12.3f}" for x in figures).replace(
            "nan", "  -"
        )

    means = {pool: np.mean(rows, axis=0) for pool, rows in sorted(by_pool.items())}
    lines = [line(suite, np.mean(list(means.values()), axis=0))]
    if arguments.by_pool or suite.startswith("site"):
        lines += [line(f"  {pool}", figures) for pool, figures in means.items()]
    lines += [line(f"  {NEVER_FITTED_ON}, {s}", np.mean(r, axis=0)) for s, r in by_share.items()]
    return "\n".join(lines), kinds, scores


def print_calibration(scores: list[tuple[float, bool]]) -> None:
    values, truth = np.transpose(scores)
    chances = 1 / (1 + np.exp(SCORE_OF_EVEN_ODDS - values))
    for low, high in pairwise(CHANCES):
        if (rows := (low < chances) & (chances <= high)).any():
            said, found = chances[rows].mean(), truth[rows].mean()
            print(f"{rows.sum():6} pages score {said:.1%} on average; {found:.1%} are outliers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/ and sites/")
    parser.add_argument("held_out", type=Path)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=["adaptive"])
    parser.add_argument("--suites", nargs="+", help="default: all")
    parser.add_argument("--by-pool", action="store_true")
    arguments = parser.parse_args()
    suites = arguments.suites or suites_of(arguments.data)
    jobs = [(suite, method) for suite in suites for method in arguments.methods]
    print(" " * 38 + "".join(f"{name:>12}" for name in MEASURES))
    kinds, scores = [], []
    with ProcessPoolExecutor() as pool:
        for lines, judged, scored in pool.map(partial(report, arguments), jobs):
            print(lines, flush=True)
            kinds += judged
            scores += scored
    named = [is_right for is_right in kinds if is_right is not None]
    if named:
        share, right = len(named) / len(kinds), np.mean(named)
        print(f"A kind is named for {share:.0%} of flagged outliers, rightly for {right:.1%}")
    if scores and len(arguments.methods) == 1:
        print_calibration(scores)


if __name__ == "__main__":
    main()
