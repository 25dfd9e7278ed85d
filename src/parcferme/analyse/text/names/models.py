"""The linear models that judge a name from all its mentions. Trained by `training/names/judges.py`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import softmax

_EDGE = 0.005


def logit(probability: ArrayLike) -> NDArray[np.float64]:
    """Bounded, so that a certain tagger can still be overruled."""
    share = np.asarray(probability, float)
    return np.asarray(np.log((share + _EDGE) / (1 - share + _EDGE)), np.float64)


def probabilities(model: str, features: ArrayLike) -> NDArray[np.float64]:
    """For each row of features, the probability of each of the model's answers."""
    weights = _weights()[model]
    scores = np.asarray(features, float).reshape(-1, len(weights) - 1) @ weights[:-1] + weights[-1]
    return softmax(np.asarray(scores, np.float64))


def empty_list_confidence() -> float:
    return float(_weights()["empty"])


def _weights() -> Arrays:
    return load_weights("names", dict)
