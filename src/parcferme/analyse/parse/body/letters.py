"""Counts of the kinds of character in each block, and its words as hashes, for the whole page at once."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.signedinteger[Any]]

WORD_SLOTS = 1 << 17
WORD_PREFIX_CHARS = 6
# Six 10-bit counters share one 64-bit integer, so only this much of a block is counted.
SAMPLE_CHARS = 500
# Blocks read at once. The work takes some 30 bytes a character, so a huge page is read in parts.
BATCH_BLOCKS = 4096
_COUNTER_SHIFTS = np.arange(6) * 10
# One Han, kana or Hangul character counts as this many Latin ones.
DENSE_CHAR_WEIGHT = 2.5

_STOPS = ".!?।॥。！？؟۔።։"
_COMMAS = ",;，、،；"
_QUOTES = "\"'”’»«“」』)）"
_ENDINGS = (_STOPS, _QUOTES, ":：", "…›>→]")


@dataclass(frozen=True, slots=True)
class Letters:
    length: Floats
    """In characters, weighted by DENSE_CHAR_WEIGHT."""
    shares: Floats
    """By block: dense characters, digits, capitals, sentence ends, commas and spaces."""
    ending: Ints
    """1 for a sentence end, 2 a closing quote, 3 a colon, 4 an ellipsis or arrow; else 0."""
    words: Ints
    word_starts: Ints
    """Where each block's words begin in `words`. Every block has one or more."""


def read_letters(texts: list[str]) -> Letters:
    if len(texts) <= BATCH_BLOCKS:
        return _read_batch(texts)
    parts = [_read_batch(texts[at : at + BATCH_BLOCKS]) for at in range(0, len(texts), BATCH_BLOCKS)]
    offsets = np.cumsum([0, *(len(part.words) for part in parts[:-1])])
    return Letters(
        np.concatenate([part.length for part in parts]),
        np.concatenate([part.shares for part in parts]),
        np.concatenate([part.ending for part in parts]),
        np.concatenate([part.words for part in parts]),
        np.concatenate([part.word_starts + offset for part, offset in zip(parts, offsets, strict=True)]),
    )


def _read_batch(texts: list[str]) -> Letters:
    counters, endings, lower = _tables()
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    sampled = np.minimum(lengths, SAMPLE_CHARS) + 1
    starts = sampled.cumsum() - sampled
    codes = _codes(" " + " ".join([text[:SAMPLE_CHARS] for text in texts]) + " " * WORD_PREFIX_CHARS)
    counted = codes[:-WORD_PREFIX_CHARS]
    counts = np.add.reduceat(counters.take(counted), starts)[:, None] >> _COUNTER_SHIFTS & 1023
    shares = (counts / sampled[:, None]).astype(np.float32)
    spaces = np.flatnonzero(counted == ord(" "))
    words = np.zeros(len(spaces), np.int64)
    for offset in range(1, WORD_PREFIX_CHARS + 1):
        words *= 131
        words += lower.take(codes[offset:].take(spaces))
    ending = endings[_codes("".join([text[-1] for text in texts]))]
    ending[[text.endswith("...") for text in texts]] = 4
    length = (lengths * (1 + (DENSE_CHAR_WEIGHT - 1) * shares[:, 0])).astype(np.float32)
    slots = (words % (WORD_SLOTS - 1)).astype(np.int32)
    return Letters(length, shares, ending, slots, np.searchsorted(spaces, starts))


def _codes(text: str) -> NDArray[np.uint32]:
    codes: NDArray[np.uint32] = np.minimum(np.frombuffer(text.encode("utf-32-le", "replace"), "<u4"), 0xFFFF)
    return codes


@cache
def _tables() -> tuple[Ints, Ints, Ints]:
    counters, endings = np.zeros(1 << 16, np.int64), np.zeros(1 << 16, np.int64)
    lower = np.arange(1 << 16)
    for first, last in ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7A3), (0xF900, 0xFAFF)):
        counters[first : last + 1] = 1
    for code in range(0x1000):
        if chr(code).isdecimal():
            counters[code], lower[code] = 1 << 10, ord("0")
        elif chr(code).isupper():
            counters[code], lower[code] = 1 << 20, ord(chr(code).lower()[0])
    for characters, shift in ((_STOPS, 30), (_COMMAS, 40), (" \n", 50)):
        counters[_codes(characters)] = 1 << shift
    for kind, characters in enumerate(_ENDINGS, 1):
        endings[_codes(characters)] = kind
    return counters, endings, lower
