"""All that is measured of a collection's rows against its groups."""

from dataclasses import dataclass

import numpy as np

from outliers.ranking.groups.comparison import NO_GROUP, Comparison, Rows, compare
from outliers.ranking.groups.labels import Groups
from outliers.ranking.groups.strays import Features, stray_features
from outliers.ranking.groups.views import Views, views_of
from outliers.ranking.scores import Task


@dataclass(frozen=True)
class Analysis:
    views: Views
    rows: Rows
    places: np.ndarray
    """For each page, its place among the `rows`."""
    comparison: Comparison
    stray_features: Features


def analyse(task: Task, groups: Groups) -> Analysis:
    collection, count = task.collection, len(groups.labels)
    texts = collection.sample(collection.distinct, len(collection.pages))
    text_numbers = np.zeros(len(collection.pages), dtype=int)
    text_numbers[texts] = np.arange(len(texts))
    keys = text_numbers[collection.originals] * count + groups.numbers[: len(collection.pages)]
    distinct = np.unique(keys[collection.ranked])
    labels, columns = distinct % count, np.full(count, NO_GROUP)
    columns[groups.compared] = np.arange(len(groups.compared))
    rows = Rows(distinct // count, columns[labels])
    views = views_of(task, texts, len(groups.compared))
    comparison = compare(views, rows, len(groups.compared))
    features = stray_features(views, rows, comparison, (labels > 0) & (rows.groups == NO_GROUP))
    places = np.searchsorted(distinct, keys).clip(max=len(distinct) - 1)
    return Analysis(views, rows, places, comparison, features)
