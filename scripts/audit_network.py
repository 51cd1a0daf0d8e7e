"""Fit one of the audit's networks, which outliers/auditing/model.py describes."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from outliers.auditing.model import Features, Network, are_open

STARTS = 5
"""The networks from several starts are averaged, which is steadier than any one."""
PENALTY = 5e-4
LINEAR_PENALTY = 1e-2
STEPS = 120
BOUNDS = {"+": (0, None), "-": (None, 0)}


def fit_network(features: Features, truth: np.ndarray, weights: np.ndarray, hinges: int) -> Network:
    """A feature whose name starts with "+" can only raise the score, and with "-" only lower it."""
    values = np.array(list(features.values()), float).T
    centre = (values[truth].mean(axis=0) + values[~truth].mean(axis=0)) / 2
    spread = np.sqrt((values[truth].var(axis=0) + values[~truth].var(axis=0)) / 2) + 1e-3
    values = np.column_stack([(values - centre) / spread, np.ones(len(values))])
    penalty = PENALTY if hinges else LINEAR_PENALTY
    shape = (values.shape[1], 1 + hinges)
    bounds = [BOUNDS.get(name[0], (None, None)) for name in [*features, "bias"]]

    def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        matrix = vector.reshape(shape)
        units = values @ matrix
        opened = are_open(units)
        logits = np.einsum("ij,ij->i", units, opened)
        total = weights @ np.logaddexp(0, np.where(truth, -logits, logits))
        gradient = values.T @ (opened * (weights * (expit(logits) - truth))[:, None])
        gradient[:-1] += 2 * penalty * matrix[:-1]
        return total + penalty * (matrix[:-1] ** 2).sum(), gradient.ravel()

    settings = {"jac": True, "options": {"maxiter": STEPS}}
    settings["bounds"] = [bound for bound in bounds for _ in range(shape[1])]
    starts = np.random.default_rng(0).normal(0, 0.3, (STARTS, np.prod(shape)))
    found = [minimize(loss, start, **settings).x.reshape(shape) / STARTS for start in starts]
    matrix = np.hstack([sum(one[:, :1] for one in found), *(one[:, 1:] for one in found)])
    inputs = matrix[:-1] / spread[:, None]
    rows = zip(features, inputs.round(3).tolist(), strict=True)
    return {
        "inputs": {name.lstrip("+-"): row for name, row in rows if any(row)},
        "biases": (matrix[-1] - centre @ inputs).round(3).tolist(),
    }
