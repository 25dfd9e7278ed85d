"""A MinHash of an article's text, by which the store knows a near-duplicate.

Signatures are stored, so this scheme is part of the store's format: changing it needs a migration.
"""

from hashlib import sha256
from zlib import crc32

import numpy as np

from parcferme.model.reasons import Reason
from parcferme.model.record import Record

_HASHES = 128
_SHINGLE_WORDS = 4
_COMPARED_CHARS = 40_000
_UNSPACED_WORD_CHARS = 15  # A longer mean word is a script without spaces, whose characters serve as words.
_PUNCTUATION = str.maketrans("", "", ".,;:!?\"'“”‘’„«»()-–—।")
_MIXERS = np.frombuffer(b"".join(sha256(b"%d" % n).digest()[:8] for n in range(_HASHES)), "<u8") | np.uint64(1)


def signature_of(record: Record) -> bytes | None:
    """Only for a text that is not in doubt: walls and fragments resemble each other without being copies."""
    if not (record.sheet and record.article) or (record.fault and record.fault.reason is not Reason.NO_TITLE):
        return None
    text = record.article.text[:_COMPARED_CHARS].lower().translate(_PUNCTUATION)
    words = text.split()
    if len(text) > _UNSPACED_WORD_CHARS * len(words):
        words = list("".join(words))
    shingles = zip(*(words[start:] for start in range(_SHINGLE_WORDS)), strict=False)
    hashes = np.array([crc32(" ".join(shingle).encode()) for shingle in shingles] or [crc32(text.encode())], np.uint64)
    smallest = (_MIXERS[:, None] * hashes).min(axis=1)
    return bytes((smallest >> np.uint64(32)).astype("<u4").data)
