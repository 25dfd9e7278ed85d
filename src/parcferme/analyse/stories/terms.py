"""Splits text into the words that reports are compared by, and hashes them."""

import re
from functools import lru_cache
from zlib import crc32

from anyascii import anyascii

from parcferme.analyse.text.tokens import LETTER, UNSPACED, fold_case

_STEM_CHARS = 6
"""A word is known by its start, which does for a stemmer in any language."""
_SOUND_CHARS = 5
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|{LETTER}{{1,40}}")
_SOFT = re.compile("ch|c(?=[eiy])")
_CONSONANT_CLASSES = str.maketrans("bvwfdgqcjzm", "pppptkkkksn", "aeiouyh")
_REPEAT_OR_MARK = re.compile(r"([a-z])(?=\1)|[^a-z]")
_GROUPED = re.compile(r"\d{1,3}(?:[.,]\d{3})+")


def words_in(text: str) -> list[str]:
    """In lower case. A script without spaces gives each pair of characters.

    >>> words_in("Pérez won 1,200 or 0,5 在东京")
    ['pérez', 'won', '1,200', 'or', '0,5', '在东', '东京']
    """
    text = fold_case(text)
    return _WORD.findall(text if text.isascii() else UNSPACED.sub(_pairs, text))


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[at : at + 2] for at in range(max(1, len(text) - 1)))} "


def hash_of(text: str) -> int:
    return crc32(text.encode()) & 0xFFFFFF


def term_of(word: str) -> int:
    """The same for a word with and without its accents, and for a number however it is written."""
    if is_number(word):
        digits = anyascii(word)
        return hash_of(re.sub("[.,]", "", digits) if _GROUPED.fullmatch(digits) else digits.replace(",", "."))
    is_latin = word[0] < "\u0250"
    return hash_of((anyascii(word) if is_latin and not word.isascii() else word)[:_STEM_CHARS])


def is_number(word: str) -> bool:
    return word[0].isdecimal()


def is_unspaced(word: str) -> bool:
    return bool(UNSPACED.match(word))


@lru_cache(maxsize=1 << 14)
def sound_of(word: str) -> str:
    """A word's first consonants, by class, which a name mostly keeps in another language or script.

    >>> sound_of("verstappen"), sound_of("वेरस्टैपेन"), sound_of("ферстаппен")
    ('prstp', 'prstp', 'prstp')
    """
    spelt = _SOFT.sub("s", anyascii(word).lower()).replace("x", "ks")
    return _REPEAT_OR_MARK.sub("", spelt.translate(_CONSONANT_CLASSES))[:_SOUND_CHARS]
