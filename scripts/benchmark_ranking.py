"""Measure the ranking methods on labelled pools: python scripts/benchmark_ranking.py DATA

Figures are means within each pool, then over pools. A skipped document counts as ranked last.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from ranking_data import Task, all_tasks

from outliers import Dictionary, rank
from outliers.ranking.methods import METHODS
from outliers.ranking.options import DEFAULT_MODEL

MINILM_PEERS = ("minilm-centroid", "minilm-neighbours")


def run(task: Task, method: str) -> tuple[list[str], set[str]]:
    """Return the ids, strangest first, and the flagged ones."""
    if method in MINILM_PEERS:
        return run_minilm(task, method)
    like = task.reference if task.reference and method == "semantic" else None
    dictionary = task.typed
    if task.reference and not like:
        dictionary = Dictionary.build(task.reference)
    mixed = True if task.suite == "mixed" else None
    ranking = rank(task.documents, dictionary=dictionary, like=like, method=method, mixed=mixed)
    ids = [finding.id for finding in ranking] + [skip.id for skip in ranking.skipped]
    return ids, {finding.id for finding in ranking.flagged}


def run_minilm(task: Task, method: str) -> tuple[list[str], set[str]]:
    """The usual recipes, fitted on the reference if there is one. They flag a tenth."""
    from outliers.jobs.encoder import load_encoder
    from outliers.text.batches import LEAD_CHARACTERS

    encode = load_encoder(DEFAULT_MODEL)
    vectors, known = (
        encode([document.text[:LEAD_CHARACTERS] for document in documents])
        for documents in (task.documents, task.reference or task.documents)
    )
    if method == "minilm-centroid":
        closeness = vectors @ known.mean(axis=0)
    else:
        closeness = np.sort(vectors @ known.T)[:, -5 if task.reference else -6]
    ids = [task.documents[row].id for row in np.argsort(closeness)]
    return ids, set(ids[: len(ids) // 10])


def measure(task: Task, ids: list[str], flagged: set[str]) -> list[float]:
    share_flagged = len(flagged) / len(ids)
    if not task.outliers:
        return [np.nan, np.nan, np.nan, share_flagged]
    truth, count = np.array([id in task.outliers for id in ids]), len(task.outliers)
    auroc = truth.cumsum()[~truth].mean() / count
    f1 = 2 * len(flagged & task.outliers) / (len(flagged) + count)
    return [truth[:count].mean(), auroc, f1, share_flagged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/")
    parser.add_argument(
        "--methods", nargs="+", choices=[*METHODS, *MINILM_PEERS], default=["adaptive", "paper"]
    )
    parser.add_argument("--suites", nargs="+", help="default: all")
    parser.add_argument("--seed", type=int, default=2026, help="for the tasks that are drawn")
    arguments = parser.parse_args()
    suites: dict[str, list[Task]] = defaultdict(list)
    for task in all_tasks(arguments.data, arguments.seed):
        suites[task.suite].append(task)

    print(f"{'suite':16} {'method':18} precision  AUROC     F1 flagged  precision by pool")
    for suite in arguments.suites or suites:
        for method in arguments.methods:
            by_pool = defaultdict(list)
            for task in suites[suite]:
                by_pool[task.pool].append(measure(task, *run(task, method)))
            means = {pool: np.mean(rows, axis=0) for pool, rows in sorted(by_pool.items())}
            figures = " ".join(f"{mean:6.3f}" for mean in np.mean(list(means.values()), axis=0))
            pools = ", ".join(f"{pool} {mean[0]:.2f}" for pool, mean in means.items())
            print(f"{suite:16} {method:18}    {figures}   {pools}", flush=True)


if __name__ == "__main__":
    main()
