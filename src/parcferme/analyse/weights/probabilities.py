"""Turns a model's scores into probabilities, without overflow."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Float = TypeVar("Float", bound=np.floating[Any])

_MAX_EXPONENT = 80
"""Its exponential still fits in a float32."""


def softmax(scores: NDArray[Float], axis: int = -1) -> NDArray[Float]:
    """Probabilities that sum to 1 along `axis`."""
    powers = np.exp(scores - scores.max(axis, keepdims=True))
    probabilities: NDArray[Float] = powers / powers.sum(axis, keepdims=True)
    return probabilities


@overload
def logistic(log_odds: float) -> float: ...
@overload
def logistic(log_odds: NDArray[Float]) -> NDArray[Float]: ...
def logistic(log_odds: float | NDArray[Float]) -> float | NDArray[Float]:
    """The probability for these log-odds: a float for a number, an array for an array."""
    probability: NDArray[Float] = 1 / (1 + np.exp(np.minimum(-log_odds, _MAX_EXPONENT)))
    return probability if isinstance(log_odds, np.ndarray) else float(probability)
