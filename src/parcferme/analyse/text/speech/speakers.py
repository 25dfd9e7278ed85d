"""Follows who is speaking through an article, and gives a name only where the text leaves no doubt."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import full_names, merge_mentions
from parcferme.analyse.text.speech.descriptions import can_be_cited, description_in
from parcferme.analyse.text.speech.names import MAX_NAME_WORDS, is_personal, is_title, name_in, without_titles
from parcferme.analyse.text.tokens import WORD, fold_case, folded_words
from parcferme.model.evidence import Entity, EntityKind

MEMORY_SENTENCES = 4
"""How far back a pronoun's owner is looked for."""
MAX_SEARCHED_CHARS = 20_000

_CAPITAL = "[" + "".join(chr(code) for code in range(0x530) if chr(code).isupper()) + "]"
_NAME_WORD = rf"{_CAPITAL}(?:\.|\w*(?:['’-]\w+)*)"
_CAPITALISED_RUN = re.compile(rf"{_NAME_WORD}(?: (?:(?:van|von|de|da|di|del|bin|al) (?:de[rn] )?)?{_NAME_WORD}){{0,7}}")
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

    def __init__(self, text: str, lexicon: Lexicon, entities: Sequence[Entity]) -> None:
        people = (text[start:end] for each in entities if each.kind == "person" for start, end in each.mentions)
        self._tagged = frozenset(name for name in people if " " in name and "." not in name)
        self._opening = text[:MAX_SEARCHED_CHARS]
        self._lexicon = lexicon
        self._last: str | None = None
        self._described: str | None = None
        self._since: deque[str] = deque(maxlen=MEMORY_SENTENCES + 1)
        self._pronouns: dict[str, str] = {}
        self._full_names = full_names(text, entities or merge_mentions(text, _capitalised_names(text, lexicon)))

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
        """Without capitals, only the tagger shows where a name begins. It also finds one after a long title."""
        lexicon, words = self._lexicon, phrase.split()[-MAX_NAME_WORDS - 1 :]
        if lexicon.verb_last:
            endings = (" ".join(without_titles(words[first:], lexicon)) for first in range(len(words)))
            return next(filter(self._tagged.__contains__, endings), None) or name_in(phrase, lexicon)
        if name := name_in(phrase, lexicon):
            return name
        if not lexicon.function_words.isdisjoint(folded_words(phrase)[:1]):  # "a friend of Senator Ana Ruiz"
            return None
        titled = (
            " ".join(words[at + 1 :]) for at, word in enumerate(words) if is_title(word.rpartition("-")[2], lexicon)
        )
        return next(filter(self._tagged.__contains__, titled), None)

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
        """The name of the entity that is written so. None for a word that is no name."""
        if name in self._full_names or " " in name or self._lexicon.verb_last:
            return self._full_names.get(name, name)
        lexicon, word = self._lexicon, fold_case(name)
        if (
            word in lexicon.function_words
            or word in lexicon.calendar
            or (name.istitle() and lexicon.dangling.length_at([word]))
        ):
            return None
        is_common = lexicon.capital_nouns or can_be_cited(name, lexicon) or f" {word} " in self._opening
        return name if name.isupper() or not is_common else None


def _capitalised_names(text: str, lexicon: Lexicon) -> Iterator[Mention]:
    """Stands in for the tagger in a language that has none."""
    for run in _CAPITALISED_RUN.finditer(text):
        name = " ".join(without_titles(run[0].split(), lexicon))
        opens_sentence = not text[run.start() - 2 : run.start()].strip(".!?“”:\n ")
        if name and (" " in name or not opens_sentence):
            yield Mention(run.end() - len(name), run.end(), "other")
