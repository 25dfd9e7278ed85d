"""How a text is written, as rates that mean the same in every language: person, tense, commands, punctuation."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_FILE = Path(__file__).parent / "data" / "register.toml"
_WORD = re.compile(r"[a-z\w\u0900-\u0963\u0966-\u0dff]++")
_REMEMBERED_WORDS = 8192
_MIN_STEM_CHARS = 2
_MARKS = ("?؟？", "!！", '"“”„«»「」', "(（", ":：", ".।。", "%€$£₹®™")
_NUMBERS = tuple(map(re.compile, (r"1[5-9]\d\d\b", r"20[0-4]\d\b", r"[0-9०-९][0-9०-९]*")))
"""The last is not written with `+`, which the engine searches for more slowly."""
_QUOTATION = re.compile(r'["“„«»”「][^"“”„«»「」\n]{0,700}["“”«»」]|‘[^‘’\n]{0,700}’')
_MIN_QUOTATION_CHARS = 30
"""By judgement: a shorter one is a name or a term."""
GROUPS = (
    *("i", "we", "you", "they", "said", "past", "when", "must", "not", "but"),
    *("argue", "public", "if", "do", "sell", "boast", "judge", "work", "define"),
    *("news", "sport", "goods", "firm", "life", "can"),
)
_PRIOR_WORDS = 30
"""Added to a text's length, so that one word in a short text makes no high rate."""


class _Groups:
    """One language's lists. A word that is in none, or under `other`, gets the index after the last group."""

    def __init__(self, lists: dict[str, str]) -> None:
        self._entries = {
            entry: (*GROUPS, "other").index(group) for group, entries in lists.items() for entry in entries.split()
        }
        self._beginnings = tuple(sorted((entry[:-1] for entry in self._entries if entry[-1] == "*"), key=len)[::-1])
        self._endings = tuple(sorted((entry[1:] for entry in self._entries if entry[0] == "*"), key=len)[::-1])
        self.index = lru_cache(maxsize=_REMEMBERED_WORDS)(self._index)

    def _index(self, word: str) -> int:
        if word in self._entries:
            return self._entries[word]
        if word.startswith(self._beginnings):
            return self._entries[next(filter(word.startswith, self._beginnings)) + "*"]
        if word[_MIN_STEM_CHARS:].endswith(self._endings):
            return self._entries["*" + next(filter(word.endswith, self._endings))]
        return len(GROUPS)


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(_FILE.read_text(encoding="utf-8"))


@cache
def _groups(language: str) -> _Groups:
    return _Groups(_lists()[language])


def has_lists(language: str | None) -> bool:
    return language in _lists()


def own_voice(text: str) -> str:
    """The text with its quotations blanked, at the same offsets. A speaker's "I" and "must" are not the writer's."""
    return _QUOTATION.sub(
        lambda found: found[0] if len(found[0]) < _MIN_QUOTATION_CHARS else "\0" * len(found[0]), text
    )


def word_groups(text: str, language: str) -> list[int]:
    """Each word's index in `GROUPS`, or the length of `GROUPS` if it has none."""
    # Python lowers the Turkish dotted capital to two code points, and exports often spell a line break as \n.
    plain = text.replace("İ", "i").replace("\\n", " ").lower()
    return list(map(_groups(language).index, _WORD.findall(plain)))


def word_rates(text: str, language: str) -> NDArray[np.float64]:
    """The root of each group's count per hundred words."""
    groups = np.array(word_groups(text, language), dtype=np.intp)
    counts = np.bincount(groups, minlength=len(GROUPS) + 1)[:-1]
    rates: NDArray[np.float64] = np.sqrt(100 * counts / (len(groups) + _PRIOR_WORDS))
    return rates


def mark_rates(text: str, tokens: int) -> NDArray[np.float64]:
    """The root of each mark's count per hundred tokens."""
    marks = [sum(text.count(mark) for mark in kind if mark in text) for kind in _MARKS]
    counts = np.array(marks + [len(number.findall(text)) for number in _NUMBERS])
    rates: NDArray[np.float64] = np.sqrt(100 * counts / (tokens + _PRIOR_WORDS))
    return rates
