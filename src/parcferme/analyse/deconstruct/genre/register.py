"""How a text is written, as rates that mean the same in every language: person, tense, commands, punctuation."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.parse.vocabulary import any_of
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import speech_verbs
from parcferme.analyse.text.tokens import fold_case
from parcferme.analyse.text.vectors.static import Ids

GROUPS = (
    *("i", "we", "you", "they", "said", "past", "when", "must", "not", "but"),
    *("argue", "public", "if", "do", "sell", "boast", "judge", "work", "define"),
    *("news", "sport", "goods", "firm", "life", "can"),
)
_MIN_STEM_CHARS = 2
_PUNCTUATION = ("?؟？", "!！", "(（", ":：", ".।。", "%€$£₹®™")
_NUMBERS = tuple(map(re.compile, (r"1[5-9]\d\d\b", r"20[0-4]\d\b", r"[0-9०-९][0-9०-९]*")))
"""Past years, recent years and any number. The last avoids `+`, which the engine searches for more slowly."""
_MIN_QUOTATION_CHARS = 30
"""By judgement: a shorter one is a name or a term."""
_PRIOR_WORDS = 30
"""Added to a text's length, so that one word in a short text makes no high rate."""
_QUOTED_SCALE = 10
"""Gives the quoted share of a text about the spread of the other rates."""

Floats = NDArray[np.float64]


class _Groups:
    """One language's lists. A word that is in none, or under `other`, gets the index after the last group."""

    def __init__(self, language: Language) -> None:
        self._entries = dict.fromkeys(map(fold_case, speech_verbs(language)), GROUPS.index("said"))
        for group, entries in language.lists("register").items():
            self._entries |= dict.fromkeys(fold_case(entries).split(), (*GROUPS, "other").index(group))
        beginnings = [entry[:-1] for entry in self._entries if entry[-1] == "*"]
        endings = [entry[1:] for entry in self._entries if entry[0] == "*"]
        ending = rf"|.{{{_MIN_STEM_CHARS},}}?({any_of(endings)})$" if endings else ""
        self._part = re.compile(f"({any_of(beginnings) if beginnings else '(?!)'}){ending}")

    def of(self, written: Sequence[str]) -> list[int]:
        # Python lowers the dotted capital to two code points.
        words = fold_case(" ".join(written).replace("İ", "i")).split(" ") if written else []
        distinct = set(words)
        groups = {word: self._entries[word] for word in distinct & self._entries.keys()}
        for part in filter(None, map(self._part.match, distinct.difference(groups))):
            groups[part.string] = self._entries[f"{part[1]}*" if part[1] else f"*{part[2]}"]
        return list(map(groups.get, words, repeat(len(GROUPS))))


_groups = cache(_Groups)


def word_groups(words: Sequence[str], language: Language) -> list[int]:
    """Each word's index in `GROUPS`, or the length of `GROUPS` if it has none."""
    return _groups(language).of(words)


class OwnWords(NamedTuple):
    """The offset and group of each word outside quotations. A speaker's "I" and "must" are not the writer's."""

    starts: Ids
    groups: Ids


def own_words(opening: Opening) -> OwnWords:
    tokens = opening.doc.tokens
    count = bisect_left(tokens.starts, len(opening.text))
    starts = np.fromiter(tokens.starts, np.intp, count)
    groups = np.fromiter(word_groups(tokens.written[:count], opening.doc.language), np.intp, count)
    is_own = _quotation_edges(opening).searchsorted(starts, side="right") % 2 == 0
    return OwnWords(starts[is_own], groups[is_own])


def word_rates(opening: Opening, words: OwnWords) -> Floats:
    """The root of each group's count per hundred words."""
    in_title = np.array(word_groups(opening.title_words.written, opening.doc.language), dtype=np.intp)
    groups = np.concatenate([in_title, words.groups])
    return _rates(np.bincount(groups, minlength=len(GROUPS) + 1)[:-1], len(groups))


def punctuation_rates(opening: Opening) -> Floats:
    """The roots of the counts of punctuation, numbers and quotations per hundred tokens, and of the quoted share."""
    text = f"{opening.title}\n{opening.text}"
    counts = [sum(text.count(mark) for mark in kind if mark in text) for kind in _PUNCTUATION]
    counts += [len(number.findall(text)) for number in _NUMBERS]
    edges = _quotation_edges(opening)
    rates = _rates(np.array([*counts, len(edges)]), len(opening.ids))
    return np.append(rates, np.sqrt(_QUOTED_SCALE * (edges[1::2] - edges[::2]).sum() / len(text)))


def _quotation_edges(opening: Opening) -> Ids:
    """Where each long quotation starts and ends, in turn."""
    limit = len(opening.text)
    spans = [span for span in opening.doc.quotations if span[0] < limit and span[1] - span[0] >= _MIN_QUOTATION_CHARS]
    return np.array(spans, dtype=np.intp).ravel().clip(max=limit)


def _rates(counts: Ids, length: int) -> Floats:
    rates: Floats = np.sqrt(100 * counts / (length + _PRIOR_WORDS))
    return rates
