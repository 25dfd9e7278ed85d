"""Where names begin and end, from the tagger's probabilities for each word."""

import re

import numpy as np

from parcferme.analyse.text.names.features import BITS, Floats
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.tokens import Tokens

Run = tuple[int, int]
"""A name's first word, and the word after its last."""

_JOINS = re.compile(r"[-\u2011'’]|[ \xa0]?[.&]?[ \xa0]?")
_MAX_NAME_WORDS = 10
_LINK_LETTERS = 4
"""A name may end in "européenne", but not in "of" or "pour"."""
# Probabilities, chosen on the working halves: that a word is in a name, and that it goes on with the name before it.
_MIN_PROBABILITY = 0.3
_MIN_GOING_ON = 0.25
_PERSON = 0.5
_SURE_PERSON = 0.8
_PLACES_AND_BODIES = BITS["place"] | BITS["city"] | BITS["organisation"]


def runs_of(tokens: Tokens, probabilities: Floats, lists: list[int], rules: NameRules) -> list[Run]:
    """`lists` has the bits of the word lists that each word is in."""
    going_on = (probabilities[:, 2::2].sum(axis=1) > _MIN_GOING_ON * (1 - probabilities[:, 0])).tolist()
    runs: list[Run] = []
    for at in np.flatnonzero(probabilities[:, 0] < 1 - _MIN_PROBABILITY).tolist():
        skipped = at - runs[-1][1] if runs else None
        is_compound = tokens.gaps[at] == "-" and rules.hyphen_joins
        goes_on = going_on[at] or (skipped == 0 and _completes(tokens, probabilities, at, lists, rules))
        is_joined = skipped == 0 and (is_compound or _is_joined(tokens, at, goes_on))
        if is_joined or (skipped == 1 and _is_linked(tokens, probabilities, at, lists)):
            runs[-1] = runs[-1][0], at + 1
        else:
            takes_given = (
                skipped != 0 and probabilities[at, 1] > _MIN_PROBABILITY and _follows_given_name(tokens, at, lists)
            )
            runs.append((at - int(takes_given), at + 1))
    is_person = (probabilities[:, 1:3].sum(axis=1) > _SURE_PERSON).tolist()
    return [run for first, end in runs if (run := _trimmed(tokens, first, end, lists, is_person=is_person[first]))]


def _is_joined(tokens: Tokens, at: int, goes_on: bool) -> bool:
    gap, before, word = tokens.gaps[at], tokens.written[at - 1], tokens.written[at]
    is_initial = len(before) == 1 and before.isupper()
    if gap == "\xad" or (is_initial and gap in ("'", "’")) or (gap == "." and len(before) == len(word) == 1):
        return True
    ends_sentence = "." in gap and len(before) > 3
    return (goes_on or before == "of") and not ends_sentence and _JOINS.fullmatch(gap) is not None


def _completes(tokens: Tokens, probabilities: Floats, at: int, lists: list[int], rules: NameRules) -> bool:
    """Whether a word goes on with the name before it, though the tagger began a new one."""
    if not rules.has_capitals:  # After a given name comes the surname, unless it is a known place or body.
        return bool(lists[at - 1] & BITS["given"]) and not lists[at] & _PLACES_AND_BODIES
    # "Kestrel Ridge" is one name, but a person's may stand beside another.
    is_person = probabilities[at - 1, 1:3].sum() >= _PERSON or probabilities[at, 1] >= _PERSON
    return rules.joins_neighbours and tokens.gaps[at] == " " and not is_person


def _follows_given_name(tokens: Tokens, at: int, lists: list[int]) -> bool:
    """Many given names are ordinary words too, and so are passed over: कविता, Will."""
    if at == 0 or tokens.gaps[at] != " " or tokens.written[at - 1].islower():
        return False
    return bool(lists[at - 1] & BITS["given"] and lists[at] & BITS["surname"] and not lists[at - 1] & BITS["title"])


def _is_linked(tokens: Tokens, probabilities: Floats, at: int, lists: list[int]) -> bool:
    """Whether the word before joins two halves, as in "Bank of England", "Ana de Armas" and "Charles J. Fillmore"."""
    link, gaps = tokens.written[at - 1], tokens.gaps[at - 1 : at + 1]
    if link == "of":
        return gaps == [" ", " "] and bool(lists[at - 2] & BITS["takes_of"])
    if gaps == [" ", " "]:
        return (
            link.islower()
            and bool(lists[at - 1] & BITS["particle"])
            and probabilities[at - 2 : at + 1 : 2, 1:3].sum(axis=1).min() > _PERSON
        )
    if gaps == ["-", "-"]:
        return link in name_words("links")
    return gaps == [" ", ". "] and len(link) == 1 and link.isupper()


def _trimmed(tokens: Tokens, first: int, end: int, lists: list[int], *, is_person: bool) -> Run | None:
    written = tokens.written
    if is_person:  # "Ann Lee of Ohio", "Ann Lee 6-4"
        end = next((at for at in range(first, end) if written[at] == "of" or written[at].isdigit()), end)
    while first < end and written[end - 1].islower() and len(written[end - 1]) <= _LINK_LETTERS:
        if is_person and tokens.gaps[end - 1] == "-":  # "Ban Ki-moon"
            break
        end -= 1
    while end - first > 1 and not tokens.gaps[end - 1] and tokens.folded[end - 1] in name_words("sure_case_endings"):
        end -= 1
    while end - first > 2 and lists[end - 1] & BITS["title"] and not lists[end - 1] & BITS["surname"]:
        end -= 1
    while first < end and tokens.gaps[first + 1] != "-":
        if not written[first].islower() and not (
            tokens.folded[first] in name_words("articles") and tokens.gaps[first + 1] == " "
        ):
            break
        first += 1
    if end - first == 1 and (len(written[first]) == 1 or written[first].isdigit()):
        return None
    return (first, end) if 0 < end - first <= _MAX_NAME_WORDS else None
