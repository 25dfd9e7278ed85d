"""The default tier's vectors: one for each token, whatever its context. Built by `training/vectors`.

Letter case is folded. Translations lie close together, so a classifier trained in one language works in others.
"""

import re
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH = 128
OPENING_CHARS, OPENING_TOKENS = 4000, 1500
"""The most that the type and the domain read."""
_CHARS_PER_TOKEN, _SPARE_CHARS = 3, 100
"""A low guess at how much more text holds the missing tokens. It bears only on speed."""
_SPACE_BETWEEN_WORDS = re.compile(r" (?<=\S )(?=\w)")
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
        return total / (np.linalg.norm(total) or np.float32(1))


@cache
def table() -> Table:
    return Table(_FILE)


class Tokens:
    """A text's tokens in order. Offsets are in code points; a word's first token may take in the space before it."""

    def __init__(self, text: str) -> None:
        found = table().pieces.encode(text, return_type="offset_mapping")
        self.ids: Ids = np.array(found["ids"], dtype=np.intp)
        self.spans: Ids = np.fromiter(chain.from_iterable(found["offsets"]), np.intp, 2 * len(self)).reshape(-1, 2)
        """Each token's `[start, end)`."""

    def __len__(self) -> int:
        return len(self.ids)

    def extend(self, text: str, offset: int) -> None:
        """Add the tokens of a further part of the text, which starts at a space."""
        more = Tokens(text)
        self.ids, self.spans = np.concatenate([self.ids, more.ids]), np.concatenate([self.spans, more.spans + offset])

    def within(self, start: int, end: int) -> slice:
        """The tokens that end inside a span, such as a sentence's."""
        first, last = self.spans[:, 1].searchsorted((start, end), side="right")
        return slice(int(first), int(last))

    def vectors(self, part: slice = slice(None)) -> Vectors:
        return table().vectors(self.ids[part])

    def mean(self, part: slice = slice(None)) -> Vectors:
        return table().mean(self.ids[part])


@lru_cache(maxsize=1)
def tokens_of(text: str) -> Tokens:
    """The article's opening, which several fields read in turn: at least `OPENING_CHARS` and `OPENING_TOKENS`."""
    end = _next_space(text, OPENING_CHARS)
    tokens = Tokens(text[:end])
    while end < len(text) and len(tokens) < OPENING_TOKENS:
        start, end = end, _next_space(text, end + _CHARS_PER_TOKEN * (OPENING_TOKENS - len(tokens)) + _SPARE_CHARS)
        tokens.extend(text[start:end], start)
    return tokens


def _next_space(text: str, start: int) -> int:
    """No token reaches across a space between two words, so a cut there changes none."""
    space = _SPACE_BETWEEN_WORDS.search(text, start)
    return space.start() if space else len(text)


def token_ids(text: str) -> Ids:
    return np.array(table().pieces.encode(text), dtype=np.intp)


def text_vector(text: str) -> Vectors:
    return table().mean(token_ids(text))
