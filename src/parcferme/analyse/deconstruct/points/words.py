"""The words of an article's sentences as arrays, so that a signal is worked out for all sentences at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count, repeat

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import fold_case

Integers = NDArray[np.intp]
_LISTS = (
    *("determiners", "pronouns", "light_words", "he", "she", "personal", "cue_words", "days"),
    *("numbers", "measures", "hedges", "past", "back_references"),
)
_BITS = 1 << np.arange(len(_LISTS))[:, None]
_MIN_PAST_CHARS = 5


class Words:
    """There must be a sentence, and each must have a word."""

    def __init__(self, sentences: Sequence[list[str]], lexicon: Lexicon) -> None:
        self.distinct, self.ids = numbered(chain.from_iterable(sentences))
        self.lengths = np.fromiter(map(len, sentences), np.intp)
        self.ends = self.lengths.cumsum()
        self.starts = self.ends - self.lengths
        self.sentences = np.arange(len(sentences)).repeat(self.lengths)
        """The sentence that each word is in."""
        self.chars = np.fromiter(map(len, self.distinct), np.intp)[self.ids]
        listed = (np.fromiter(map(_bits(lexicon).get, self.distinct, repeat(0)), np.intp)[self.ids] & _BITS) > 0
        has_past_ending = np.fromiter(map(str.endswith, self.distinct, repeat(lexicon.past_endings)), bool)
        listed[_LISTS.index("past")] |= has_past_ending[self.ids] & (self.chars >= _MIN_PAST_CHARS)
        self.is_in: dict[str, NDArray[np.bool_]] = dict(zip(_LISTS, listed, strict=True))
        """By list, whether each word is in it."""
        self.counts: dict[str, Integers] = dict(zip(_LISTS, np.add.reduceat(listed, self.starts, 1), strict=True))
        """By list, how many of each sentence's words are in it."""


def numbered(words: Iterable[str]) -> tuple[list[str], Integers]:
    """The distinct words in the order in which they first come, and each word's index among them."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, words), np.intp)
    return list(numbers), ids


@cache
def _bits(lexicon: Lexicon) -> dict[str, int]:
    """For each listed word, a bit for each list that holds it."""
    # These point to an earlier sentence wherever they stand: "these", "however".
    back_references = map(fold_case, lexicon.language.words("points", "back_references"))
    bits: dict[str, int] = {}
    for at, name in enumerate(_LISTS):
        for word in back_references if name == "back_references" else getattr(lexicon, name):
            bits[word] = bits.get(word, 0) | 1 << at
    return bits
