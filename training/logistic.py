"""Logistic regression for the small models that need no other package."""

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.weights.probabilities import logistic

NEWTON_STEPS = 20


def fit_logistic(table: NDArray[np.float64], labels: NDArray[np.bool_], penalty: float) -> NDArray[np.float64]:
    """Logistic regression by Newton's method: weights for the raw signals, then the bias."""
    centre, scale = table.mean(0), table.std(0) + 0.01
    rows = np.column_stack([(table - centre) / scale, np.ones(len(table))])
    penalties = np.append(np.full(len(centre), penalty), 0.01)
    weights = np.zeros(len(penalties))
    for _ in range(NEWTON_STEPS):
        probability = logistic(rows @ weights)
        curvature = (rows.T * probability * (1 - probability)) @ rows + np.diag(penalties)
        weights -= np.linalg.solve(curvature, rows.T @ (probability - labels) + penalties * weights)
    raw = weights[:-1] / scale
    return np.append(raw, weights[-1] - centre @ raw)
