"""Whether a source holds a name: whole, by its surname, as an acronym, or in another form or spelling."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import pairwise, takewhile

from parcferme.analyse.text.language import Language, listed
from parcferme.analyse.text.names.rules import name_words
from parcferme.analyse.text.tokens import Tokens, fold, key_of
from parcferme.audit.facts.amounts import number_words
from parcferme.audit.facts.tagging import GAPS_IN_NAMES, Word, names_in

MIN_LIKENESS = 0.8
"""Of two spellings of one name, as difflib measures it."""
MIN_LETTERS_TO_MISSPELL = 6
MIN_STEM_LETTERS = 4
MAX_ACRONYM_WORDS = 8

_LIKE_VOWELS = ({"a", "e"}, {"i", "y"}, {"e", "i"}, {"o", "u"})


class HeldNames:
    def __init__(self, tokens: Tokens, language: Language) -> None:
        self._tokens, self._language = tokens, language

    def missing(self, text: str) -> Iterator[str]:
        """The names in `text` that the source does not hold, as written."""
        for written, words in names_in(text, self._language):
            if not self._holds(words):
                yield written

    def _holds(self, name: list[Word]) -> bool:
        folded = [word.folded for word in name]
        if f" {' '.join(folded)} " in self._text:
            return True
        known = self._covered(name)
        person = [at for at, word in enumerate(name) if word.is_of_person and not _names_nobody(word, self._language)]
        # In "Nixon's counsel John Dean", only the last run of words is this person's.
        person = [at for rank, at in enumerate(person) if person[-1] - at < len(person) - rank + 1]
        if len(person) > 1 and folded[person[-1]] in self._places:
            if self._is_another_person(folded[person[0]], folded[person[-1]]):
                return False
            known = [is_known or at in person for at, is_known in enumerate(known)]
        absent = [word for word, is_known in zip(name, known, strict=True) if not is_known]
        absent = [word for word in absent if not _names_nobody(word, self._language)]
        if any(not word.is_common or (word.is_of_person and len(name) > 1) for word in absent):
            return False
        # Plain words may be added to a name that the source holds, but do not make a name of their own.
        return not absent or not all(word.is_tagged for word in absent) or (any(known) and len(absent) < 2)

    def _covered(self, name: list[Word]) -> list[bool]:
        known = [
            self._has_word(word.folded) or self._spells_out(word.written) or self._misspells(word) for word in name
        ]
        for first in range(0 if all(known) else len(name)):
            for end in range(first + 1, min(len(name), first + MAX_ACRONYM_WORDS) + 1):
                if self._has_phrase([word.folded for word in name[first:end]]):
                    known[first:end] = [True] * (end - first)
        return known

    def _has_phrase(self, words: list[str]) -> bool:
        initials = "".join(word[0] for word in words if word not in name_words("small"))
        if len(words) > 1 and ("".join(words) in self._places or {initials, _initials(words)} & self._acronyms):
            return True
        phrase, kin = " ".join(words), _kindred_names(self._language)
        return any(map(self._has_name, kin.get(phrase) or kin.get(phrase.removesuffix("s")) or ()))

    def _has_name(self, name: str) -> bool:
        if name.isupper():
            return name.lower() in self._acronyms
        return f" {name} " in self._text or f" {name}s " in self._text

    def _has_word(self, word: str) -> bool:
        if word in self._places or word in self._pairs:
            return True
        endings = _endings(self._language)
        alike = (other for other in self._by_start.get(word[0], ()) if other[1:2] == word[1:2])
        return any(_are_forms(word, other, endings) for other in alike)

    def _misspells(self, word: Word) -> bool:
        is_long = not word.is_listed and len(word.folded) >= MIN_LETTERS_TO_MISSPELL
        return is_long and bool(get_close_matches(word.folded, self._by_start.get(word.folded[0], ()), 1, MIN_LIKENESS))

    def _spells_out(self, written: str) -> bool:
        letters = written.removesuffix("s")
        return len(letters) > 1 and letters.isupper() and any(fold(letters) in each for each in self._initials)

    def _is_another_person(self, given: str, surname: str) -> bool:
        """Whether the source has this surname only with another first name."""
        tokens, places = self._tokens, self._places.get(surname, [])
        near = {word for at in places for word in tokens.folded[max(0, at - 4) : at + 3]} - {surname}
        kin = {given, *_kindred_names(self._language).get(given, ())}
        endings = _endings(self._language)
        if given in self._acronyms or any(
            word in kin or _are_forms(given, word, endings) or _shortens(given, word) for word in near
        ):
            return False
        uses = self._places.get(given, [])
        if any(not self._starts_longer_name(at) for at in uses):  # A relative may be named by first name alone.
            return False
        for at in places[:MAX_ACRONYM_WORDS]:
            start = max(0, at - MAX_ACRONYM_WORDS)
            passage = "".join(tokens.gaps[each] + tokens.written[each] for each in range(start, at + 1))
            for _, words in names_in(passage, self._language):
                others = [word for word in words if word.is_of_person and not _names_nobody(word, self._language)]
                if len(others) > 1 and others[-1].folded == surname and len(others[0].folded) > 1:
                    return True
        return False

    def _starts_longer_name(self, at: int) -> bool:
        tokens = self._tokens
        return at + 1 < len(tokens) and tokens.gaps[at + 1] == " " and tokens.written[at + 1][0].isupper()

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, word in enumerate(self._tokens.folded):
            places[word].append(at)
        return dict(places)

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        """The words that may be names, by their first letter."""
        groups = defaultdict(list)
        for word, places in self._places.items():
            if any(not self._tokens.written[at][0].islower() for at in places):
                groups[word[:1]].append(word)
        return dict(groups)

    @cached_property
    def _text(self) -> str:
        return f" {' '.join(self._tokens.folded)} "

    @cached_property
    def _pairs(self) -> set[str]:
        return {first + second for first, second in pairwise(self._tokens.folded)}

    @cached_property
    def _acronyms(self) -> set[str]:
        dotted = re.findall(r"(?<= )(?:[A-Z] ){2,}", f" {' '.join(self._tokens.written)} ")
        return {fold(word).replace(" ", "") for word in (*self._tokens.written, *dotted) if word.isupper()}

    @cached_property
    def _initials(self) -> tuple[str, str]:
        """The first letters of capitalised words, without and with those of "of" and the like. Dots part the names."""
        bare, full, small = [], [], name_words("small")
        for written, word, gap in zip(self._tokens.written, self._tokens.folded, self._tokens.gaps, strict=False):
            letters = "" if word in small or word == "s" else word if written.isupper() else word[:1]
            mark = "" if gap in GAPS_IN_NAMES or gap in (" & ", ".") else "."
            is_named = written[0].isupper() or not letters
            bare.append(mark + (letters if is_named else "."))
            full.append(mark + (word[:1] if is_named else "."))
        return "".join(bare), "".join(full)


def _names_nobody(word: Word, language: Language) -> bool:
    """Whether it is a title, an initial, a month or the like."""
    return len(word.folded) < 2 or word.folded in _not_names(language)


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words)


def _shortens(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 2 and (one.startswith(other) or other.startswith(one))


def _are_forms(one: str, other: str, endings: frozenset[str]) -> bool:
    """Whether they differ only in their endings, as "Italy" and "Italian" do, or by one slip of the pen."""
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
    if any(one[size:] in endings and other[size:] in endings for size in range(MIN_STEM_LETTERS, shared + 1)):
        return True
    if len(one) == len(other) >= MIN_STEM_LETTERS and shared > 1 and one[shared + 1 :] == other[shared + 1 :]:
        return len(one) >= MIN_LETTERS_TO_MISSPELL or {one[shared], other[shared]} in _LIKE_VOWELS
    is_long = min(len(one), len(other)) >= MIN_LETTERS_TO_MISSPELL
    return is_long and abs(len(one) - len(other)) < 2 and _one_slip(one[shared:], other[shared:])


def _one_slip(one: str, other: str) -> bool:
    """For two words that differ in their first letter."""
    return one[1:] in (other, other[1:]) or one == other[1:] or (one[:2] == other[1::-1] and one[2:] == other[2:])


@cache
def _endings(language: Language) -> frozenset[str]:
    return frozenset(["", *map(fold, language.words("audit", "name_endings"))])


@cache
def _not_names(language: Language) -> frozenset[str]:
    months = " ".join(language.lists("dates").get("months", ())).split()
    own = [
        *months,
        *number_words(language).values,
        *language.words("audit", "weekdays"),
        *language.words("audit", "not_names"),
    ]
    shared = ("honorific", "respect", "not_names", "generation", "legal_form", "small", "articles")
    return frozenset(map(key_of, own)).union(*map(name_words, shared))


@cache
def _kindred_names(language: Language) -> dict[str, set[str]]:
    """For each name, those that imply it. An acronym stays in capitals, so that "us" does not stand for "US"."""
    aliases = language.lists("entities").get("aliases", {})
    lines = language.lists("audit").get("same_names", "").splitlines()
    kin: defaultdict[str, set[str]] = defaultdict(set)
    for line in (*lines, *(f"{name}, {others}" for name, others in aliases.items() if language.code != "en")):
        for group in line.split(";"):
            names, _, parts = map(listed, group.partition("<"))
            for name in names:
                kin[key_of(name)] |= {other if other.isupper() else key_of(other) for other in (*names, *parts)}
    return dict(kin)
