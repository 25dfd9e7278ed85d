"""Hashes of an article's text, by which the store knows a near-duplicate.

Signatures are stored, so this scheme is part of the store's format: changing it needs a migration.
"""

import re
from hashlib import sha256
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from parcferme.model.outcome import Signature
from parcferme.model.reasons import Reason
from parcferme.model.record import Record

_HASHES = 128
_SHINGLE_WORDS = 4
_ANCHORS = 10
_ANCHOR_WORDS, _ANCHOR_CHARS = 6, 12  # Longer than a shingle, so that few of them are stock phrases.
_COMPARED_CHARS = 40_000
_UNSPACED_WORD_CHARS = 15  # A longer mean word is a script without spaces, whose characters serve as words.
_PUNCTUATION = re.compile("[-.,;:!?\"'“”‘’„«»()–—।]")
_MIXERS = np.frombuffer(b"".join(sha256(b"%d" % n).digest()[:4] for n in range(_HASHES)), "<u4") | np.uint32(1)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def signature_of(record: Record) -> Signature | None:
    """Only for a text that is not in doubt: walls and fragments resemble each other without being copies."""
    if not (record.sheet and record.article) or (record.fault and record.fault.reason is not Reason.NO_TITLE):
        return None
    return sign(record.article.text)


def sign(text: str) -> Signature:
    text = _PUNCTUATION.sub("", text[:_COMPARED_CHARS].lower())
    words, anchor_length = text.split(), _ANCHOR_WORDS
    if len(text) > _UNSPACED_WORD_CHARS * len(words):
        words, anchor_length = list("".join(words)), _ANCHOR_CHARS
    hashes = np.fromiter(map(crc32, map(str.encode, words or [""])), np.uint64)
    shingles = (_runs(hashes, _SHINGLE_WORDS) >> np.uint64(32)).astype(np.uint32)
    minhash = (_MIXERS[:, None] * shingles).min(axis=1)
    phrases = np.sort(_runs(hashes, anchor_length).view(np.int64)).tolist()
    return Signature(minhash.astype("<u4").tobytes(), tuple(dict.fromkeys(phrases))[:_ANCHORS])


def _runs(hashes: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """A hash of each run of `length` words; of the whole text, if that is shorter."""
    count = max(1, len(hashes) - length + 1)
    runs = np.zeros(count, np.uint64)
    for start in range(min(length, len(hashes))):
        runs = (runs + hashes[start : start + count]) * _GOLDEN
    return runs
