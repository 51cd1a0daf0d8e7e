"""Refit the weights of `adaptive` and `semantic`: python scripts/fit_ranking.py DATA DOCS

DOCS is the folder that holds Debian's manuals, usually /usr/share/doc. With --held-out, it also
writes a model for each pool and site, fitted without it, for benchmark_ranking.py.
"""

import argparse
import json
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
from build_genres import FROM_POOLS, fit_genres
from ranking_data import SITES, Task, read_pool
from ranking_model import Example, fit_model
from ranking_training import ENGLISH_POOLS, OTHER_POOLS, Drawer

from outliers.jobs.ranking import load_domain, task_of
from outliers.ranking.kinds import Kinds, read_kinds
from outliers.ranking.methods.adaptive.fitting import evidence_of, sample_of
from outliers.ranking.methods.adaptive.model import MAX_FEATURE, WEIGHTS, Model
from outliers.ranking.methods.sampled import training_of
from outliers.ranking.options import RankOptions
from outliers.runtime.local_batches import read_locally

SEEDS = 24
SEMANTIC_SEEDS = 10
TASKS_A_SEED = 250
WITHOUT_VECTORS = {"one-source": 0.1, "salad": 0.4}
# Weights of tasks, which set the model's idea of what users bring.
MOSTLY_OUTLIERS = 0.65
TYPED_LIST = 1.6
CLEAN = 1.2
SITE = 1.5
FEW_OUTLIERS = 2.2
MANY_WITHOUT_DICTIONARY = 0.5


@cache
def kinds_of(data: Path, pools: frozenset[str]) -> Kinds:
    return read_kinds(fit_genres(data, pools))


def example_of(task: Task, method: str, data: Path) -> Example:
    options = RankOptions(method=method, mixed=task.mixed)
    domain = load_domain(task.dictionary, task.reference or None, options)
    prepared = task_of(read_locally(task.documents, options.reading, 1), domain, options)
    training, rows = training_of(prepared)
    # Genres that knew other pools would carry those into the models that must do without them.
    # Half of the tasks on resumes do without theirs too, as for a genre that the kinds lack.
    knows_genre = task.suite != "one-source" or len(task.documents) % 2
    kinds = kinds_of(data, task.sources & {"resumes"} if knows_genre else frozenset())
    # Some English tasks do without word vectors, since there are few pools in other languages.
    is_plain = len(task.documents) % 20 < 20 * WITHOUT_VECTORS.get(task.suite, 0)
    sample, _, families = sample_of(training, None if is_plain else kinds)
    evidence = evidence_of(training, sample, families)
    labels = np.zeros(len(sample.pages), dtype=bool)
    labels[families] = [prepared.collection.pages[row].id in task.outliers for row in rows]

    has_spam = any(id.startswith("spam/") for id in task.outliers)
    weight = SITE if task.suite == "site" else 1.0
    if not labels.any():
        weight *= CLEAN
    elif task.suite == "one-source" and 0.25 < labels.mean() < 1:
        weight *= MOSTLY_OUTLIERS
    if domain.dictionary and not domain.dictionary.examples and 0 < labels.mean() < 1:
        weight *= TYPED_LIST
    if labels.sum() > 14 and not (domain.dictionary or has_spam):
        weight *= MANY_WITHOUT_DICTIONARY
    elif 0 < labels.mean() < 0.06:
        weight *= FEW_OUTLIERS
    features = {name: values.astype(np.float32) for name, values in evidence.of_sample.items()}
    if not has_spam:
        # Or that cause would learn to flag whatever is off the topic and a little like spam.
        for name in features.keys() & {"spam", "spam_lead", "spam_nearby"}:
            features[name][labels] = -MAX_FEATURE
    return Example(evidence.context, features, labels, task.sources, weight)


def is_as_published(task: Task, data: Path) -> bool:
    """Whether its texts are the pools' own. Only those are embedded, since that takes long."""
    pools = [read_pool(data, name)[0] for name in task.sources & {*ENGLISH_POOLS, *OTHER_POOLS}]
    return all(any(pool.get(d.id) is d for pool in pools) for d in task.documents + task.reference)


def drawn_examples(data: Path, docs: Path, seed: int) -> list[Example]:
    drawer, examples = Drawer(data, docs, seed), []
    for _ in range(TASKS_A_SEED):
        task = drawer.task()
        examples.append(example_of(task, "adaptive", data))
        if seed < SEMANTIC_SEEDS and is_as_published(task, data):
            examples.append(example_of(task, "semantic", data))
    return examples


def save(model: Model, path: Path) -> None:
    """Write each innermost table on one line."""
    text = json.dumps(asdict(model), indent=1)
    text = re.sub(r"[{\[][^{}\[\]]*[}\]]", lambda table: json.dumps(json.loads(table[0])), text)
    path.write_text(text + "\n")


def fit_without(examples: list[Example], data: Path, folder: Path, source: str) -> None:
    kept = [example for example in examples if source not in example.sources]
    save(fit_model(kept), folder / f"{source}.json")
    if source in FROM_POOLS:
        fit_genres(data, frozenset(FROM_POOLS) - {source}).save(folder / f"{source}.npz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--held-out", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        draw = partial(drawn_examples, arguments.data, arguments.docs)
        examples = list(chain.from_iterable(pool.map(draw, range(SEEDS))))
        model = fit_model(examples)
        save(model, WEIGHTS)
        print(f"Fitted on {len(examples):,} collections; the cut-off is {model.cut}", flush=True)
        if folder := arguments.held_out:
            folder.mkdir(parents=True, exist_ok=True)
            sources = (*ENGLISH_POOLS, *OTHER_POOLS, *SITES)
            list(pool.map(partial(fit_without, examples, arguments.data, folder), sources))


if __name__ == "__main__":
    main()
