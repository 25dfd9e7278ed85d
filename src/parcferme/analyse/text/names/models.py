"""The linear models that judge a name from all its mentions. Trained by `training/names/judges.py`."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.weights.files import Arrays, load_weights

_EDGE = 0.005


def logit(probability: float) -> float:
    """Bounded, so that a certain tagger can still be overruled."""
    return log((probability + _EDGE) / (1 - probability + _EDGE))


def chances(model: str, features: Sequence[Sequence[float]]) -> NDArray[np.float64]:
    """For each row of features, the probability of each of the model's answers."""
    weights = _weights()[model]
    scores = np.array(features, float).reshape(-1, len(weights) - 1) @ weights[:-1] + weights[-1]
    shares: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def empty_list_confidence() -> float:
    return float(_weights()["empty"])


def _weights() -> Arrays:
    return load_weights("names", dict)
