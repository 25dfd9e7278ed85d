"""Widens, cuts and trims the tagger's runs of words, so that each is one whole name."""

from collections.abc import Iterator

from parcferme.analyse.text.names.features import BITS, GOING_ON
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.tokens import Tokens

Run = tuple[int, int]
"""A name's first word, and the word after its last."""

APOSTROPHES = ("'", "’")
PLACES = BITS["place"] | BITS["city"]
PLACES_AND_BODIES = PLACES | BITS["organisation"]
PERSON = 0.5
"""The probability above which a word is part of a person's name."""
_NO_PERSON, _SURE_PERSON = 0.3, 0.8
_MAX_NAME_WORDS = 10
_LINK_LETTERS = 4
"""A name may end in "européenne", but not in "of" or "pour"."""
_SYLLABLE_LETTERS = 5
_COMPOUND_WORDS = 3


class Bounds:
    def __init__(self, tokens: Tokens, person: list[float], lists: list[int], rules: NameRules) -> None:
        """For each word, `person` has its probability of being in a person's name, and `lists` its list bits."""
        self._written, self._folded, self._gaps = tokens.written, tokens.folded, tokens.gaps
        self._person, self._lists, self._rules = person, lists, rules

    def mended(self, runs: list[Run]) -> list[Run]:
        runs = self._widened(runs)
        alone = {self._folded[first] for first, end in runs if end - first == 1}
        parts = (part for run in runs for part in self._parts(*run, alone))
        return [name for part in parts if (name := self._trimmed(*part))]

    def _widened(self, runs: list[Run]) -> list[Run]:
        """Takes in the rest of a word or of a listed phrase."""
        widened: list[Run] = []
        for first, end in runs:
            done = widened[-1][1] if widened else 0
            if end <= done:
                continue
            start, stop = first, end
            while start > done and self._is_bound(start):
                start -= 1
            while stop < len(self._written) and self._is_bound(stop):
                stop += 1
            widened.append((widened.pop()[0] if start < done else start, stop))
        return widened

    def _is_bound(self, at: int) -> bool:
        """Whether a word belongs to the one before it."""
        gap, word = self._gaps[at], self._written[at]
        if gap == " ":
            has_capitals = not (word.islower() or self._written[at - 1].islower())
            return has_capitals and (self._is_in_phrase(at) or self._is_syllable(at + 1))
        if gap == "-":
            return self._is_syllable(at) or self._is_in_compound(at)
        return self._is_ending(at)

    def _is_in_phrase(self, at: int) -> bool:
        return bool(self._lists[at] >> GOING_ON & PLACES_AND_BODIES)

    def _is_syllable(self, at: int) -> bool:
        """Whether a word is the second half of a Korean or Chinese given name, as in "Park Ji-won"."""
        if not 1 < at < len(self._written) or self._gaps[at] != "-" or self._gaps[at - 1] != " ":
            return False
        family, *given = self._folded[at - 2 : at + 1]
        has_capitals = self._written[at - 2].istitle() and self._written[at - 1].istitle()
        return has_capitals and family in name_words("family_first") and max(map(len, given)) <= _SYLLABLE_LETTERS

    def _is_in_compound(self, at: int) -> bool:
        """As in "Robert-Koch-Institut"."""
        for later in range(at, min(at + _COMPOUND_WORDS, len(self._written))):
            if self._gaps[later] != "-":
                break
            if self._folded[later] in self._rules.heads:
                return True
        return False

    def _is_ending(self, at: int) -> bool:
        """As in "Kestrel.com", "Sa'ar" and "De'Andre"."""
        gap, word, before = self._gaps[at], self._written[at], self._written[at - 1]
        if gap in APOSTROPHES and self._rules.inner_apostrophes:
            return len(before) < 3 and before.istitle() and len(word) > 1 and word not in name_words("contracted")
        return gap == "." and word in name_words("domain_ends")

    def _parts(self, first: int, end: int, alone: set[str]) -> Iterator[Run]:
        """Cuts a run that holds two names. `alone` has the words that are a name by themselves in the article."""
        for at in range(first + 1, end if end - first <= 2 * _MAX_NAME_WORDS else 0):
            if at > first and not self._is_in_phrase(at) and self._is_cut(first, at, end, alone):
                yield first, at
                first = at + self._written[at].islower()
        if first < end:
            yield first, end

    def _is_cut(self, first: int, at: int, end: int, alone: set[str]) -> bool:
        word, gap, lists, person = self._written[at], self._gaps[at], self._lists, self._person
        follows_place = at == first + 1 and lists[first] & PLACES

        def is_name(index: int) -> bool:
            return bool(lists[index] & PLACES_AND_BODIES) or self._folded[index] in alone

        if gap == "-":  # "US-China"
            return bool(follows_place and at == end - 1 and lists[at] & PLACES)
        if not word.islower():  # "the senator for Ohio Ana Ruiz"
            is_full_name = " " in self._gaps[at + 1 : end]  # Not "Ocasio-Cortez", after "Alexandria".
            return is_full_name and person[at - 1] < _NO_PERSON and min(person[at:end]) > PERSON and is_name(at - 1)
        if gap in APOSTROPHES:  # "Ohio's Kestrel Arena", but not "Victoria's Secret"
            return word == "s" and end - at > 2 and bool(follows_place or lists[at - 1] & BITS["organisation_ends"])
        if word == "of":  # "Ann Lee of Ohio"
            return at - first > 1 and min(person[first:at]) > PERSON
        if word in name_words("joiners"):  # "France and Spain"
            return at == first + 1 == end - 2 and is_name(first) and is_name(at + 1)
        return word in name_words("between_names") and at + 1 < end and is_name(at + 1)  # "Kestrel Hospital in Leeds"

    def _trimmed(self, first: int, end: int) -> Run | None:
        written, gaps = self._written, self._gaps
        is_person = self._person[first] > _SURE_PERSON
        if is_person:  # "Lee of Ohio", "Ann Lee 6-4"
            end = next((at for at in range(first, end) if written[at] == "of" or written[at].isdigit()), end)
        while first < end and self._is_left_over(first, end - 1, is_person=is_person):
            end -= 1
        while first < end and gaps[first + 1] != "-":
            is_article = self._folded[first] in name_words("articles") and gaps[first + 1] == " "
            if not (is_article or written[first].islower()):
                break
            first += 1
        if end - first == 1 and (len(written[first]) == 1 or written[first].isdigit()):
            return None
        return (first, end) if 0 < end - first <= _MAX_NAME_WORDS else None

    def _is_left_over(self, first: int, last: int, *, is_person: bool) -> bool:
        """Whether a run's last word is no part of the name."""
        word, gap, bits = self._written[last], self._gaps[last], self._lists[last]
        if word.islower() and len(word) <= _LINK_LETTERS:  # "Ban Ki-moon" is whole.
            return last == first or not ((is_person and gap == "-") or self._is_bound(last))
        if last == first:
            return False
        if word.isdigit():
            return self._is_in_score(last) or self._is_in_score(last + 1)
        if not gap:  # A case ending, unless the name itself may end so: शर्मा.
            is_sure = self._folded[last] in name_words("sure_case_endings") or bool(self._lists[last - 1] & PLACES)
            return is_sure or (is_person and self._folded[last] in name_words("agent_endings"))
        if self._folded[last] in name_words("after_names") or (gap == " " and word.lower() in name_words("small")):
            return True
        is_title = bool(bits & BITS["title"]) and not bits & BITS["surname"]
        return is_title and last - first > 1 and not self._written[last - 1].islower()  # "Court of Justice" is whole.

    def _is_in_score(self, at: int) -> bool:
        """Whether a word is the second number of "37-13"."""
        return self._gaps[at] in ("-", "–", ":") and "".join(self._written[at - 1 : at + 1]).isdigit()
