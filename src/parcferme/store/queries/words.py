"""Splits text into search words. We do this ourselves, so that every database finds the same records."""

import re

_WORD_CHARS = 64
"""A longer word is cut to this length."""

_ASCII_WORD = re.compile("[a-z0-9]+")
_QUOTED_OR_BARE = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')


def words_of(text: str) -> list[str]:
    """
    >>> words_of("Pérez’s ज़रूरी २०२६ 東京")
    ['perez', 's', 'जरूरी', '2026', '東', '京']
    """
    if text.isascii():
        words = _ASCII_WORD.findall(text.lower())
    else:
        from parcferme.store.queries.unicode_words import unicode_words  # Its patterns take 15 ms to load.

        words = unicode_words(text)
    return [word[:_WORD_CHARS] for word in words]


def phrases_of(query: str) -> list[list[str]]:
    """What must all be found: each quoted phrase, and each other word.

    >>> phrases_of('"pit lane" F-1 !')
    [['pit', 'lane'], ['f', '1']]
    """
    return [words for quoted, bare in _QUOTED_OR_BARE.findall(query) if (words := words_of(quoted or bare))]
