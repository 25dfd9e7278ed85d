"""A small network that reads each word with four on either side. Trained by `training/names`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parcferme.analyse.deconstruct.labels.names.features import (
    Floats,
    Index,
    Keys,
    Lists,
    list_inputs,
    list_marks,
    word_keys,
)
from parcferme.analyse.deconstruct.labels.words import Words

KINDS = ("PER", "ORG", "LOC", "MISC")
"""MISC is any other capitalised name: an event, a product, a work, a nationality."""
LAYERS = ((-2, -1, 0, 1, 2), (-2, 0, 2), (0,))
"""The neighbours that each layer reads."""
REACH = sum(max(offsets) for offsets in LAYERS)
_CHUNK_WORDS = 4096
"""Read at once, so that a book needs no more working memory than an article."""
_BLOCK_WORDS = 256
"""Sent through the layers at once: few enough to stay in the processor's cache."""


class Reading(NamedTuple):
    chances: Floats
    """For each word, the chance of being in no name, then of beginning and of continuing each kind."""
    lists: list[int]
    """For each word, the bits of the word lists that it is in."""


class Tagger:
    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self._lists = Lists(arrays["list_keys"], arrays["list_bits"], arrays["leaning_keys"], arrays["leanings"])
            self._index, self._steps, self._step = Index(arrays["keys"]), arrays["steps"], arrays["step"]
            self._from_lists: Floats = arrays["from_lists"]
            self._layers = [(arrays[f"weights{at}"], arrays[f"bias{at}"]) for at in range(len(LAYERS))]

    def read(self, words: Words, language: str) -> Reading:
        lists: list[int] = []
        parts = [np.zeros((0, 1 + 2 * len(KINDS)), np.float32)]
        for at in range(0, len(words), _CHUNK_WORDS):
            first, end = max(at - 2 * REACH, 0), at + _CHUNK_WORDS + 2 * REACH
            gaps = words.gaps[first : end + 1]
            if at == 0:
                gaps[0] = "\n"
            if end >= len(words):
                gaps[-1] = "\n"
            keys = word_keys(words.written[first:end], words.folded[first:end], gaps, language)
            marks, own = list_marks(keys[:, 0], self._lists), slice(at - first, at - first + _CHUNK_WORDS)
            parts.append(self._chances(keys, list_inputs(marks))[own])
            lists += np.ascontiguousarray(marks[own, :4]).view("<u4").ravel().tolist()
        return Reading(np.concatenate(parts), lists)

    def _chances(self, keys: Keys, listed: Floats) -> Floats:
        states = np.zeros((len(keys) + 2 * REACH, self._steps.shape[1]), np.float32)
        spelling = self._steps.take(self._index.rows_of(keys.T), axis=0).sum(axis=0, dtype=np.int16) * self._step
        states[REACH:-REACH] = spelling + listed @ self._from_lists
        scores = np.empty((1 + 2 * len(KINDS), len(keys)), np.float32)
        for at in range(0, len(keys), _BLOCK_WORDS):
            scores[:, at : at + _BLOCK_WORDS] = self._scores(states[at : at + _BLOCK_WORDS + 2 * REACH]).T
        odds: Floats = np.exp(scores - scores.max(axis=0))
        odds /= odds.sum(axis=0)
        return odds.T

    def _scores(self, states: Floats) -> Floats:
        """For all rows but the `REACH` at either end."""
        for depth, (offsets, (weights, bias)) in enumerate(zip(LAYERS, self._layers, strict=True)):
            if depth:
                np.maximum(states, 0, out=states)
            side = max(offsets)
            neighbours = [states[side + offset : len(states) - side + offset] for offset in offsets]
            states = np.concatenate(neighbours, axis=1) @ weights
            states += bias
        return states


@cache
def tagger(script: str) -> Tagger:
    return Tagger(Path(__file__).parent / "data" / f"{script}.npz")
