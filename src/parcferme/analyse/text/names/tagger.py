"""A small network that reads each word with four on either side. Trained by `training/names`."""

from functools import cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import lexicon_of
from parcferme.analyse.text.names.features import (
    LEFT_OVER,
    PIECES,
    Floats,
    Index,
    Keys,
    Lists,
    WordKeys,
    list_inputs,
    list_marks,
    pieces_of,
    word_keys,
)
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.tokens import Tokens
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import softmax

Flags = NDArray[np.bool_]

KINDS = ("PER", "ORG", "LOC", "MISC")
"""MISC is any other capitalised name: an event, a product, a work, a nationality."""
LAYERS = ((-2, -1, 0, 1, 2), (-2, 0, 2), (0,))
"""The neighbours that each layer reads."""
REACH = sum(max(offsets) for offsets in LAYERS)
_LINK_LETTERS = 3
_CHUNK_WORDS = 4096
"""Read at once, so that a book needs no more working memory than an article."""


class Tags(NamedTuple):
    probabilities: Floats
    """For each word, the probability of being in no name, then of beginning and of continuing each kind."""
    lists: list[int]
    """For each word, the bits of the word lists that it is in: its `list_marks` as one number."""


class Tagger:
    def __init__(self, arrays: Arrays) -> None:
        self._lists = Lists(arrays["list_keys"], arrays["list_bits"])
        self._pieces, self._vectors = Index(arrays["piece_keys"]), arrays["piece_vectors"]
        self._from_pieces = arrays["from_pieces"]
        self._from_left_over = np.array([sum(rows) for rows in product(*arrays["from_left_over"])])
        """Summed ahead for each combination of the pieces' classes of size."""
        self._index, self._steps, self._step = Index(arrays["keys"]), arrays["steps"], arrays["step"]
        self._from_lists: Floats = arrays["from_lists"]
        self._layers = [(arrays[f"weights{at}"], arrays[f"bias{at}"]) for at in range(len(LAYERS))]

    def read(self, tokens: Tokens, language: Language) -> Tags:
        """Words that are too far from any possible name to bear on it are skipped, and are in no name and no list."""
        probabilities, lists = np.zeros((len(tokens), 1 + 2 * len(KINDS)), np.float32), np.zeros(len(tokens), np.uint64)
        probabilities[:, 0] = 1
        wanted, gaps = _may_be_names(tokens, language), ["\n", *tokens.gaps[1:-1], "\n"]
        near = np.flatnonzero(_within(wanted, -REACH, REACH))
        for at in range(0, len(near), _CHUNK_WORDS):
            first = max(at - 2 * REACH, 0)
            read, own = near[first : at + _CHUNK_WORDS + 2 * REACH], slice(at - first, at - first + _CHUNK_WORDS)
            places = read.tolist()
            written, folded = [tokens.written[place] for place in places], [tokens.folded[place] for place in places]
            keys = word_keys(written, folded, [gaps[place] for place in (*places, places[-1] + 1)], language.code or "")
            marks = list_marks(keys.spellings[keys.uses, 0], self._lists)
            lists[read[own]] = marks[own].view("<u8").ravel()
            rows = np.flatnonzero(wanted[read[own]]) + own.start
            probabilities[read[rows]] = self._probabilities(self._inputs(keys, marks), rows + REACH)
        return Tags(probabilities, lists.tolist())

    def _inputs(self, keys: WordKeys, marks: NDArray[np.uint8]) -> Floats:
        """A row for each word, between `REACH` rows of zeros."""
        pieces, left_over = pieces_of(keys.words, self._pieces)
        words = self._vectors.take(pieces, axis=0).reshape(len(pieces), -1).astype(np.float32) @ self._from_pieces
        words += self._from_left_over.take(np.ravel_multi_index(tuple(left_over.T), (LEFT_OVER,) * PIECES), axis=0)
        words += self._summed(keys.spellings) * self._step
        gaps = self._summed(keys.gaps[:, :1]).take(keys.gap_uses[:-1], axis=0)
        gaps += self._summed(keys.gaps[:, 1:]).take(keys.gap_uses[1:], axis=0)
        states = np.zeros((len(marks) + 2 * REACH, words.shape[1]), np.float32)
        np.matmul(list_inputs(marks), self._from_lists, out=states[REACH:-REACH])
        states[REACH:-REACH] += words.take(keys.uses, axis=0) + gaps * self._step
        return states

    def _summed(self, keys: Keys) -> NDArray[np.int16]:
        sums: NDArray[np.int16] = self._steps.take(self._index.rows_of(keys.T), axis=0).sum(axis=0, dtype=np.int16)
        return sums

    def _probabilities(self, inputs: Floats, rows: NDArray[np.intp]) -> Floats:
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
        return softmax(np.ascontiguousarray(states.T), axis=0).T  # Quicker along the long axis.


def _may_be_names(tokens: Tokens, language: Language) -> Flags:
    """Most words in lower case cannot be. Those that can: "al-Shabab", "Bank of the West", "Forum économique"."""
    rules, openers = name_rules(language), _openers(language)
    marked = ~np.fromiter(map(str.islower, tokens.written), bool, len(tokens))
    hyphens = np.fromiter(map({"-", "\xad"}.__contains__, tokens.gaps), bool, len(tokens) + 1)
    # A number or a sentence's opener is in no name unless a word with a capital is next to it.
    weak = np.zeros(len(tokens), bool)
    words = tokens.written
    weak[[at for at in marked.nonzero()[0].tolist() if words[at] in openers or words[at].isdigit()]] = True
    strong = marked & ~weak
    marked = strong | (weak & (_within(strong, -1, 1) | hyphens[1:]))
    is_short = np.fromiter(map(len, tokens.written), np.intp, len(tokens)) <= _LINK_LETTERS
    links = is_short & _within(marked, 1, 2)
    goes_on = _within(marked, -2, -1) & (links | hyphens[:-1] | rules.adjectives_follow)
    wanted: Flags = marked | goes_on | (hyphens[1:] & _within(marked, 1, 2))
    return wanted


def _within(flags: Flags, first: int, last: int) -> Flags:
    """For each word, whether any from the `first` to the `last` after it is flagged. Negative offsets look back."""
    padded = np.zeros(len(flags) + 2 * REACH, bool)
    padded[REACH:-REACH] = flags
    return reduce(or_, (padded[REACH + offset :][: len(flags)] for offset in range(first, last + 1)))


@cache
def _openers(language: Language) -> frozenset[str]:
    """Not the auxiliaries, of which some are names: "May", "Will"."""
    lexicon = lexicon_of(language)
    capitalised = (
        map(str.title, lexicon.function_words - lexicon.auxiliaries) if name_rules(language).has_capitals else ()
    )
    return frozenset({*language.words("entities", "openers"), *capitalised})


def tagger(script: str) -> Tagger:
    return load_weights(script, Tagger)
