"""Words, in the form in which the lists hold them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

# `\w` leaves out combining marks, and so would cut Indic, Thai and Arabic words at every vowel sign.
_MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0eff\u102b-\u103e\u17b4-\u17d3"
LETTER = rf"[a-z\w{_MARKS}\xad\u200c\u200d]"
WORD = re.compile(rf"{LETTER}++(?:['’-]{LETTER}++)*")
_ASCII_GAPS = bytes(code if chr(code).isalnum() or chr(code) in "_'-" else ord(" ") for code in range(256))
_LOOSE_JOINER = re.compile(r"['-](?:(?<![a-z0-9_].)|(?![a-z0-9_]))")
_BETWEEN_WORDS = re.compile("[“”‘—–…£€®™°\xa0\ue000]+")
"""All that keeps most English from being ASCII, and the stand-in for quoted text."""
MAX_CACHED_CHARS = 1000
UNSPACED = re.compile(r"[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")


def fold(text: str) -> str:
    """Lower case, with one apostrophe and one spelling of the Devanagari signs that writers vary."""
    text = text.lower().replace("’", "'")
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("\u093c", "").replace("\u0901", "\u0902")


def words_of(text: str) -> list[str]:
    """Folded words. In a script without spaces, each pair of characters stands for a word.

    The list may be shared: do not change it.
    """
    return _cached_words(text) if len(text) <= MAX_CACHED_CHARS else _words(text)


def _words(text: str) -> list[str]:
    text = text.lower() if text.isascii() else fold(_BETWEEN_WORDS.sub(" ", text))
    if not text.isascii():
        return WORD.findall(UNSPACED.sub(_in_pairs, text))
    # The same words as `WORD` finds, but faster.
    text = text.encode().translate(_ASCII_GAPS).decode()
    return (_LOOSE_JOINER.sub(" ", text) if "'" in text or "-" in text else text).split()


# A sentence is read for its attribution, as a point and for the summary.
_cached_words = lru_cache(maxsize=512)(_words)


def _in_pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[index : index + 2] for index in range(0, len(run), 2))} "


class Phrases:
    """A list of words and phrases, to be looked for among folded words."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._by_first: dict[str, list[list[str]]] = {}
        for phrase in sorted((entry.split("_") for entry in entries), key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)
        self.first_words = frozenset(self._by_first)

    def length_at(self, words: list[str], index: int = 0) -> int:
        """How many words the longest entry that starts at `index` has, or 0."""
        for phrase in self._by_first.get(words[index], ()) if index < len(words) else ():
            if words[index : index + len(phrase)] == phrase:
                return len(phrase)
        return 0

    def starts(self, words: list[str]) -> Sequence[int]:
        """The indexes at which an entry starts."""
        firsts = self.first_words
        if firsts.isdisjoint(words):
            return ()
        return [index for index, word in enumerate(words) if word in firsts and self.length_at(words, index)]
