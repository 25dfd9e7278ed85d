"""A short text as runs of letters. They help where the subword tokeniser cuts an inflected or borrowed word badly."""

from zlib import crc32

import numpy as np

from parcferme.analyse.text.tokens import tokenise
from parcferme.analyse.text.vectors.static import Ids

BUCKETS = 2**15
_LENGTHS = (3, 4, 5)
_READ_CHARS = 1000


def letter_runs(text: str) -> Ids:
    """The buckets that the runs within the text's words fall in, each once."""
    words = [f" {word} " for word in tokenise(text[:_READ_CHARS]).folded]
    runs = {word[at : at + length] for word in words for length in _LENGTHS for at in range(len(word) - length + 1)}
    return np.array(sorted({crc32(run.encode()) % BUCKETS for run in runs}), dtype=np.intp)
