"""A small network that reads each word with four on either side. Trained by `training/names`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.labels.names.features import (
    Floats,
    Index,
    Keys,
    Lists,
    WordKeys,
    list_inputs,
    list_marks,
    word_keys,
)
from parcferme.analyse.deconstruct.labels.words import Words

Flags = NDArray[np.bool_]

KINDS = ("PER", "ORG", "LOC", "MISC")
"""MISC is any other capitalised name: an event, a product, a work, a nationality."""
LAYERS = ((-2, -1, 0, 1, 2), (-2, 0, 2), (0,))
"""The neighbours that each layer reads."""
REACH = sum(max(offsets) for offsets in LAYERS)
_CHUNK_WORDS = 4096
"""Read at once, so that a book needs no more working memory than an article."""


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
            written, own = words.written[first:end], slice(at - first, at - first + _CHUNK_WORDS)
            keys = word_keys(written, words.folded[first:end], gaps, language)
            marks = list_marks(keys.spellings[keys.uses, 0], self._lists)
            parts.append(self._chances(self._inputs(keys, marks), _may_be_names(written, gaps, language))[own])
            lists += np.ascontiguousarray(marks[own, :4]).view("<u4").ravel().tolist()
        return Reading(np.concatenate(parts), lists)

    def _inputs(self, keys: WordKeys, marks: NDArray[np.uint8]) -> Floats:
        """A row for each word, between `REACH` rows of zeros."""
        steps = self._summed(keys.spellings).take(keys.uses, axis=0)
        steps += self._summed(keys.gaps[:, :1]).take(keys.gap_uses[:-1], axis=0)
        steps += self._summed(keys.gaps[:, 1:]).take(keys.gap_uses[1:], axis=0)
        states = np.zeros((len(marks) + 2 * REACH, steps.shape[1]), np.float32)
        np.matmul(list_inputs(marks), self._from_lists, out=states[REACH:-REACH])
        states[REACH:-REACH] += steps * self._step
        return states

    def _summed(self, keys: Keys) -> NDArray[np.int16]:
        sums: NDArray[np.int16] = self._steps.take(self._index.rows_of(keys.T), axis=0).sum(axis=0, dtype=np.int16)
        return sums

    def _chances(self, inputs: Floats, wanted: Flags) -> Floats:
        """Each layer works out only the rows that the wanted words need. The other words are in no name."""
        rows, reads = np.flatnonzero(wanted) + REACH, []
        for offsets in LAYERS[:0:-1]:
            read, needed = rows[:, None] + offsets, np.zeros(len(inputs), bool)
            needed[read] = True
            rows = np.flatnonzero(needed)
            reads.append((needed.cumsum() - 1).take(read))
        reads.append(rows[:, None] + LAYERS[0])
        states = inputs
        for depth, (read, (weights, bias)) in enumerate(zip(reversed(reads), self._layers, strict=True)):
            if depth:
                np.maximum(states, 0, out=states)
            states = states.take(read, axis=0).reshape(-1, len(weights)) @ weights
            states += bias
        scores = np.ascontiguousarray(states.T)
        odds = np.exp(scores - scores.max(axis=0))
        chances = np.zeros((len(wanted), len(odds)), np.float32)
        chances[:, 0] = 1
        chances[wanted] = (odds / odds.sum(axis=0)).T
        return chances


def _may_be_names(written: list[str], gaps: list[str], language: str) -> Flags:
    """Most words in lower case cannot be. Those that can: "al-Shabab", "Bank of the West", "Forum économique"."""
    marked = ~np.fromiter(map(str.islower, written), bool, len(written))
    hyphens = np.fromiter(map(("-", "\xad").__contains__, gaps), bool, len(gaps))
    near = np.zeros(len(marked) + 4, bool)
    near[2:-2] = marked
    after, before = near[:-4] | near[1:-3], near[3:-1] | near[4:]
    adjectives_follow = language not in ("en", "de")
    wanted: Flags = marked | hyphens[1:] | (after & (before | hyphens[:-1] | adjectives_follow))
    return wanted


@cache
def tagger(script: str) -> Tagger:
    return Tagger(Path(__file__).parent / "data" / f"{script}.npz")
