"""The pretrained multilingual encoder of the `[models]` extra, run on one CPU thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.vectors.bert import Bert
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.settings.schema import Settings

WIDTH = 384
MAX_TOKENS = 126
"""Tokens read at once. With the start and end tokens, it is the length that the model was trained on."""
_START, _END, _UNKNOWN = 0, 2, 3

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    vectors: Vectors
    """One row for each token, in its context."""
    spans: NDArray[np.int64]
    """Each token's `[start, end)` in code points. A word's first token may take in the space before it."""
    sentence: Vectors
    """The text's own vector, of length 1."""


class Encoder:
    """Each text is run alone, so its vectors never depend on what else is asked for."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._bert = Bert(ENCODER_FILES, folder)
        self._pieces = SentencePieceProcessor(model_proto=(folder / "sentencepiece.bpe.model").read_bytes())

    def encode(self, text: str) -> Encoded:
        """A long text is read in windows of `MAX_TOKENS`, so time grows with its length."""
        found = self._pieces.encode(text, return_type="offset_mapping")
        ids = found["ids"]
        windows = [self.states([ids[at : at + MAX_TOKENS]])[0] for at in range(0, len(ids) or 1, MAX_TOKENS)]
        total = np.concatenate(windows).sum(axis=0)
        return Encoded(
            np.concatenate([window[1:-1] for window in windows]),
            np.array(found["offsets"], dtype=np.int64).reshape(-1, 2),
            total / np.linalg.norm(total),
        )

    def sentence_vectors(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        return np.array([self.encode(text).sentence for text in texts], dtype=np.float32).reshape(-1, WIDTH)

    def states(self, batch: Sequence[Sequence[int]]) -> Vectors:
        """The last layer for equally long rows of sentencepiece ids, with a start and an end token added."""
        # The model numbers its tokens one higher than its sentencepiece file does.
        rows = [[_START, *(piece + 1 if piece else _UNKNOWN for piece in ids), _END] for ids in batch]
        return self._bert.states(rows)


def encoder_for(settings: Settings) -> Encoder | None:
    """None in the default tier. Never downloads. Raises `StageFailed` with `model_error` if it cannot be loaded."""
    return _loaded(settings.encoder) if settings.tier == "models" else None


@cache
def _loaded(name: str) -> Encoder:
    return Encoder(ENCODER_FILES.folder(name))
