"""Where names begin and end, from the tagger's chances for each word."""

import re

import numpy as np

from parcferme.analyse.text.names.features import BITS, Floats
from parcferme.analyse.text.tokens import Words

Run = tuple[int, int]
"""A name's first word, and the word after its last."""

_JOINS = re.compile(r"[-\u2011'’]|[ \xa0]?[.&]?[ \xa0]?")
_MAX_NAME_WORDS = 10
_LINK_LETTERS = 4
"""A name may end in "européenne", but not in "of" or "pour"."""
# Chances, chosen on the working halves: that a word is in a name, and that it goes on with the name before it.
_MIN_CHANCE = 0.4
_MIN_GOING_ON = 0.25
_PERSON = 0.5
_PLACES_AND_BODIES = BITS["place"] | BITS["city"] | BITS["organisation"]
_HYPHEN_JOINS = ("fr", "es", "it", "pt")
"""Elsewhere a hyphen as often stands between two names: "India-China talks"."""
_ARTICLES = frozenset({"the", "der", "die", "das", "l"})


def runs_of(words: Words, chances: Floats, lists: list[int], language: str) -> list[Run]:
    """`lists` has the bits of the word lists that each word is in."""
    going_on = (chances[:, 2::2].sum(axis=1) > _MIN_GOING_ON * (1 - chances[:, 0])).tolist()
    runs: list[Run] = []
    for at in np.flatnonzero(chances[:, 0] < 1 - _MIN_CHANCE).tolist():
        skipped = at - runs[-1][1] if runs else None
        is_compound = words.gaps[at] == "-" and language in _HYPHEN_JOINS
        goes_on = going_on[at] or (skipped == 0 and _completes(words, chances, at, lists, language))
        is_joined = skipped == 0 and (is_compound or _is_joined(words, at, goes_on))
        if is_joined or (skipped == 1 and _is_linked(words, at, lists)):
            runs[-1] = runs[-1][0], at + 1
        else:
            takes_given = skipped != 0 and chances[at, 1] > _MIN_CHANCE and _follows_given_name(words, at, lists)
            runs.append((at - int(takes_given), at + 1))
    return [run for first, end in runs if (run := _trimmed(words, first, end, lists))]


def _is_joined(words: Words, at: int, goes_on: bool) -> bool:
    gap, before, word = words.gaps[at], words.written[at - 1], words.written[at]
    is_initial = len(before) == 1 and before.isupper()
    if gap == "\xad" or (is_initial and gap in ("'", "’")) or (gap == "." and len(before) == len(word) == 1):
        return True
    ends_sentence = "." in gap and len(before) > 3
    return (goes_on or before == "of") and not ends_sentence and _JOINS.fullmatch(gap) is not None


def _completes(words: Words, chances: Floats, at: int, lists: list[int], language: str) -> bool:
    """Whether a word goes on with the name before it, though the tagger began a new one."""
    if language == "hi":  # After a given name comes the surname, unless it is a known place or body.
        return bool(lists[at - 1] & BITS["given"]) and not lists[at] & _PLACES_AND_BODIES
    # "Kestrel Ridge" is one name, but a person's may stand beside another.
    is_person = chances[at - 1, 1:3].sum() >= _PERSON or chances[at, 1] >= _PERSON
    return language == "en" and words.gaps[at] == " " and not is_person


def _follows_given_name(words: Words, at: int, lists: list[int]) -> bool:
    """Many given names are ordinary words too, and so are passed over: कविता, Will."""
    if at == 0 or words.gaps[at] != " " or words.written[at - 1].islower():
        return False
    return bool(lists[at - 1] & BITS["given"] and lists[at] & BITS["surname"] and not lists[at - 1] & BITS["title"])


def _is_linked(words: Words, at: int, lists: list[int]) -> bool:
    """Whether the word before joins two halves, as in "Bank of England" and "Charles J. Fillmore"."""
    link, gaps = words.written[at - 1], words.gaps[at - 1 : at + 1]
    if link == "of":
        return gaps == [" ", " "] and bool(lists[at - 2] & BITS["takes_of"])
    if gaps == ["-", "-"]:
        return link in ("de", "en", "sur", "le", "la", "e", "al", "upon", "on")
    return gaps == [" ", ". "] and len(link) == 1 and link.isupper()


def _trimmed(words: Words, first: int, end: int, lists: list[int]) -> Run | None:
    written = words.written
    while first < end and written[end - 1].islower() and len(written[end - 1]) <= _LINK_LETTERS:
        end -= 1
    while end - first > 2 and lists[end - 1] & BITS["title"] and not lists[end - 1] & BITS["surname"]:
        end -= 1
    while first < end and words.gaps[first + 1] != "-":
        if not written[first].islower() and not (words.folded[first] in _ARTICLES and words.gaps[first + 1] == " "):
            break
        first += 1
    if end - first == 1 and (len(written[first]) == 1 or written[first].isdigit()):
        return None
    return (first, end) if 0 < end - first <= _MAX_NAME_WORDS else None
