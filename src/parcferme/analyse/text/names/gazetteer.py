"""How often the training sets and word lists give each kind to a name, and to names with its first or last word."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.names.features import Index, word_hashes
from parcferme.analyse.weights.files import Arrays, load_weights

_GIVEN_SHARE = 0.6
"""Of the names that start with a word, the share that are people's. By judgement."""


class Gazetteer:
    def __init__(self, arrays: Arrays) -> None:
        self._index, self._shares = Index(arrays["known_keys"]), arrays["known_shares"]

    def shares(self, names: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """For each of a name's `entries`: the shares of the tagger's kinds, then that of uses outside names."""
        rows = self._index.rows_of(word_hashes([entry for name in names for entry in entries(name)]))
        shares: NDArray[np.float64] = self._shares.take(rows, axis=0).reshape(len(names), -1) / 255
        return shares

    def is_given_name(self, folded: str) -> bool:
        _, as_first_word, _ = self.shares([[folded]]).reshape(3, -1)
        return bool(as_first_word[0] > _GIVEN_SHARE)


def entries(folded: Sequence[str]) -> tuple[str, str, str]:
    return " ".join(folded), f"{folded[0]} *", f"* {folded[-1]}"


def gazetteer() -> Gazetteer:
    return load_weights("names", Gazetteer)
