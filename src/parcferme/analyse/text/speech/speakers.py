"""Follows who is speaking through an article, and gives a name only where the text leaves no doubt."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.speech.descriptions import can_be_cited, description_in
from parcferme.analyse.text.speech.names import MAX_NAME_WORDS, is_personal, is_title, name_in, without_titles
from parcferme.analyse.text.tokens import WORD, fold_case
from parcferme.model.evidence import EntityKind

MEMORY_SENTENCES = 4
"""How far back a pronoun's owner is looked for."""
MAX_INDEXED_CHARS = 200_000
MAX_MENTIONS = 12

_CAPITAL = "[" + "".join(chr(code) for code in range(0x530) if chr(code).isupper()) + "]"
_NAME_WORD = rf"{_CAPITAL}(?:\.|\w*(?:['’-]\w+)*)"
_CAPITALISED_RUN = re.compile(rf"{_NAME_WORD}(?: (?:(?:van|von|de|da|di|del|bin|al) (?:de[rn] )?)?{_NAME_WORD}){{0,7}}")
_SURNAME = re.compile(rf"{_CAPITAL}\w*(?:-\w+|['’](?!s\b)\w+)*")
_POSSESSIVE = re.compile(r"['’]s$")


@dataclass(frozen=True, slots=True)
class Speaker:
    text: str
    named: bool
    """False for a description: "the company"."""
    is_pronoun: bool = False
    """The text does not show whom its "she" means."""
    kind: EntityKind | None = None
    """That of the entity whose name `text` is. None in a language whose entities are not found."""


class Speakers:
    """Keeps track of who has the floor. Give it an article's sentences in order."""

    def __init__(self, text: str, lexicon: Lexicon, names: Sequence[Mention]) -> None:
        """In a script without capitals, the tagger's `names` show where a full name begins."""
        people = (text[start:end] for start, end, kind in names if kind == "person" and lexicon.verb_last)
        self._tagged = frozenset(name for name in people if " " in name and "." not in name)
        self._text = text[:MAX_INDEXED_CHARS]
        self._lexicon = lexicon
        self._last: str | None = None
        self._described: str | None = None
        self._since: deque[str] = deque(maxlen=MEMORY_SENTENCES + 1)
        self._pronouns: dict[str, str] = {}
        self._full_names: dict[str, str | None] = {}

    def narrate(self, sentence: str) -> None:
        """Takes note of a sentence that attributes nothing."""
        self._since.append(sentence)

    def resolve(self, phrase: str | None) -> Speaker | None:
        """The speaker whom `phrase` denotes, at this place in the article."""
        lexicon = self._lexicon
        if not lexicon.cue_words:  # A frame found the phrase, and there are no lists to read it by.
            return Speaker(phrase, named=True) if phrase else None
        words = WORD.findall(fold_case(phrase or ""))
        pronoun = words[0] if words and words[0] in lexicon.pronouns else None
        if lexicon.verb_last and len(words) > 1:
            pronoun = None
        description = None
        if pronoun:
            name = self._owner_of(pronoun)
            description = self._described if not self._since and self._is_singular(pronoun) else None
        else:
            written = self._name_in(phrase) if phrase else None
            name = self._in_full(written) if written else None
            if name and words[0] in lexicon.male_titles | lexicon.female_titles:
                self._pronouns[name] = "he" if words[0] in lexicon.male_titles else "she"
            if phrase and not name:
                description = description_in(phrase, lexicon)
        self._last = name
        is_somebody = description and any(is_title(word, lexicon) for word in description.split()[:3])
        self._described = description if is_somebody else None
        self._since.clear()
        if name:
            return Speaker(name, named=True)
        if description:
            return Speaker(description, named=False)
        return Speaker(phrase, named=False, is_pronoun=True) if phrase and words == [pronoun] else None

    def _name_in(self, phrase: str) -> str | None:
        words = phrase.split()[-MAX_NAME_WORDS - 1 :] if self._tagged else []
        endings = (" ".join(without_titles(words[first:], self._lexicon)) for first in range(len(words)))
        return next(filter(self._tagged.__contains__, endings), None) or name_in(phrase, self._lexicon)

    def _is_singular(self, pronoun: str) -> bool:
        return self._lexicon.verb_last or pronoun in self._lexicon.he or pronoun in self._lexicon.she

    def _owner_of(self, pronoun: str) -> str | None:
        lexicon = self._lexicon
        name = self._person_in_focus() if self._is_singular(pronoun) else None
        if name is None:
            return None
        bare_surname = name == self._last and " " not in name and not name.isupper() and not self._since
        if not (is_personal(name, lexicon) or name in self._pronouns or bare_surname):
            return None
        return name if lexicon.verb_last or self._pronouns.setdefault(name, pronoun) == pronoun else None

    def _person_in_focus(self) -> str | None:
        """The subject of the last sentence about anybody, provided that it is about nobody else."""
        for sentence in reversed(self._since):
            people = self._agents(sentence) if self._lexicon.verb_last else self._people(sentence)
            if people:
                keeps_the_floor = (
                    self._last in self._pronouns and people[0] == self._last and self._opens_with(sentence, self._last)
                )
                return people[0] if len(set(people)) == 1 or keeps_the_floor else None
        return self._last if len(self._since) <= MEMORY_SENTENCES else None

    def _opens_with(self, sentence: str, name: str | None) -> bool:
        return name is not None and name.rpartition(" ")[2] in WORD.findall(sentence)[:3]

    def _agents(self, sentence: str) -> list[str | None]:
        parts = re.split(rf" (?:{'|'.join(self._lexicon.agent)}) ", sentence)[:-1]
        names = [self._name_in(part.rpartition(",")[2]) for part in parts]
        if not names and any(
            is_title(word, self._lexicon) and not word.endswith(self._lexicon.plural_endings)
            for word in WORD.findall(sentence)
        ):
            return [None]
        return [self._in_full(name) if name else None for name in names]

    def _people(self, sentence: str) -> list[str | None]:
        """Whom a sentence mentions. None stands for somebody unnamed, or named but not as its subject."""
        lexicon = self._lexicon
        people: list[str | None] = []
        for run in _CAPITALISED_RUN.finditer(sentence):
            words = without_titles(_POSSESSIVE.sub("", run[0]).split(), lexicon)
            before = fold_case(sentence[: run.start()]).split()
            if not words or (before and before[-1] in lexicon.not_before_people):
                continue
            name = self._in_full(" ".join(words))
            if name and is_personal(name, lexicon):
                opens = (
                    len(before) <= 4 and lexicon.prepositions.isdisjoint(before[:1]) and not _POSSESSIVE.search(run[0])
                )
                subject = opens and all(
                    word not in lexicon.past and not word.endswith(lexicon.past_endings) for word in before
                )
                if lexicon.capital_nouns:  # where any two nouns look like a name
                    subject = run.start() == 0 and run[0] == name and name.count(" ") == 1
                people.append(name if subject or name in people or name == self._last else None)
        opening = WORD.findall(fold_case(sentence))[:4]
        if not people and opening and opening[0] in lexicon.determiners and any(is_title(w, lexicon) for w in opening):
            return [None]
        return people

    def _in_full(self, name: str) -> str | None:
        """A bare surname's full name if the text has just one; None for a word that may be no name at all."""
        if name not in self._full_names:
            self._full_names[name] = self._tidy(name) if " " in name else self._look_up(name)
        return self._full_names[name]

    def _tidy(self, name: str) -> str:
        """Completes "Von der Leyen", and takes an unlisted description off "Briton Lando Norris"."""
        first, *rest = name.split()
        if fold_case(first) in self._lexicon.particles:
            full = self._look_up(rest[-1])
            return full if full and fold_case(full).endswith(fold_case(name)) else name
        if len(rest) == 2 and rest[0][0].isupper() and is_personal(name, self._lexicon):
            shorter = " ".join(rest)
            if f" {first.lower()} " in self._text or self._text.count(shorter) > self._text.count(name):
                return shorter
        return name

    def _look_up(self, surname: str) -> str | None:
        lexicon = self._lexicon
        if fold_case(surname) in lexicon.function_words or fold_case(surname) in lexicon.calendar:
            return None
        if surname.istitle() and lexicon.dangling.length_at([fold_case(surname)]):
            return None
        full_names = set()
        certain = lexicon.verb_last or (len(surname) > 1 and surname.isupper())
        for start in self._positions.get(surname, ()):
            before = self._text[max(0, start - 80) : start]
            certain = certain or (
                before.endswith(" ") and (before[-2:-1].isalpha() or before.endswith((", ", "r. ", "s. ")))
            )
            if not self._goes_on(start + len(surname)) and (name := self._name_ending(before, surname)):
                full_names.add(name)
        # "Briton Lando Norris" and "Lando Norris" are one person; "Bill Clinton" and "Hillary Clinton" are two.
        shortest = min(full_names, key=len, default=None)
        if shortest and all(name.endswith(shortest) for name in full_names):
            return shortest
        if not full_names and (name := self._by_given_name(surname)):
            return name
        if lexicon.capital_nouns:
            certain = len(surname) > 2 and surname.isupper()
        elif not certain:
            # It only ever opens a sentence. A common noun would be listed, or turn up in lower case.
            common = can_be_cited(surname, lexicon) or surname.endswith("ing") or surname.lower() in self._text
            certain = not (lexicon.inverts or common or "'" in fold_case(surname)[2:])
        return surname if certain else None

    def _goes_on(self, end: int) -> bool:
        """Whether more of a name follows, so that the word before is no surname here."""
        after = _SURNAME.match(self._text, end + 1) if self._text[end : end + 1] == " " else None
        if after is None or self._lexicon.capital_nouns:
            return False
        return fold_case(after[0]) not in self._lexicon.days and len(after[0]) > len("Jr")

    def _by_given_name(self, given: str) -> str | None:
        """The full name of "Sir Tom", if the text introduces him with a surname and never gives another."""
        if self._lexicon.verb_last or self._lexicon.capital_nouns or given.isupper():
            return None
        runs = [_CAPITALISED_RUN.match(self._text, start) for start in self._positions.get(given, ())]
        names = [_POSSESSIVE.sub("", run[0]) for run in runs if run]
        longer = {name for name in names if name != given}
        # People are introduced in full; "China" comes before "China Daily".
        if len(longer) != 1 or names[0] == given or names[0].count(" ") != 1:
            return None
        surname = names[0].split()[1]
        common = (
            is_title(surname, self._lexicon)
            or fold_case(surname) in self._lexicon.days
            or surname.lower() in self._text
        )
        return names[0] if is_personal(names[0], self._lexicon) and not common else None

    def _name_ending(self, before: str, surname: str) -> str | None:
        lexicon = self._lexicon
        if not before.endswith(" "):
            return None
        if lexicon.verb_last:
            name = self._name_in(re.split(r"[,।.\n\"“”:]", before)[-1] + surname)
            return name if name and " " in name else None
        runs = _CAPITALISED_RUN.findall(before + surname)
        words = without_titles(runs[-1].split(), lexicon) if runs else []
        while words and (fold_case(words[0]) in lexicon.function_words or fold_case(words[0]) in lexicon.cue_words):
            words = words[1:]
        if lexicon.capital_nouns and words and words[-2:-1] and words[-2][0].isupper():
            article = fold_case(before).split()[-2:-1]
            words = [] if article and article[0] in lexicon.determiners else words[-2:]
        if lexicon.capital_nouns and "von" in words and "der" not in words:
            return None
        fits = 2 <= sum(word[0].isupper() for word in words) <= MAX_NAME_WORDS
        return " ".join(words) if fits and not words[0].isupper() else None

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        """Where each word that may be a surname stands, the first few times."""
        positions: dict[str, list[int]] = {}
        for word in (WORD if self._lexicon.verb_last else _SURNAME).finditer(self._text):
            places = positions.setdefault(word[0], [])
            if len(places) < MAX_MENTIONS:
                places.append(word.start())
        return positions
