"""Turns a model's probability into a confidence: how often such an answer was right on held-out articles."""

import math
from collections.abc import Iterable

_LIMIT = 0.995
"""A few hundred labels cannot show that an answer is surer than this."""


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _LIMIT), _LIMIT)
    return math.log(probability / (1 - probability))


def calibrated(probability: float, curve: Iterable[float]) -> float:
    """`curve` is the slope and intercept of Platt scaling."""
    slope, intercept = curve
    return round(1 / (1 + math.exp(-slope * log_odds(probability) - intercept)), 2)
