"""Finds a search's words in a text. The index stores no positions that we could use."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import regex

from parcferme.model.evidence import Span
from parcferme.store.queries.unicode_words import UNSPACED
from parcferme.store.queries.words import phrases_of, words_of

_LOOKED_AT_CHARS = 100_000
_BEFORE_CHARS, _SNIPPET_CHARS = 70, 220
_TOKEN = regex.compile(rf"{UNSPACED}\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}]--{UNSPACED}]+", regex.V1)
_folded = lru_cache(maxsize=20_000)(words_of)


def matches(text: str, query: str) -> Iterator[Span]:
    """
    >>> list(matches("🏁 Pérez left the pit lane", 'perez "pit lane"'))
    [(2, 7), (17, 25)]
    """
    if not (phrases := phrases_of(query)):
        return
    last_words = {phrase[-1] for phrase in phrases}
    recent: deque[tuple[str, int]] = deque(maxlen=max(map(len, phrases)))
    for token in _TOKEN.finditer(text, 0, _LOOKED_AT_CHARS):
        for word in _folded(token[0]):
            recent.append((word, token.start()))
            if word in last_words:
                seen = [each for each, _ in recent]
                if length := max((len(each) for each in phrases if seen[-len(each) :] == each), default=0):
                    yield recent[-length][1], token.end()


def snippet(text: str, query: str) -> list[tuple[str, bool]]:
    """The text round the first match, in pieces that each say whether they match. Empty if there is none."""
    if not (first := list(islice(matches(text, query), 1))):
        return []
    at, until = first[0]
    start = 0 if at <= _BEFORE_CHARS else text.find(" ", at - _BEFORE_CHARS, at) + 1 or at
    end = max(start + _SNIPPET_CHARS, until)
    if end < len(text) and (space := text.rfind(" ", until, end)) > 0:
        end = space
    window, done = text[start:end], 0
    pieces = [("… ", False)] if start else []
    for begin, finish in matches(window, query):
        pieces += [(window[done:begin], False), (window[max(begin, done) : finish], True)]
        done = finish
    return [*pieces, (window[done:] + ("\u00a0…" if end < len(text) else ""), False)]
