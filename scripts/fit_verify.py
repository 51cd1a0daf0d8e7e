"""Fit the weights in outliers/scrapers/verifying/weights.py, on the tuning sites alone.

Usage: python scripts/fit_verify.py DATA_FOLDER

It also prints the best values for VEWRA's `Penalty`.
"""

import random
import sys
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from verify_cases import Case, made_up_cases, read_cases, truncations

from outliers.scrapers.verifying import habits, vewra, weights
from outliers.scrapers.verifying.checks.batch_features import batch_features
from outliers.scrapers.verifying.checks.comparison import FieldComparison
from outliers.scrapers.verifying.flattening import clipped, text_of
from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.traits import traits_of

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


def fit(found: list[tuple[dict[str, float], bool]], ridge: float) -> tuple[float, dict[str, float]]:
    """Logistic regression in which no departure may count in a value's favour."""
    names = list(found[0][0])
    x = np.array([[1, *features.values()] for features, _ in found], dtype=float)
    y = np.array([broken for _, broken in found], dtype=float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, penalised = x @ w, np.r_[0, w[1:]]
        cost = (np.logaddexp(0, log_odds) - y * log_odds).sum() + ridge * penalised @ penalised
        return cost, x.T @ (1 / (1 + np.exp(-log_odds)) - y) + 2 * ridge * penalised

    bounds = [(None, None), *[(0, None)] * len(names)]
    base, *fitted = minimize(loss, np.zeros(x.shape[1]), jac=True, bounds=bounds).x
    return base, {n: round(w, 2) for n, w in zip(names, fitted, strict=True) if w >= MIN_WEIGHT}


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


def source(prefix: str, base: float, fitted: dict[str, float]) -> str:
    lines = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in fitted.items())
    return f"\n{prefix}_BASE = {base:.2f}\n{prefix}_WEIGHTS = {{\n{lines}}}\n"


def main(folder: Path) -> None:
    real = read_cases(folder, tuning=True)
    cases = [case for case in real if case.kind not in NAMED_BY_A_CHECK]
    cases += [case for case in truncations(real) if case.kind == "first word only"][::2]
    cases += made_up_cases(seed=0, shops=25)
    cases += made_up_cases(seed=1, shops=120, only="brand")
    whole = [case for case in cases if case.kind != PARTLY_HEALTHY]
    base, fitted = fit(list(examples(whole)), ridge=10)
    habits.VALUE_BASE, habits.VALUE_WEIGHTS = base, fitted  # The batch's signs build on these.
    batches = [
        (batch_features(FieldComparison(statistics_of(good), new)), broken)
        for good, new, broken in comparable(cases)
    ]
    Path(weights.__file__).write_text(
        '"""The log-odds that a value is foreign and that a batch is broken.\n\n'
        'Written by scripts/fit_verify.py.\n"""\n'
        + source("VALUE", base, fitted)
        + source("BATCH", *fit(batches, ridge=0.15)),
        encoding="utf-8",
    )
    print(best_penalty(real))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
