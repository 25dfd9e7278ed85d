"""What the tagger sees of each word: hashes of its spelling, and the word lists that it is in."""

import re
import sys
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import NamedTuple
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
"""The first hashes of a word, which tell it from others. Two of its shape follow."""
_BASE, _MIXER = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)
_AFFIXES = ((3, False), (5, False), (2, True), (3, True), (4, True))
_STEPS = np.arange(max(size for size, _ in _AFFIXES))[:, None]
_POWERS = _BASE ** (_STEPS + 1).astype(np.uint64)
_REPEATS = re.compile(r"(.)\1+")
_MARKS = str.maketrans("।’‘“”„«»—–\xa0\u2011", '.\'\'"""""-- -')


class Index:
    """Finds hashes among sorted ones by their leading bits, several times faster than a binary search."""

    def __init__(self, known: Keys) -> None:
        self._known = np.append(known, np.uint32(2**32 - 1))
        bits = len(known).bit_length() + 1
        self._shift = np.uint32(32 - bits)
        sizes = np.bincount(known >> self._shift, minlength=2**bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)

    def rows_of(self, keys: Keys) -> NDArray[np.intp]:
        """Each key's place among the known keys, or one past the last."""
        known, flat = self._known, keys.ravel()
        rows = self._firsts.take(flat >> self._shift).astype(np.intp)
        rows += known.take(rows) < flat
        behind = (known.take(rows) < flat).nonzero()
        rows[behind] = known.searchsorted(flat[behind])
        return np.where(known.take(rows) == flat, rows, len(known) - 1).reshape(keys.shape)


@dataclass(frozen=True)
class Lists:
    """Words and phrases by their sorted hashes, with one bit for each list that holds them."""

    keys: Keys
    bits: Keys
    leaning_keys: Keys
    leanings: NDArray[np.uint8]
    """For a capitalised word, how often of 255 it is in no name and in each kind of name."""

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)

    @cached_property
    def leaning_index(self) -> Index:
        return Index(self.leaning_keys)


def _mixed(values: NDArray[np.uint64]) -> Keys:
    return ((values * _MIXER) >> np.uint64(32)).astype(np.uint32)


def word_hashes(words: list[str]) -> Keys:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def extended(phrases: Keys, words: Keys) -> Keys:
    """The hashes of phrases with one more word each."""
    return _mixed(phrases.astype(np.uint64) * _BASE + words)


@cache
def _letter_classes(bits: int) -> NDArray[np.uint8]:
    """The class of each code point of up to so many bits. A space stays a space."""
    letters = map(chr, range(min(2**bits, sys.maxunicode + 1)))
    classes = bytearray(b"Xx9o"[0 if c.isupper() else 1 if c.islower() else 2 if c.isdigit() else 3] for c in letters)
    classes[ord(" ")] = ord(" ")
    return np.frombuffer(classes, np.uint8)


def _shapes(written: list[str]) -> Keys:
    codes = np.frombuffer(" ".join(written).encode("utf-32-le"), np.uint32)
    classes = _letter_classes(int(codes.max(initial=255)).bit_length()).take(codes).tobytes().decode()
    return np.fromiter(map(_shape, classes.split()), np.uint32, len(written))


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


class WordKeys(NamedTuple):
    """Hashes of each different word and gap, and which of them stands at each place in the text."""

    spellings: Keys
    uses: NDArray[np.intp]
    gaps: Keys
    """As seen from the word after, and from the word before."""
    gap_uses: NDArray[np.intp]


def word_keys(written: list[str], folded: list[str], gaps: list[str], language: str) -> WordKeys:
    """`gaps` has what stands before each word and after the last."""
    firsts, uses = _distinct(written)
    spellings = _spelling_keys([written[at] for at in firsts], [folded[at] for at in firsts], language)
    firsts, gap_uses = _distinct(gaps)
    # The Hindi training text has spaces around its punctuation, so there they tell nothing.
    marks = np.array([_punctuation(gaps[at], language != "hi") for at in firsts], np.uint32)
    return WordKeys(spellings, uses, np.column_stack([marks, marks + np.uint32(1)]), gap_uses)


def _distinct(items: list[str]) -> tuple[list[int], NDArray[np.intp]]:
    """Where each different item first stands, and for every item, which of those it is."""
    firsts: dict[str, int] = {}
    places = np.fromiter(map(firsts.setdefault, items, count()), np.intp, len(items))
    return list(firsts.values()), ((places == np.arange(len(items))).cumsum() - 1).take(places)


def _spelling_keys(written: list[str], folded: list[str], language: str) -> Keys:
    keys = np.empty((len(written), SPELLING_KEYS + 2), np.uint32)
    keys[:, 0] = word_hashes(folded)
    letters = np.frombuffer(f"{' '.join(folded)}\0".encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, folded), np.intp, len(folded))
    ends = np.cumsum(lengths + 1) - 1
    weights = (lengths > _STEPS) * _POWERS
    heads = letters.take(ends - lengths + _STEPS, mode="clip") * weights
    tails = letters.take(ends - 1 - _STEPS, mode="clip") * weights
    for column, (size, at_end) in enumerate(_AFFIXES, 1):
        keys[:, column] = _mixed((tails if at_end else heads)[:size].sum(axis=0) + np.uint64(column))
    keys[:, -2] = _shapes(written)
    keys[:, -1] = keys[:, -2] + np.uint32(1 + (language == "de"))  # German gives every noun a capital.
    return keys


def list_marks(hashes: Keys, lists: Lists) -> NDArray[np.uint8]:
    """For each word: its own lists, those of phrases that it opens or goes on with (the first 16), its leaning."""
    bits = np.zeros((len(hashes), 3), "<u4")
    phrases = hashes
    for size in range(1, min(MAX_PHRASE_WORDS, len(hashes)) + 1):
        rows = lists.index.rows_of(phrases)
        starts = np.flatnonzero(rows < len(lists.keys))
        found = lists.bits[rows[starts]]
        bits[starts, min(size - 1, 1)] |= found
        for step in range(1, size):
            bits[starts + step, 2] |= found
        phrases = extended(phrases[:-1], hashes[size:])
    packed = bits.view(np.uint8)
    leanings = lists.leanings.take(lists.leaning_index.rows_of(hashes), axis=0)
    return np.hstack([packed[:, :6], packed[:, 8:10], leanings])


def list_inputs(marks: NDArray[np.uint8]) -> Floats:
    bits = np.unpackbits(marks[..., :8], axis=-1)
    return np.concatenate([bits, marks[..., 8:] / np.float32(128)], axis=-1, dtype=np.float32)
