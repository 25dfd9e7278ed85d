"""What the tagger sees of each word: hashes of its spelling, and the word lists that it is in."""

import re
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Floats = NDArray[np.float32]

GROUPS = (
    *("place", "city", "town", "organisation", "event", "title", "given", "surname", "place_ends", "place_starts"),
    *("organisation_ends", "organisation_starts", "event_ends", "not_alone", "not_a_name", "common", "particle"),
    *("takes_of", "speaks", "before_place", "lower", "noun", "both"),
)
"""The word lists, in the order of their bits. Phrases count only in the first 16."""
BITS = {group: 1 << at for at, group in enumerate(GROUPS)}
MAX_PHRASE_WORDS = 4
SPELLING_KEYS = 6
"""The first columns of `word_keys`, which tell one word from another. Shape and punctuation follow."""
_BASE, _MIXER = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)
_AFFIXES = ((3, False), (5, False), (2, True), (3, True), (4, True))
_REACH = 5
_REPEATS = re.compile(r"(.)\1+")
_MARKS = str.maketrans("।’‘“”„«»—–\xa0\u2011", '.\'\'"""""-- -')


@dataclass(frozen=True, slots=True)
class Lists:
    """Words and phrases by their sorted hashes, with one bit for each list that holds them."""

    keys: Keys
    bits: Keys
    leaning_keys: Keys
    leanings: NDArray[np.uint8]
    """For a capitalised word, how often of 255 it is in no name and in each kind of name."""


def rows_of(known: Keys, keys: Keys) -> NDArray[np.intp]:
    """Each key's place among the sorted known keys, or one past the last."""
    rows = known.searchsorted(keys)
    return np.where(known.take(rows, mode="clip") == keys, rows, len(known))


def _mixed(values: NDArray[np.uint64]) -> Keys:
    return ((values * _MIXER) >> np.uint64(32)).astype(np.uint32)


def word_hashes(words: list[str]) -> Keys:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def extended(phrases: Keys, words: Keys) -> Keys:
    """The hashes of phrases with one more word each."""
    return _mixed(phrases.astype(np.uint64) * _BASE + words)


class _LetterClasses(dict[int, str]):
    """A table for `str.translate` that fills as letters are met."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        self[code] = "X" if letter.isupper() else "x" if letter.islower() else "9" if letter.isdigit() else "o"
        return self[code]


_CLASSES = _LetterClasses({ord(" "): " "})


@lru_cache(maxsize=2048)
def _shape(classes: str) -> int:
    outline = _REPEATS.sub(r"\1\1", classes[:4] + classes[4:][-8:])[:5]
    return crc32(f"shape {outline} {min(len(classes), 5)}".encode())


@lru_cache(maxsize=512)
def _punctuation(gap: str, spaced: bool) -> int:
    marks = gap[-12:].translate(_MARKS)
    if "\n" in gap:
        marks = "\n"
    elif not spaced:
        marks = marks.replace(" ", "")
    return crc32(f"gap {marks[:4]}".encode())


def word_keys(written: list[str], folded: list[str], gaps: list[str], language: str) -> Keys:
    """One row of hashes for each word. `gaps` has what stands before each word and after the last."""
    count = len(written)
    keys = np.empty((count, SPELLING_KEYS + 4), np.uint32)
    keys[:, 0] = word_hashes(folded)
    letters = np.frombuffer(" ".join(folded).encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, folded), np.intp, count)
    ends, steps = np.cumsum(lengths + 1) - 1, np.arange(_REACH)
    letters, within = np.append(letters, np.uint32(0)), steps < lengths[:, None]
    powers = _BASE ** np.arange(1, _REACH + 1, dtype=np.uint64)
    heads = (letters.take((ends - lengths)[:, None] + steps, mode="clip") * within * powers).cumsum(axis=1)
    tails = (letters.take(ends[:, None] - 1 - steps, mode="clip") * within * powers).cumsum(axis=1)
    for column, (size, at_end) in enumerate(_AFFIXES, 1):
        keys[:, column] = _mixed((tails if at_end else heads)[:, size - 1] + np.uint64(column))
    shapes = np.fromiter(map(_shape, " ".join(written).translate(_CLASSES).split()), np.uint32, count)
    # The Hindi training text has spaces around its punctuation, so there they tell nothing.
    by_gap = {gap: _punctuation(gap, language != "hi") for gap in set(gaps)}
    marks = np.fromiter(map(by_gap.__getitem__, gaps), np.uint32, count + 1)
    keys[:, -4] = shapes
    keys[:, -3] = shapes + np.uint32(1 + (language == "de"))  # German gives every noun a capital.
    keys[:, -2] = marks[:-1]
    keys[:, -1] = marks[1:] + np.uint32(1)
    return keys


def list_marks(hashes: Keys, lists: Lists) -> NDArray[np.uint8]:
    """For each word: its own lists, those of phrases that it opens or goes on with (the first 16), its leaning."""
    bits = np.zeros((len(hashes), 3), "<u4")
    phrases = hashes
    for size in range(1, min(MAX_PHRASE_WORDS, len(hashes)) + 1):
        rows = rows_of(lists.keys, phrases)
        starts = np.flatnonzero(rows < len(lists.keys))
        found = lists.bits[rows[starts]]
        bits[starts, min(size - 1, 1)] |= found
        for step in range(1, size):
            bits[starts + step, 2] |= found
        phrases = extended(phrases[:-1], hashes[size:])
    packed = bits.view(np.uint8)
    return np.hstack([packed[:, :6], packed[:, 8:10], lists.leanings[rows_of(lists.leaning_keys, hashes)]])


def list_inputs(marks: NDArray[np.uint8]) -> Floats:
    bits = np.unpackbits(marks[..., :8], axis=-1)
    return np.concatenate([bits, marks[..., 8:] / np.float32(128)], axis=-1, dtype=np.float32)
