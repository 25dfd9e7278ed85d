"""The default tier's vectors: one for each token, whatever its context. Built by `training/vectors`.

Letter case is folded. Translations lie close together, so a classifier trained in one language works in others.
"""

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.vectors.pieces import Pieces
from parcferme.analyse.weights.files import Arrays, load_weights

WIDTH = 128
OPENING_CHARS = 3200
"""The type and domain models read only this much of a text. With 2,500, more columns pass for reports."""
_CHUNK_TOKENS = 4096
"""Rows that are converted to floats at once. It bounds the memory that a long text takes."""

Vectors = NDArray[np.float32]
Ids = NDArray[np.intp]


class Table:
    def __init__(self, arrays: Arrays) -> None:
        self.pieces = Pieces(arrays)
        self._steps: NDArray[np.int8] = arrays["steps"]
        self._scales: Vectors = arrays["scales"].astype(np.float32)

    def __len__(self) -> int:
        return len(self._steps)

    def vectors(self, ids: Ids) -> Vectors:
        """One row for each token. Its length is the token's weight: short for "the", zero for an unknown letter."""
        rows: Vectors = self._steps.take(ids, axis=0).astype(np.float32)
        rows *= self._scales.take(ids)[:, None]
        return rows

    def mean(self, ids: Ids, emphasis: Vectors | None = None) -> Vectors:
        """The weighted mean at length 1, or zeros if no token is known. `emphasis` multiplies each token's weight."""
        weights = self._scales[ids] if emphasis is None else self._scales[ids] * emphasis
        total = np.zeros(WIDTH, dtype=np.float32)
        for at in range(0, len(ids), _CHUNK_TOKENS):
            steps = self._steps.take(ids[at : at + _CHUNK_TOKENS], axis=0)
            total += weights[at : at + _CHUNK_TOKENS] @ steps.astype(np.float32)
        return unit_vector(total)


def unit_vector(vector: Vectors) -> Vectors:
    """At length 1, unless it is zero."""
    return vector / (np.linalg.norm(vector) or np.float32(1))


def table() -> Table:
    return load_weights("tokens", Table)


def token_ids(text: str) -> Ids:
    return np.array(table().pieces.ids(text), dtype=np.intp)


def text_vector(text: str) -> Vectors:
    return table().mean(token_ids(text))
