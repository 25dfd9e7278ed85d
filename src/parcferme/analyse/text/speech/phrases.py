"""Reads the words that denote a speaker: a name, a pronoun, a description, or none at all."""

from collections.abc import Sequence
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.merging import full_names
from parcferme.analyse.text.speech.candidates import Candidates, Use
from parcferme.analyse.text.speech.clauses import QUOTED
from parcferme.analyse.text.speech.descriptions import can_be_cited, description_in
from parcferme.analyse.text.speech.names import name_in
from parcferme.analyse.text.speech.quotes import Stretch
from parcferme.analyse.text.tokens import WORD, fold_case
from parcferme.model.evidence import Span

MAX_SEARCHED_CHARS = 20_000


class Phrase(NamedTuple):
    """The words of a clause that denote its speaker."""

    form: str
    """"name", "pronoun", "thing" (it, they), "description", "unread", "omitted", or one without a cue."""
    text: str = ""
    span: Span = (0, 0)
    words: Sequence[str] = ()
    name: str | None = None
    description: str | None = None
    is_sure: bool = False
    """The words leave no doubt who speaks, so the model is not asked."""


class PhraseReader:
    def __init__(self, text: str, lexicon: Lexicon, candidates: Candidates) -> None:
        self._text, self._lexicon, self._candidates = text, lexicon, candidates
        self._full_names = full_names(text, candidates.entities.values())

    def name_of_label(self, label: str) -> str | None:
        name = name_in(label, self._lexicon) if self._lexicon.cue_words else label
        return self._full_names.get(name, name) if name else None

    def read(self, stretch: Stretch, uses: Sequence[Use]) -> Phrase:
        lexicon, clause = self._lexicon, stretch.clause
        if clause is None:
            return self._phrase_without_a_cue(stretch, uses)
        if clause.speaker is None:
            return Phrase("omitted")
        text = self._text[slice(*clause.speaker)]
        if not lexicon.cue_words:
            return Phrase("name", text, name=text, is_sure=True)
        words = WORD.findall(fold_case(text))
        if lexicon.verb_last and words and words[-1] in lexicon.pronouns:  # The head comes last.
            text, words = text.rpartition(" ")[2], words[-1:]
        if words and words[0] in lexicon.pronouns and not (lexicon.verb_last and len(words) > 1):
            is_person = lexicon.verb_last or words[0] in lexicon.he or words[0] in lexicon.she
            return Phrase("pronoun" if is_person else "thing", text, clause.speaker, words)
        is_adverbial = words and (words[0] in lexicon.prepositions or words[0] in lexicon.adverbs)
        people_ahead = (use for use in uses if use.kind == "person" and use.start < clause.cue)
        if lexicon.omits_subjects and is_adverbial and all(use.role == "oblique" for use in people_ahead):
            return Phrase("omitted")
        if description := self._unnamed_head(text):
            return Phrase("description", text, clause.speaker, words, None, description, is_sure=True)
        if named := self._name_in(
            text, clause.speaker, uses, inverted=clause.cue < clause.speaker[0] and clause.kind != "source"
        ):
            name, is_sure = named
            is_sure |= clause.kind == "signature" or not self._candidates.are_tagged
            return Phrase("name", text, clause.speaker, words, name, name if name == name.lower() else None, is_sure)
        description = description_in(text, lexicon)
        return Phrase("description" if description else "unread", text, clause.speaker, words, None, description)

    def _unnamed_head(self, text: str) -> str | None:
        """The head of "a lawyer representing Ruiz" or "the man who accused Ruiz", where the name is somebody else's."""
        lexicon, written = self._lexicon, WORD.findall(text.partition(",")[0])
        if lexicon.verb_last or len(written) < 4 or written[0].lower() not in lexicon.determiners:
            return None
        for at, (noun, word, following) in enumerate(zip(written[1:], written[2:], written[3:], strict=False), 2):
            takes_name = word.islower() and word.endswith(lexicon.participle_endings) and following[0].isupper()
            if (takes_name or word in lexicon.relatives) and noun.islower() and can_be_cited(noun, lexicon):
                has_name = any(later[0].isupper() for later in written[at:])
                return description_in(" ".join(written[:at]), lexicon) if has_name else None
        return None

    def _phrase_without_a_cue(self, stretch: Stretch, uses: Sequence[Use]) -> Phrase:
        if stretch.stands_alone:
            return Phrase("alone")
        lead_in, colon, _ = stretch.own_words.partition(f": {QUOTED}")
        if not colon:
            return Phrase("uncued")
        span = stretch.start, stretch.start + len(lead_in)
        opening = WORD.findall(fold_case(lead_in))[:4]
        pronouns = [word for word in opening if word in self._lexicon.he or word in self._lexicon.she]
        if pronouns and not any(use.kind == "person" for use in uses):
            return Phrase("pronoun", span=span, words=pronouns)
        return Phrase("lead-in", span=span, words=opening)

    def _name_in(self, text: str, span: Span, uses: Sequence[Use], *, inverted: bool) -> tuple[str, bool] | None:
        """The name that heads a phrase, and whether it is surely one that can speak."""
        inside = [use for use in uses if span[0] <= use.start < span[1]]
        if self._lexicon.verb_last and inside and inside[-1].end == span[1]:
            return inside[-1].name, inside[-1].kind in ("person", "organisation")
        written = name_in(text, self._lexicon)
        if written is None:
            people = [use for use in inside if use.kind == "person"]
            is_head = (
                len(people) == 1
                and people[0].role not in ("owner", "oblique")
                and (inverted or people[0].end == span[1])
            )
            return (people[0].name, True) if is_head else self._heading_body(span, inside)
        last_word = written.split()[-1]
        end = span[0] + (
            text.index(written) + len(written) if written in text else text.find(last_word) + len(last_word)
        )
        if use := next((use for use in inside if use.start < end and end - len(last_word) < use.end), None):
            is_cut = len(written) > use.end - use.start and (self._text[use.start - 1] == "-" or " of " in written)
            return (written, True) if is_cut else (use.name, use.kind in ("person", "organisation"))
        name = self._in_full(written)
        return (name, False) if name else None

    def _heading_body(self, span: Span, inside: Sequence[Use]) -> tuple[str, bool] | None:
        """An organisation that is the whole phrase ("the Pentagon"), or ends it ("the finance blog Kestrel")."""
        lexicon = self._lexicon
        if len(inside) != 1 or (use := inside[0]).kind != "organisation":
            return None
        ahead = WORD.findall(fold_case(self._text[span[0] : use.start]))
        ahead = ahead[1:] if not lexicon.determiners.isdisjoint(ahead[:1]) else ahead
        is_head = use.end >= span[1] - 1 and lexicon.function_words.isdisjoint(ahead) and not lexicon.has_verb(ahead)
        return (use.name, not ahead) if is_head else None

    def _in_full(self, written: str) -> str | None:
        """The name of the entity that is written so. Else the words themselves, unless they are no name."""
        if can_be_cited(written, self._lexicon) and " " not in written and not written.isupper():
            return None
        if written in self._full_names or " " in written or self._lexicon.verb_last:
            return self._full_names.get(written, written)
        lexicon, word = self._lexicon, fold_case(written)
        if word in lexicon.function_words or word in lexicon.calendar or lexicon.dangling.length_at([word]):
            return None
        is_common = self._text.find(f" {word} ", 0, MAX_SEARCHED_CHARS) >= 0
        return written if written.isupper() or not is_common else None
