"""Fits one small network with Adam, dropout and weight averaging."""

import numpy as np

from parcferme.analyse.parse.body.letters import Floats
from parcferme.analyse.parse.body.model import Network

WIDTHS = (96, 32, 1)
BATCH = 256
STEPS = 4000
RATE = 0.003
DECAY = 0.3
INPUT_DROPOUT = 0.35
AVERAGING = 0.0015


def fit_network(rows: Floats, labels: Floats, weights: Floats, seed: int) -> Network:
    """Rows are drawn in proportion to their weights, so no time is spent on those that hardly count."""
    random = np.random.default_rng(seed)
    draws = random.choice(len(rows), (STEPS, BATCH), p=weights / weights.sum(dtype=np.float64))
    sample = rows[draws[:100].ravel()]
    centre, scale = sample.mean(0), sample.std(0) + 0.15
    masks = (random.random((16 * BATCH, rows.shape[1])) > INPUT_DROPOUT) / scale / (1 - INPUT_DROPOUT)
    masks = masks.astype(np.float32)
    parameters = []
    for inputs, outputs in zip((rows.shape[1], *WIDTHS), WIDTHS, strict=False):
        parameters += [
            random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        ]
    speeds, spreads = [np.zeros_like(p) for p in parameters], [np.zeros_like(p) for p in parameters]
    averages = [p.copy() for p in parameters]
    for step, drawn in enumerate(draws, 1):
        offset = random.integers(15 * BATCH)
        gradients = _gradients(parameters, (rows[drawn] - centre) * masks[offset : offset + BATCH], labels[drawn])
        rate = RATE * min(1, step / 100) * (1.1 - step / STEPS)
        for parameter, gradient, speed, spread, average in zip(
            parameters, gradients, speeds, spreads, averages, strict=True
        ):
            # The small constant keeps the moments of a dead unit from becoming denormal, which is slow.
            speed += 0.1 * (gradient + 1e-12 - speed)
            spread += 0.01 * (gradient * gradient + 1e-16 - spread)
            parameter -= rate * (speed / (np.sqrt(spread) + 1e-6) + DECAY * parameter)
            average += max(AVERAGING, 4 / (step + 3)) * (parameter - average)
    averages[0] /= scale[:, None]
    averages[1] -= centre @ averages[0]
    return tuple(zip(averages[::2], averages[1::2], strict=True))


def _gradients(parameters: list[Floats], rows: Floats, labels: Floats) -> list[Floats]:
    values = [rows]
    for weights, bias in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        values.append(np.maximum(values[-1] @ weights + bias, 0))
    error = ((1 + np.tanh((values[-1] @ parameters[-2] + parameters[-1]) / 2)) / 2 - labels[:, None]) / len(rows)
    gradients: list[Floats] = []
    for depth in reversed(range(len(values))):
        gradients[:0] = [values[depth].T @ error, error.sum(0)]
        if depth:
            error = error @ parameters[2 * depth].T * (values[depth] > 0)
    return gradients
