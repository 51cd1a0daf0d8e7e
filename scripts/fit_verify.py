"""Fit verification's weights on the tuning sites, and write them into the package.

Usage: python scripts/fit_verify.py DATA_FOLDER
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from verify_cases import Case, made_up_cases, read_cases, truncations

from outliers.scrapers.verifying.checks import vewra
from outliers.scrapers.verifying.checks.batch_features import batch_features
from outliers.scrapers.verifying.checks.comparison import FieldComparison
from outliers.scrapers.verifying.flattening import clipped, text_of
from outliers.scrapers.verifying.model import field_statistics
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.traits import traits_of
from outliers.scrapers.verifying.model.weights import WEIGHTS_FILE, LogisticModel

NAMED_BY_A_CHECK = {"markup", "half empty"}
PARTLY_HEALTHY = "a third from other field"
MIN_WEIGHT = 0.03


def texts(values: tuple[str, ...]) -> list[str]:
    return [clipped(text) for text in map(text_of, values) if text]


@cache
def statistics_of(good: tuple[str, ...]) -> FieldStatistics:
    return FieldStatistics(good)


def examples(cases: list[Case]) -> Iterator[tuple[dict[str, float], bool]]:
    """Each case serves twice: whole, and with the few good values that a repair has."""
    draw = random.Random(0)
    for case in cases:
        good = tuple(texts(case.good))
        for known, taken in ((good, 8), (good[: draw.choice([1, 2, 4, 8])], 3)):
            unseen = [value for value in dict.fromkeys(texts(case.new)) if value not in known]
            for value in unseen[:taken] if known else ():
                yield statistics_of(known).features(traits_of(value)), case.broken


def fit(found: list[tuple[dict[str, float], bool]], ridge: float) -> LogisticModel:
    """Logistic regression in which no feature may count in a value's favour."""
    names = list(found[0][0])
    x = np.array([[1, *features.values()] for features, _ in found], dtype=float)
    y = np.array([broken for _, broken in found], dtype=float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, penalised = x @ w, np.r_[0, w[1:]]
        cost = (np.logaddexp(0, log_odds) - y * log_odds).sum() + ridge * penalised @ penalised
        return cost, x.T @ (1 / (1 + np.exp(-log_odds)) - y) + 2 * ridge * penalised

    bounds = [(None, None), *[(0, None)] * len(names)]
    base, *fitted = minimize(loss, np.zeros(x.shape[1]), jac=True, bounds=bounds).x
    weights = {n: round(w, 2) for n, w in zip(names, fitted, strict=True) if w >= MIN_WEIGHT}
    return LogisticModel(round(base, 2), weights)


def comparable(cases: list[Case]) -> Iterator[tuple[tuple[str, ...], list[str], bool]]:
    for case in cases:
        good, new = tuple(texts(case.good)), texts(case.new)
        if len(good) >= 15 and len(new) >= 5:
            yield good, new, case.broken


def best_penalty(cases: list[Case]) -> vewra.Penalty:
    """Search a grid for the most right answers, as the paper did."""
    found = [(vewra.measure(good, new), broken) for good, new, broken in comparable(cases)]
    grid = product([1, 1.25, 1.5, 2, 2.5, 3, 4], [0.25, 0.5, 0.75, 0.9], [0.02, 0.05, 0.1, 0.2])
    return max(
        (vewra.Penalty(*values) for values in grid),
        key=lambda p: sum(
            (e.statistic(p) >= vewra.CRITICAL_VALUE) == broken for e, broken in found
        ),
    )


def main(folder: Path) -> None:
    real = read_cases(folder, tuning=True)
    cases = [case for case in real if case.kind not in NAMED_BY_A_CHECK]
    cases += [case for case in truncations(real) if case.kind == "first word only"][::2]
    cases += made_up_cases(seed=0, shops=25)
    cases += made_up_cases(seed=1, shops=120, only="brand")
    whole = [case for case in cases if case.kind != PARTLY_HEALTHY]
    value_model = fit(list(examples(whole)), ridge=10)
    field_statistics.VALUE_MODEL = value_model  # The batch's features build on it.
    batches = [
        (batch_features(FieldComparison(statistics_of(good), new)), broken)
        for good, new, broken in comparable(cases)
    ]
    fitted = {"value": value_model, "batch": fit(batches, ridge=0.15), "vewra": best_penalty(real)}
    WEIGHTS_FILE.write_text(json.dumps(fitted, default=asdict, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
