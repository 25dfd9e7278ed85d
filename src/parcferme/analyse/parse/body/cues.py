"""Encodes each element's tag and names (class, id, role) as features for the body model."""

import re
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np

from parcferme.analyse.parse.body.letters import Ints
from parcferme.analyse.parse.vocabulary import MARKUP

NAME_SLOTS = 1 << 16
# Names past this many characters are utility classes.
MAX_NAME_CHARS = 120

_NAME_GROUPS = MARKUP["body_cues"]
_NAME_CUE = re.compile("|".join(f"(?P<{group}>{'|'.join(words)})" for group, words in _NAME_GROUPS.items()))
_TAG_GROUPS = (
    "p", "h1", "h2", "h3 h4 h5 h6", "li", "dl", "blockquote", "pre", "table", "figure", "figcaption caption", "article",
    "main", "aside", "nav", "header", "footer", "form", "button label legend", "noscript", "details", "address",
)  # fmt: skip
CUES = {
    name: 1 << place for place, name in enumerate([*_NAME_GROUPS, *(f"<{tags.split()[0]}>" for tags in _TAG_GROUPS)])
}
"""A bit for each group of names (`comments`) and of tags (`<aside>`)."""
_TAG_BITS = {tag: CUES[f"<{tags.split()[0]}>"] for tags in _TAG_GROUPS for tag in tags.split()} | {
    "dialog": CUES["dialog"]
}
_WORD = re.compile(r"[a-z]{2,}+|\0|[A-Z][a-z]{2,}+|[A-Z]{2,}(?![a-z])")


def read_names(elements: Iterable[tuple[str, str]]) -> tuple[Ints, Ints]:
    """Codes for each element's tag and for each word of its names, and where each element's codes begin.

    A code is `cue bits * NAME_SLOTS + hashed slot`. Equal elements are read once, and all in one search.
    """
    makes: dict[tuple[str, str], int] = {}
    make = np.array([makes.setdefault(element, len(makes)) for element in elements])
    # The parser lets no NUL into a name, so it can mark where an element begins.
    words = _WORD.findall("".join([f"\0{names[:MAX_NAME_CHARS]}" for _, names in makes]))
    codes = np.fromiter(map(_read_word, words), np.int64, len(words))
    firsts = np.flatnonzero(codes < 0)
    codes[firsts] = [_read_tag(tag) for tag, _ in makes]
    sizes = (np.append(firsts[1:], len(codes)) - firsts)[make]
    starts = sizes.cumsum() - sizes
    return codes[np.arange(sizes.sum()) + (firsts[make] - starts).repeat(sizes)], starts


@lru_cache(maxsize=256)
def _read_tag(tag: str) -> int:
    return _TAG_BITS.get(tag, 0) * NAME_SLOTS + crc32(f"<{tag}>".encode()) % NAME_SLOTS


@lru_cache(maxsize=32768)
def _read_word(word: str) -> int:
    if word == "\0":
        return -1
    word = word.lower()
    found = _NAME_CUE.match(word)
    bits = CUES[str(found.lastgroup)] if found else 0
    return bits * NAME_SLOTS + crc32(word.encode()) % NAME_SLOTS
