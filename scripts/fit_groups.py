"""Fit the weights that tell a row which fits no group: python scripts/fit_groups.py DATA"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
from group_tasks import ENGLISH, TUNED_ON, Row, drawn_rows
from sklearn.linear_model import LogisticRegression

from outliers import Document
from outliers.jobs.given import Given
from outliers.jobs.ranking import groups_of, task_of
from outliers.ranking.groups.analysis import analyse
from outliers.ranking.groups.strays import WEIGHTS, Features
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain
from outliers.runtime.local_batches import read_locally

TASKS = 200
STRAY_POOLS = ("resumes", *(pool for pool in TUNED_ON if pool in ENGLISH))


def draw_task(data: Path, draw: random.Random) -> list[Row]:
    pool = draw.choice([*TUNED_ON, *STRAY_POOLS[1:]])
    largest = round(10 * 12 ** draw.random())
    count = draw.choice([2, 3, 4, 5, 25 if pool == "turkish" else 8])
    sizes = [largest, *(max(round(largest * draw.random()), 3) for _ in range(count - 1))]
    if count > 3 and draw.random() < 0.5:
        sizes[-2:] = draw.choices([1, 1, 2], k=2)
    far = [name for name in STRAY_POOLS if name != pool]
    is_far = pool in ENGLISH and draw.random() < 0.7
    shares = draw.uniform(0, 0.08), draw.uniform(0, 0.05)
    rows = drawn_rows(data, pool, draw, sizes, *shares, far if is_far else ())
    # Strays need not be as long as the rest, and some collections are of short texts.
    if (cut := draw.choice([None, None, "strays", "members"])) and pool != "turkish":
        rows = [
            _cut_short(row, draw) if (row.truth is None) == (cut == "strays") else row
            for row in rows
        ]
    # A stray may have no label, or one of its own, as a spam page has its own folder.
    for place, row in enumerate(rows):
        if draw.random() < 0.05:
            rows[place] = row._replace(label=None)
        elif row.truth is None and draw.random() < 0.05:
            rows[place] = row._replace(label=row.document.id)
    return rows


def _cut_short(row: Row, draw: random.Random) -> Row:
    words = row.document.text.split()[: draw.randint(25, 80)]
    return row._replace(document=Document(row.document.id, " ".join(words)))


def features_of(rows: list[Row]) -> tuple[Features, np.ndarray]:
    given = Given([row.document for row in rows], None, [row.label for row in rows], None)
    options = RankOptions(by=given.by)
    task = task_of(read_locally(given.documents, options.reading, 1), Domain(), options)
    analysis = analyse(task, groups_of(task.collection, given.by))
    strays = {row.document.id for row in rows if row.truth is None}
    pages = np.setdiff1d(task.collection.distinct, task.foreign)
    features = {name: one[analysis.places[pages]] for name, one in analysis.stray_features.items()}
    return features, np.array([task.collection.pages[page].id in strays for page in pages])


def fit(examples: list[tuple[Features, np.ndarray]], names: list[str]) -> dict:
    usable = [(features, truth) for features, truth in examples if set(names) <= set(features)]
    x = np.vstack([np.column_stack([features[name] for name in names]) for features, _ in usable])
    y = np.concatenate([truth for _, truth in usable])
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000).fit(x, y)
    return dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/")
    data, draw = parser.parse_args().data, random.Random(0)
    examples = [features_of(draw_task(data, draw)) for _ in range(TASKS)]
    names = list(max((features for features, _ in examples), key=len))
    lacking = [(), ("vectors_shortfall",), ("vectors_shortfall", "meaning_gap")]
    models = [fit(examples, [name for name in names if name not in some]) for some in lacking]
    WEIGHTS.write_text(json.dumps(models, indent=1) + "\n")


if __name__ == "__main__":
    main()
