"""A linear model stored as one row of scores (votes) for each token, so that running it is a look-up.

The much wider vectors that it was fitted on are needed only by `training/vectors/votes.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.vectors.static import Ids, Vectors

# Chosen on the working halves of the domain and type sets.
_LENGTH_POWER = 0.7
"""A sum is divided by the text's length to this power, so a long text is somewhat surer than a short one."""
_PRIOR_TOKENS = 10


def vote_weights(ids: Ids, emphasis: Vectors | None = None) -> Vectors:
    """The weight of each token of a text. A token that occurs n times counts the square root of n times in all."""
    emphasis = np.ones(len(ids), np.float32) if emphasis is None else emphasis
    ranks = np.sort(ids).searchsorted(ids)  # Counting by id would fill an array as long as the vocabulary.
    repeats = np.bincount(ranks, emphasis)[ranks]
    weights: Vectors = emphasis / np.sqrt(repeats) / (emphasis.sum() + _PRIOR_TOKENS) ** _LENGTH_POWER
    return weights.astype(np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Votes:
    steps: NDArray[np.int8]
    """A row for each token of the table, and a column for each label."""
    step: float

    @classmethod
    def stored_in(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["votes"], float(arrays["vote_step"]))

    def total(self, ids: Ids, weights: Vectors) -> Vectors:
        """Each label's score."""
        scores: Vectors = self.step * (weights @ self.steps.take(ids, axis=0).astype(np.float32))
        return scores

    def for_label(self, ids: Ids, label: int) -> Vectors:
        """Each token's vote."""
        votes: Vectors = np.float32(self.step) * self.steps[ids, label]
        return votes
