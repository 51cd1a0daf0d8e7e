"""Fit one of the filter's models to labelled lists: first the order, then the line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from search_lists import Task

from outliers.filtering.model import (
    BIAS,
    COHESION,
    STRENGTH,
    Likeness,
    Model,
    Signals,
    by_strength,
    linear,
    place_signals,
    probability,
    with_standings,
)

PAIRS = 30
ORDER_RIDGE = 3e-3
CUT_RIDGE = 5e-4
SOFTNESS = 0.4
"""The log-odds over which `keep` goes from no to yes, so that F1 has a gradient."""
LOG_LOSS = 0.1
"""Its weight beside F1."""
TOLERATED = 4
"""A list with no answer loses half its worth when this many of its results are kept."""
RECALL = {"answered": 60, "posts": 10, "search": 2}
"""The F-measure's beta squared, where it is not 1. To lose the only answer is the worst mistake."""
MIN_SLOPE = 0.5
"""Many results that count as irrelevant were only never judged, which flattens the fitted slope."""
STARTS = ((1, 0, -3), (1, -3, 0), (0, 0, 0), (-1, 1, -1))
"""The three parts' first biases. F1 has poor local optima, in which a part does nothing."""
ALWAYS = 20.0
"""The log-odds that switch off a part for which a form lists no signal."""
EITHER_SIGN = (
    *(BIAS, "results", "query length", "shortness"),
    *("mean shortness", "mean evidence", "mean opening", "mean cohesion"),
)
"""No other signal may count against a result."""


@dataclass(frozen=True)
class Example:
    task: Task
    rows: np.ndarray
    """Each result's place in the signals."""
    signals: Signals
    likeness: Likeness | None = None


@dataclass(frozen=True)
class Form:
    """The signals that each part of a model may use."""

    order: Sequence[str]
    answered: Sequence[str]
    leads: Sequence[str]
    suffices: Sequence[str]


def fit_model(examples: Sequence[Example], form: Form, suites: Mapping[str, float]) -> Model:
    """`suites` gives each suite's weight, which its lists share."""
    sizes = Counter(example.task.suite for example in examples)
    weights = np.array([suites[e.task.suite] / sizes[e.task.suite] for e in examples])
    if not form.order:
        return Model({}, {}, *_fit_cut(examples, [e.signals for e in examples], weights, form))
    own = [by_strength(with_standings(e.signals), e.signals[STRENGTH]) for e in examples]
    names = [name for name in own[0] if name.partition(",")[0] in form.order]
    alone = _fit_order(examples, own, weights, names)
    feedback = [e.likeness.feedback(linear(alone, s)) for e, s in zip(examples, own, strict=True)]
    both = [
        mine | by_strength(theirs, e.signals[STRENGTH])
        for e, mine, theirs in zip(examples, own, feedback, strict=True)
    ]
    more = [name for name in both[0] if name not in own[0] and not name.startswith(COHESION)]
    together = _fit_order(examples, both, weights, [*names, *more])
    placed = [
        place_signals(linear(together, mine), e.signals | theirs)
        for e, mine, theirs in zip(examples, both, feedback, strict=True)
    ]
    return Model(alone, together, *_fit_cut(examples, placed, weights, form))


def _matrix(example: Example, signals: Signals, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([signals[name] for name in names])[example.rows]


def _named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    pairs = zip(names, values.round(3).tolist(), strict=True)
    return {name: value for name, value in pairs if value}


def _fit_order(
    examples: Sequence[Example], signals: list[Signals], weights: np.ndarray, names: Sequence[str]
) -> dict[str, float]:
    """Logistic regression on pairs of a relevant and another result of one list."""
    chance, differences, shares = np.random.default_rng(0), [], []
    for example, mine, weight in zip(examples, signals, weights, strict=True):
        good, bad = example.task.places(True), example.task.places(False)
        if good and bad:
            rows, pairs = _matrix(example, mine, names), min(len(good) * len(bad), PAIRS)
            drawn = chance.choice(len(good) * len(bad), pairs, replace=False)
            differences.append(rows[good][drawn // len(bad)] - rows[bad][drawn % len(bad)])
            shares += [weight / pairs] * pairs
    x, each = np.vstack(differences), np.array(shares) / sum(shares)
    spread = np.sqrt(each @ x**2)
    x /= spread

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ fitted
        value = each @ np.logaddexp(0, -z) + ORDER_RIDGE * fitted @ fitted / 2
        return value, ORDER_RIDGE * fitted - (each * probability(-z)) @ x

    bounds = [(0, None)] * len(names)
    return _named(names, minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x / spread)


def _fit_cut(
    examples: Sequence[Example], signals: list[Signals], weights: np.ndarray, form: Form
) -> list[dict[str, float]]:
    """Maximise the mean over lists of a smooth F-measure of `keep`, less some log loss.

    Then minimise the log loss alone, by one slope on either side of the cut-off.
    """
    parts = [[BIAS, *names] for names in (form.answered, form.leads, form.suffices)]
    raw = [
        np.vstack([_matrix(e, s, names) for e, s in zip(examples, signals, strict=True)])
        for names in parts
    ]
    means = [np.append(0, x.mean(axis=0)[1:]) for x in raw]
    spreads = [np.append(1, x.std(axis=0)[1:]) for x in raw]
    xs = [(x - mean) / spread for x, mean, spread in zip(raw, means, spreads, strict=True)]
    ends = np.cumsum([len(names) for names in parts])[:-1]

    y = np.concatenate([example.task.relevant for example in examples]).astype(float)
    lists = np.repeat(np.arange(len(examples)), [len(example.rows) for example in examples])
    relevant, weights = np.bincount(lists, y), weights / weights.sum()
    each = (weights / np.bincount(lists))[lists]
    recall = np.array([RECALL.get(example.task.suite, 1) for example in examples])
    ridge = np.array([CUT_RIDGE * (name != BIAS) for names in parts for name in names])
    slack = TOLERATED * (relevant == 0)

    def odds(fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log-odds, and their derivative by each part."""
        answered, leads, suffices = map(np.matmul, xs, np.split(fitted, ends))
        good = np.logaddexp(leads, suffices)
        z = -np.logaddexp(-answered, -good)
        return z, np.exp(z - np.array([answered, 2 * good - leads, 2 * good - suffices]))

    def loss(fitted: np.ndarray, log_loss: float) -> tuple[float, np.ndarray]:
        z, routes = odds(fitted)
        kept = probability(z / SOFTNESS)
        whole = recall * relevant + np.bincount(lists, kept) + slack
        worth = ((1 + recall) * np.bincount(lists, kept * y) + slack) / whole
        value = log_loss * each @ (np.logaddexp(0, z) - y * z) - weights @ worth
        by_kept = (weights / whole)[lists] * (worth[lists] - (1 + recall)[lists] * y)
        by_z = by_kept * kept * (1 - kept) / SOFTNESS + log_loss * each * (probability(z) - y)
        slope = np.concatenate([(by_z * route) @ x for route, x in zip(routes, xs, strict=True)])
        return value + ridge * fitted @ fitted / 2, slope + ridge * fitted

    free = np.array([name in EITHER_SIGN for names in parts for name in names])
    bounds = [(None, None) if either else (0, None) for either in free]
    if not form.answered:
        bounds[0] = ALWAYS, ALWAYS
    if not form.suffices:
        bounds[-1] = -ALWAYS, -ALWAYS

    def descend(biases: tuple[float, ...]) -> OptimizeResult:
        start = 0.5 * ~free
        start[[0, *ends]] = biases
        for log_loss in (5 * LOG_LOSS, LOG_LOSS):  # The log loss is the smoother of the two.
            result = minimize(loss, start, log_loss, jac=True, bounds=bounds, tol=1e-7)
            start = result.x
        return result

    fitted = min(map(descend, STARTS), key=lambda result: result.fun).x
    found = []
    for names, values, mean, spread in zip(
        parts, np.split(fitted, ends), means, spreads, strict=True
    ):
        values = values / spread
        values[0] -= values @ mean
        found.append(_named(names, values))
    return [*found, _fit_slopes(odds(fitted)[0], y, each)]


def _fit_slopes(z: np.ndarray, y: np.ndarray, each: np.ndarray) -> dict[str, float]:
    sides = np.column_stack([z.clip(max=0), z.clip(min=0)])

    def loss(slopes: np.ndarray) -> float:
        return each @ (np.logaddexp(0, sides @ slopes) - y * (sides @ slopes))

    return _named(["below", "above"], minimize(loss, np.ones(2), bounds=[(MIN_SLOPE, 3)] * 2).x)
