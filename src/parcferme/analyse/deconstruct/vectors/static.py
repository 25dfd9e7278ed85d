"""The default tier's vectors: one for each token, whatever its context. Built by `training/vectors`.

Letter case is folded. Translations lie close together, so a classifier trained in one language works in others.
"""

from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH = 128
_FILE = Path(__file__).parent / "data" / "tokens.npz"
_CHUNK_TOKENS = 4096
"""Rows widened to floats at once, so that a book needs no more memory than an article."""

Vectors = NDArray[np.float32]
Ids = NDArray[np.intp]


class Table:
    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        with np.load(file) as arrays:
            self.pieces = SentencePieceProcessor(model_proto=arrays["vocabulary"].tobytes())
            self._steps: NDArray[np.int8] = arrays["steps"]
            self._scales: Vectors = arrays["scales"].astype(np.float32)

    def __len__(self) -> int:
        return len(self._steps)

    def vectors(self, ids: Ids) -> Vectors:
        """One row for each token. Its length is the token's weight: short for "the", zero for an unknown letter."""
        rows: Vectors = self._steps[ids] * self._scales[ids, None]
        return rows

    def mean(self, ids: Ids, emphasis: Vectors | None = None) -> Vectors:
        """The weighted mean at length 1, or zeros if no token is known. `emphasis` multiplies each token's weight."""
        weights = self._scales[ids] if emphasis is None else self._scales[ids] * emphasis
        total = np.zeros(WIDTH, dtype=np.float32)
        for at in range(0, len(ids), _CHUNK_TOKENS):
            total += weights[at : at + _CHUNK_TOKENS] @ self._steps[ids[at : at + _CHUNK_TOKENS]].astype(np.float32)
        return total / (np.linalg.norm(total) or np.float32(1))


@cache
def table() -> Table:
    return Table(_FILE)


class Tokens:
    """A text's tokens in order. Offsets are in code points; a word's first token may take in the space before it."""

    def __init__(self, text: str) -> None:
        found = table().pieces.encode(text, return_type="offset_mapping")
        self.ids: Ids = np.array(found["ids"], dtype=np.intp)
        self._offsets: list[tuple[int, int]] = found["offsets"]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def spans(self) -> Ids:
        """Each token's `[start, end)`."""
        offsets = (offset for span in self._offsets for offset in span)
        return np.fromiter(offsets, np.intp, 2 * len(self)).reshape(-1, 2)

    @cached_property
    def _ends(self) -> Ids:
        return np.ascontiguousarray(self.spans[:, 1])

    def within(self, start: int, end: int) -> slice:
        """The tokens that end inside a span, such as a sentence's."""
        first, last = self._ends.searchsorted((start, end), side="right")
        return slice(int(first), int(last))

    def vectors(self, part: slice = slice(None)) -> Vectors:
        return table().vectors(self.ids[part])

    def mean(self, part: slice = slice(None)) -> Vectors:
        return table().mean(self.ids[part])


tokens_of = lru_cache(maxsize=1)(Tokens)
"""For the article's text, which several fields read in turn. Use `Tokens` or `text_vector` for any other text."""


def token_ids(text: str) -> Ids:
    return np.array(table().pieces.encode(text), dtype=np.intp)


def text_vector(text: str) -> Vectors:
    return table().mean(token_ids(text))
