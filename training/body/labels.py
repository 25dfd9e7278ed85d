"""Which blocks belong to the body, found by aligning them with the text that the corpus gives."""

import unicodedata

import numpy as np
import regex

from parcferme.analyse.parse.body.letters import Floats

SHINGLE = 4
# A block too short for a shingle counts only with a longer block of the body at most this many blocks away.
SHORT_REACH = 4
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_INVISIBLE = regex.compile(r"\p{Cf}")


def tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", _INVISIBLE.sub("", text))))


def align(texts: list[str], body: str) -> Floats:
    """For each block, from 0 to 1, how much of it is in `body`."""
    wanted = tokens(body)
    shingles = set(_shingles(wanted))
    lines = {tokens(line) for line in body.splitlines()}
    blocks = [tokens(text) for text in texts]
    labels = np.zeros(len(blocks), np.float32)
    for at, words in enumerate(blocks):
        if len(words) >= SHINGLE:
            share = np.mean([shingle in shingles for shingle in _shingles(words)])
            labels[at] = np.clip((share - 0.3) / 0.4, 0, 1)
    long_labels = labels.copy()
    for at, words in enumerate(blocks):
        if 0 < len(words) < SHINGLE:
            before = sum((block[-SHINGLE:] for block in blocks[max(0, at - 3) : at]), ())
            after = sum((block[:SHINGLE] for block in blocks[at + 1 : at + 4]), ())
            in_run = (before + words)[-SHINGLE:] in shingles or (words + after)[:SHINGLE] in shingles
            near = long_labels[max(0, at - SHORT_REACH) : at + SHORT_REACH + 1].max() > 0.5
            labels[at] = in_run or (near and words in lines)
    return labels


def holders(texts: list[str], snippets: list[str]) -> list[int]:
    """The blocks that alone hold one of the snippets."""
    flat = [" ".join(text.split()) for text in texts]
    found = (
        [at for at, text in enumerate(flat) if snippet in text] for snippet in (" ".join(s.split()) for s in snippets)
    )
    return [places[0] for places in found if len(places) == 1]


def _shingles(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [words[at : at + SHINGLE] for at in range(len(words) - SHINGLE + 1)]
