"""Fits the verdict's network, and calibrates it."""

import numpy as np
from scipy.optimize import minimize

from parcferme.analyse.parse.verdict.model import KINDS, layer
from parcferme.analyse.text.vectors.static import Ids, Vectors
from parcferme.analyse.weights.probabilities import softmax

MEMBERS = 3
"""Networks from different seeds. Their scores are averaged, so they are stored as one wide network."""
WIDTH = 96
EPOCHS = 25
BATCH = 128
DROPOUT = 0.15
RATE = 0.005
DECAY = 0.3


def fit_network(table: Vectors, kinds: Ids, weights: Vectors) -> tuple[Vectors, Vectors]:
    """The hidden layer, for raw features, and the output layer."""
    centre, scale = table.mean(0), table.std(0) + 0.15
    members = [_fit_member((table - centre) / scale, kinds, weights, seed) for seed in range(MEMBERS)]
    hidden = unscaled(np.hstack([first for first, _ in members]), centre, scale)
    output = np.vstack([*(second[:-1] for _, second in members), sum(second[-1] for _, second in members)])
    return hidden, output / MEMBERS


def unscaled(weights: Vectors, centre: Vectors, scale: Vectors) -> Vectors:
    """A layer that was fitted to standardised features, for the raw ones."""
    raw = weights[:-1] / scale[:, None]
    return np.vstack([raw, weights[-1] - centre @ raw]).astype(np.float32)


def fit_calibration(scores: Vectors, kinds: Ids, weights: Vectors) -> Vectors:
    """A factor for all scores and a shift for each kind, which undo the made-up pages' share of each."""

    def loss(values: Vectors) -> float:
        probabilities = softmax(values[0] * scores.astype(float) + values[1:])[np.arange(len(kinds)), kinds]
        return float(np.sum(values[1:] ** 2) - weights @ np.log(probabilities + 1e-4))

    return minimize(loss, np.append(1.0, np.zeros(len(KINDS))), method="L-BFGS-B").x.astype(np.float32)


def _fit_member(table: Vectors, kinds: Ids, weights: Vectors, seed: int) -> tuple[Vectors, Vectors]:
    """AdamW, with dropout on the features."""
    random, truth = np.random.default_rng(seed), np.eye(len(KINDS), dtype=np.float32)[kinds]
    shapes = ((table.shape[1] + 1, WIDTH), (WIDTH + 1, len(KINDS)))
    first, second = layers = [random.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in layers] for _ in range(2))
    steps = EPOCHS * len(table) // BATCH
    for step in range(steps):
        batch = random.integers(len(table), size=BATCH)
        rows = table[batch] * (random.random((BATCH, table.shape[1]), np.float32) > DROPOUT) / (1 - DROPOUT)
        hidden = np.maximum(layer(rows, first), 0)
        error = (softmax(layer(hidden, second)) - truth[batch]) * weights[batch, None]
        back = error @ second[:-1].T * (hidden > 0)
        gradients = np.vstack([rows.T @ back, back.sum(0)]), np.vstack([hidden.T @ error, error.sum(0)])
        for values, mean, square, gradient in zip(layers, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            values -= RATE * (1 - step / steps) * (mean / (np.sqrt(square) + 1e-6) + DECAY * values)
    return first, second
