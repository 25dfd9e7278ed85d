"""A small network that reads each word with four on either side. Trained by `training/names`."""

from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.names.features import (
    Floats,
    Index,
    Keys,
    Lists,
    WordKeys,
    list_inputs,
    list_marks,
    word_keys,
)
from parcferme.analyse.text.tokens import Words, word_lists
from parcferme.analyse.weights.files import FOLDER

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
        """Words that are too far from any possible name to bear on it are skipped, and are in no name and no list."""
        chances, lists = np.zeros((len(words), 1 + 2 * len(KINDS)), np.float32), np.zeros(len(words), np.uint32)
        chances[:, 0] = 1
        wanted, gaps = _may_be_names(words, language), ["\n", *words.gaps[1:-1], "\n"]
        near = np.flatnonzero(_within(wanted, -REACH, REACH))
        for at in range(0, len(near), _CHUNK_WORDS):
            first = max(at - 2 * REACH, 0)
            read, own = near[first : at + _CHUNK_WORDS + 2 * REACH], slice(at - first, at - first + _CHUNK_WORDS)
            places = read.tolist()
            written, folded = [words.written[place] for place in places], [words.folded[place] for place in places]
            keys = word_keys(written, folded, [gaps[place] for place in (*places, places[-1] + 1)], language)
            marks = list_marks(keys.spellings[keys.uses, 0], self._lists)
            lists[read[own]] = np.ascontiguousarray(marks[own, :4]).view("<u4").ravel()
            rows = np.flatnonzero(wanted[read[own]]) + own.start
            chances[read[rows]] = self._chances(self._inputs(keys, marks), rows + REACH)
        return Reading(chances, lists.tolist())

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

    def _chances(self, inputs: Floats, rows: NDArray[np.intp]) -> Floats:
        """For these rows of the inputs. Each layer works out only what the next one reads."""
        reads = []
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
        odds: Floats = np.exp(scores - scores.max(axis=0))
        odds /= odds.sum(axis=0)
        return odds.T


def _may_be_names(words: Words, language: str) -> Flags:
    """Most words in lower case cannot be. Those that can: "al-Shabab", "Bank of the West", "Forum économique"."""
    marked = ~np.fromiter(map(str.islower, words.written), bool, len(words))
    hyphens = np.fromiter(map({"-", "\xad"}.__contains__, words.gaps), bool, len(words) + 1)
    alone = np.flatnonzero(marked & ~(_within(marked, -1, -1) | _within(marked, 1, 1) | hyphens[1:])).tolist()
    marked[[at for at in alone if words.written[at] in _openers() or words.written[at].isdigit()]] = False
    adjectives_follow = language not in ("en", "de")
    goes_on = _within(marked, -2, -1) & (_within(marked, 1, 2) | hyphens[:-1] | adjectives_follow)
    wanted: Flags = marked | goes_on | (hyphens[1:] & _within(marked, 1, 2))
    return wanted


def _within(flags: Flags, first: int, last: int) -> Flags:
    """For each word, whether any from the `first` to the `last` after it is flagged. Negative offsets look back."""
    padded = np.zeros(len(flags) + 2 * REACH, bool)
    padded[REACH:-REACH] = flags
    return reduce(or_, (padded[REACH + offset :][: len(flags)] for offset in range(first, last + 1)))


@cache
def _openers() -> frozenset[str]:
    return frozenset(word_lists(Path(__file__).parent / "data" / "names.toml")["words"]["openers"])


@cache
def tagger(script: str) -> Tagger:
    return Tagger(FOLDER / f"{script}.npz")
