"""Where names begin and end, from the tagger's probabilities for each word."""

import re

import numpy as np

from parcferme.analyse.text.names.bounds import APOSTROPHES, PERSON, PLACES_AND_BODIES, Bounds, Run
from parcferme.analyse.text.names.features import BITS, Floats
from parcferme.analyse.text.names.gazetteer import gazetteer
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.tokens import Tokens

_JOINS = re.compile(r"[-\u2011'’]|[ \xa0]?[.&]?[ \xa0]?")
# Probabilities, chosen on the working halves: that a word is in a name, and that it goes on with the name before it.
_MIN_PROBABILITY = 0.3
_MIN_GOING_ON = 0.25


def runs_of(tokens: Tokens, probabilities: Floats, lists: list[int], rules: NameRules) -> list[Run]:
    """`lists` has the bits of the word lists that each word is in."""
    inside, person = 1 - probabilities[:, 0], (probabilities[:, 1] + probabilities[:, 2]).tolist()
    going_on = (probabilities[:, 2::2].sum(axis=1) > _MIN_GOING_ON * inside).tolist()
    runs: list[Run] = []
    is_inside = inside > _MIN_PROBABILITY
    if rules.heads:
        is_inside[_compounds(tokens, rules.heads)] = True
    for at in np.flatnonzero(is_inside).tolist():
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
    return Bounds(tokens, person, lists, rules).mended(runs)


def _compounds(tokens: Tokens, heads: tuple[str, ...]) -> list[int]:
    """The last words of compounds that end in one of the heads."""
    ending = (at for at, word in enumerate(tokens.folded) if word.endswith(heads) and tokens.written[at].istitle())
    return [at for at in ending if tokens.folded[at] not in heads or tokens.gaps[at] == "-"]


def _is_joined(tokens: Tokens, at: int, goes_on: bool) -> bool:
    gap, before, word = tokens.gaps[at], tokens.written[at - 1], tokens.written[at]
    is_initial = len(before) == 1 and before.isupper()
    if gap == "\xad" or (is_initial and gap in APOSTROPHES) or (gap == "." and len(before) == len(word) == 1):
        return True
    ends_sentence = "." in gap and len(before) > 3
    return (goes_on or before == "of") and not ends_sentence and _JOINS.fullmatch(gap) is not None


def _completes(tokens: Tokens, probabilities: Floats, at: int, lists: list[int], rules: NameRules) -> bool:
    """Whether a word goes on with the name before it, though the tagger began a new one."""
    if not rules.has_capitals:  # After a given name comes the surname, unless it is a known place or body.
        return bool(lists[at - 1] & BITS["given"]) and not lists[at] & PLACES_AND_BODIES
    # "Kestrel Ridge" is one name, but a person's may stand beside another.
    is_person = probabilities[at - 1, 1:3].sum() >= PERSON or probabilities[at, 1] >= PERSON
    return rules.joins_neighbours and tokens.gaps[at] == " " and not is_person


def _follows_given_name(tokens: Tokens, at: int, lists: list[int]) -> bool:
    """Many given names are ordinary words too, and so are passed over: कविता, Will."""
    if at == 0 or tokens.gaps[at] != " " or tokens.written[at - 1].islower():
        return False
    if lists[at - 1] & BITS["title"]:
        return False
    is_listed = lists[at - 1] & BITS["given"] and lists[at] & BITS["surname"]
    return bool(is_listed) or gazetteer().is_given_name(tokens.folded[at - 1])


def _is_linked(tokens: Tokens, probabilities: Floats, at: int, lists: list[int]) -> bool:
    """Whether the word before joins two halves, as in "Bank of England", "Ana de Armas" and "Charles J. Fillmore"."""
    link, gaps = tokens.written[at - 1], tokens.gaps[at - 1 : at + 1]
    if link == "of":
        return gaps == [" ", " "] and bool(lists[at - 2] & BITS["takes_of"])
    if gaps == [" ", " "]:
        return (
            link.islower()
            and bool(lists[at - 1] & BITS["particle"])
            and probabilities[at - 2 : at + 1 : 2, 1:3].sum(axis=1).min() > PERSON
        )
    if gaps == ["-", "-"]:
        return link in name_words("links")
    return gaps == [" ", ". "] and len(link) == 1 and link.isupper()
