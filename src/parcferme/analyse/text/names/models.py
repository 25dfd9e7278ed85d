"""The linear models that judge a name from all its mentions. Trained by `training/names/judges.py`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parcferme.analyse.weights.files import Arrays, load_weights

_EDGE = 0.005


def logit(probability: ArrayLike) -> NDArray[np.float64]:
    """Bounded, so that a certain tagger can still be overruled."""
    share = np.asarray(probability, float)
    logits: NDArray[np.float64] = np.log((share + _EDGE) / (1 - share + _EDGE))
    return logits


def probabilities(model: str, features: ArrayLike) -> NDArray[np.float64]:
    """For each row of features, the probability of each of the model's answers."""
    weights = _weights()[model]
    scores = np.asarray(features, float).reshape(-1, len(weights) - 1) @ weights[:-1] + weights[-1]
    shares: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def empty_list_confidence() -> float:
    return float(_weights()["empty"])


def _weights() -> Arrays:
    return load_weights("names", dict)
