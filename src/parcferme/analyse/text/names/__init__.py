"""Spots the names of people, organisations, places and events. It says where a name stands, not who it is."""

import re
from functools import lru_cache

from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.names.mentions import Mention, mentions_in
from parcferme.analyse.text.names.tagger import tagger
from parcferme.analyse.text.sentences import language_of
from parcferme.analyse.text.tokens import reads_as, words_of
from parcferme.model.evidence import Indeterminate, Unknown

__all__ = ["SCRIPTS", "Mention", "people_in", "spot_names"]

SCRIPTS = {"hi": "devanagari"} | dict.fromkeys(("en", "de", "fr", "es", "it", "pt"), "latin")
"""The languages covered, and the tagger of each."""
_LETTERS = {"devanagari": re.compile("[\u0904-\u0939]"), "latin": re.compile("[A-Za-z]")}


def spot_names(parsed: Parsed) -> tuple[Mention, ...] | Indeterminate:
    """Names in the order of the text, without overlaps. A second call for the same article costs nothing."""
    language = language_of(parsed)
    if language is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if language not in SCRIPTS or not _LETTERS[SCRIPTS[language]].search(parsed.text):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    if SCRIPTS[language] == "latin" and (parsed.text.islower() or parsed.text.isupper()):
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    if not reads_as(words_of(parsed.text), language):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    return _spot(parsed.text, language)


def people_in(parsed: Parsed) -> frozenset[str]:
    """People's full names that have no dotted title or initial. They are hints: an unread text gives none."""
    mentions = spot_names(parsed)
    if isinstance(mentions, Indeterminate):
        return frozenset()
    names = (parsed.text[start:end] for start, end, kind in mentions if kind == "person")
    return frozenset(name for name in names if " " in name and "." not in name)


@lru_cache(maxsize=1)
def _spot(text: str, language: str) -> tuple[Mention, ...]:
    words = words_of(text)
    return mentions_in(words, tagger(SCRIPTS[language]).read(words, language), language)
