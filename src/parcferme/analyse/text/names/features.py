"""What the tagger sees of each word: hashes of its spelling, the word lists that it is in, and its known pieces."""

import re
import sys
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, count
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Floats = NDArray[np.float32]

GROUPS = (
    *("place", "city", "town", "organisation", "event", "title", "given", "surname", "place_ends", "place_starts"),
    *("organisation_ends", "organisation_starts", "event_ends", "not_alone", "not_a_name", "common", "particle"),
    *("takes_of", "speaks", "before_place", "lower"),
)
"""The word lists, in the order of their bits. Phrases count only in the first 16."""
BITS = {group: 1 << at for at, group in enumerate(GROUPS)}
GOING_ON = 48
"""In a word's marks, the shift of the bits for the listed phrases that it goes on with."""
MAX_PHRASE_WORDS = 4
MAX_PIECE_LETTERS = 16
PIECES = 3
LEFT_OVER = 4
"""Classes of size. A start leaves none, one, two or more letters over. An end has up to 1, 3, 5 or more letters."""
SPELLING_KEYS = 6
"""The first hashes of a word, which tell it from others. Two of its shape follow."""
_BASE, _MIXER = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)
_AFFIX_SIDES, _AFFIX_SIZES = np.array([0, 0, 1, 1, 1]), np.array([[3], [5], [2], [3], [4]])
"""A word's first three and five letters, and its last two, three and four."""
_AFFIX_SALTS = np.arange(1, SPELLING_KEYS, dtype=np.uint64)[:, None]
_POWERS = _BASE ** np.arange(1, MAX_PIECE_LETTERS + 1, dtype=np.uint64)
_INVERSE_POWERS = np.array([pow(int(_BASE), -step, 2**64) for step in range(MAX_PIECE_LETTERS)], np.uint64)
"""They move the sum of a word's last letters to where it would be if the word began with them."""
_ACRONYM_LETTERS = 4
_REPEATS = re.compile(r"(.)\1+")
_MARKS = str.maketrans("۔،।’‘“”„«»—–\xa0\u2011", '.,.\'\'"""""-- -')


class Index:
    """Finds hashes among sorted ones by their leading bits, several times faster than a binary search."""

    def __init__(self, known: Keys) -> None:
        self._known = np.append(known, np.uint32(2**32 - 1))
        bits = len(known).bit_length() + 1
        self._shift = np.uint32(32 - bits)
        sizes = np.bincount(known >> self._shift, minlength=2**bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)

    def __len__(self) -> int:
        return len(self._known) - 1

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

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def bits_of(self, hashes: Keys) -> Keys:
        rows = self._index.rows_of(hashes)
        bits: Keys = self.bits.take(rows, mode="clip") * (rows < len(self.keys))
        return bits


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
    """Each different word, the hashes of each word and gap, and which of them stands at each place in the text."""

    words: list[str]
    spellings: Keys
    uses: NDArray[np.intp]
    gaps: Keys
    """As seen from the word after, and from the word before."""
    gap_uses: NDArray[np.intp]


def word_keys(written: list[str], folded: list[str], gaps: list[str], language: str) -> WordKeys:
    """`gaps` has what stands before each word and after the last."""
    firsts, uses = _distinct(written)
    words = [written[at] for at in firsts]
    spellings = _spelling_keys(words, [folded[at] for at in firsts], language)
    firsts, gap_uses = _distinct(gaps)
    # The Hindi training text has spaces around its punctuation, so there they tell nothing.
    marks = np.array([_punctuation(gaps[at], language != "hi") for at in firsts], np.uint32)
    return WordKeys(words, spellings, uses, np.column_stack([marks, marks + np.uint32(1)]), gap_uses)


def _distinct(items: list[str]) -> tuple[list[int], NDArray[np.intp]]:
    """Where each different item first stands, and for every item, which of those it is."""
    firsts: dict[str, int] = {}
    places = np.fromiter(map(firsts.setdefault, items, count()), np.intp, len(items))
    return list(firsts.values()), ((places == np.arange(len(items))).cumsum() - 1).take(places)


class _Letters:
    """The letters of many words in one row, with a space after each word."""

    def __init__(self, words: list[str]) -> None:
        codes = np.frombuffer(" ".join([*words, ""]).encode("utf-32-le"), np.uint32)
        self.ends = (codes == ord(" ")).nonzero()[0]
        self.starts = np.concatenate([[0], self.ends + 1])[:-1]
        self.lengths = self.ends - self.starts
        self.steps = np.arange(len(codes)) - self.starts.repeat(self.lengths + 1)
        """Each letter's place in its word."""
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes * _POWERS.take(self.steps, mode="clip"), out=self._sums[1:])

    def sums(self, firsts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.uint64]:
        """Of the letters from `firsts` to `ends`, each weighted by its place in the word."""
        return self._sums.take(ends) - self._sums.take(firsts)


def piece_hashes(pieces: list[str]) -> Keys:
    letters = _Letters(pieces)
    return _mixed(letters.sums(letters.starts, np.minimum(letters.ends, letters.starts + MAX_PIECE_LETTERS)))


def pieces_of(written: list[str], index: Index) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A piece is a word's longest start or end that has a vector. Gives its row and its class of size.

    Each word has `PIECES`: its start as written; its start in lower case, which shows whether it is an ordinary
    word too; and its end, which tells what a compound such as "Umweltbundesamt" is.
    """
    lower = list(map(str.lower, written))
    forms = [word.title() if len(word) > _ACRONYM_LETTERS and word.isupper() else word for word in written] + lower
    letters = _Letters(forms + [word[1:][-MAX_PIECE_LETTERS:] for word in lower])
    steps, starts, sizes = letters.steps, letters.starts, letters.lengths + 1
    # Each place in `forms` stands for the letters before it, and each place in an end for those from it on.
    places, border = np.arange(len(steps)), sizes[: len(forms)].sum()
    firsts, ends = places - steps, letters.ends.repeat(sizes)
    firsts[border:], ends[:border] = places[border:], places[:border]
    sums = letters.sums(firsts, ends)
    sums[border:] *= _INVERSE_POWERS.take(steps[border:], mode="clip")
    rows, lengths = index.rows_of(_mixed(sums)), ends - firsts
    is_piece = (rows < len(index)) & (lengths <= MAX_PIECE_LETTERS)
    longest, found = np.divmod(np.maximum.reduceat((lengths * len(index) + rows) * is_piece, starts), len(index))
    classes = letters.lengths - longest
    classes[len(forms) :] = longest[len(forms) :] // 2
    found = np.where(longest, found, len(index))
    return found.reshape(PIECES, -1).T, np.minimum(classes, LEFT_OVER - 1).reshape(PIECES, -1).T


def _spelling_keys(written: list[str], folded: list[str], language: str) -> Keys:
    keys = np.empty((len(written), SPELLING_KEYS + 2), np.uint32)
    keys[:, 0] = word_hashes(folded)
    both = _Letters(folded + " ".join(folded)[::-1].split(" ")[::-1] if folded else [])
    starts, ends = (edges.reshape(2, -1)[_AFFIX_SIDES] for edges in (both.starts, both.ends))
    keys[:, 1:SPELLING_KEYS] = _mixed(both.sums(starts, np.minimum(ends, starts + _AFFIX_SIZES)) + _AFFIX_SALTS).T
    keys[:, -2] = _shapes(written)
    keys[:, -1] = keys[:, -2] + np.uint32(crc32(language.encode()))  # German gives every noun a capital.
    return keys


def list_marks(hashes: Keys, lists: Lists) -> NDArray[np.uint8]:
    """For each word: its own lists, and those of phrases that it opens or goes on with (the first 16)."""
    phrases = [hashes]
    for size in range(1, MAX_PHRASE_WORDS):
        phrases.append(extended(phrases[-1][:-1], hashes[size:]))
    found = lists.bits_of(np.concatenate(phrases))
    bits = np.zeros((len(hashes), 3), "<u4")
    for size, of_size in enumerate(np.split(found, list(accumulate(map(len, phrases[:-1])))), 1):
        bits[: len(of_size), min(size - 1, 1)] |= of_size
        for step in range(1, size):
            bits[step : step + len(of_size), 2] |= of_size
    packed = bits.view(np.uint8)
    return np.hstack([packed[:, :6], packed[:, 8:10]])


def list_inputs(marks: NDArray[np.uint8]) -> Floats:
    return np.unpackbits(marks, axis=-1).astype(np.float32)
