"""Turns a model's probability into a confidence: how often such an answer was right on held-out articles."""

import math
from collections.abc import Iterable

from parcferme.analyse.weights.probabilities import logistic

_LIMIT = 0.995
"""A few hundred labels cannot show that an answer is surer than this."""


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _LIMIT), _LIMIT)
    return math.log(probability / (1 - probability))


def calibrated(probability: float, curve: Iterable[float], signals: Iterable[float] = ()) -> float:
    """Platt scaling. `curve` is a slope for the log odds, one for each of `signals`, and the intercept."""
    inputs = (log_odds(probability), *signals, 1)
    return round(logistic(float(sum(slope * value for slope, value in zip(curve, inputs, strict=True)))), 2)


def after_reading(declared: float, read: float, usual: float) -> float:
    """Updates the probability of a `declared` label with the model's, by Bayes' rule. `usual` is the model's prior."""
    return logistic(log_odds(declared) + log_odds(read) - log_odds(usual))
