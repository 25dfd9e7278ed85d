"""Type and purpose as the text shows them. The constants were chosen on the working halves of ftd and core."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from parcferme.analyse.deconstruct.genre.cues import interview_questions
from parcferme.analyse.deconstruct.genre.declared import declares_news, types_in_headline
from parcferme.analyse.deconstruct.genre.model import Reading, read_text
from parcferme.analyse.deconstruct.genre.register import has_lists
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.outgoing import language_of, word_lists
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import as_evidence
from parcferme.model.evidence import ArticleType, Indeterminate, Purpose, Span, Unknown
from parcferme.model.record import FoundPurpose, FoundType

ORIGIN = "model:genre"
PURPOSES: dict[ArticleType, Purpose] = {
    "report": "inform",
    "analysis": "inform",
    "interview": "inform",
    "live": "inform",
    "reference": "inform",
    "opinion": "persuade",
    "review": "persuade",
    "promotion": "promote",
    "how-to": "instruct",
}
_ANY_PURPOSE = frozenset({"review", "interview"})
"""A text that only resembles one of these may as well sell as inform, so they have a say only as its type."""
THIN_CONFIDENCE = 0.5
_NAMES = Path(__file__).parent / "data" / "type_names.toml"
_MIN_TOKENS = 30
"""About one sentence."""
_THIN_TOKENS = 70
"""About a teaser. Below it no confidence is above `THIN_CONFIDENCE`."""
_MIN_TYPE_CHANCE = 0.3
_MIN_PURPOSE_CHANCE = 0.36
_MAX_CONFIDENCE = 0.97
# Log odds.
_CONVERSATION, _NO_CONVERSATION = 1.0, -2.5
_NAMED_INTERVIEW, _NAMED_REVIEW = 2.5, 0.7
"""For the word itself in the headline. News has it too ("orders a review"), so it only tips a close call."""
_MARKED_AS_NEWS = 1.25
"""Chosen on the model-labelled pages, as the other sets have no markup."""

_read = lru_cache(maxsize=1)(read_text)


@dataclass(frozen=True, slots=True, eq=False)
class TextGenre:
    chances: dict[ArticleType, float]
    reading: Reading
    sentences: Sequence[Sentence]
    questions: list[Span]

    @property
    def is_thin(self) -> bool:
        return self.reading.tokens < _THIN_TOKENS

    def type(self) -> FoundType | Indeterminate:
        value = max(self.chances, key=self.chances.__getitem__)
        if self.chances[value] < _MIN_TYPE_CHANCE:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        confidence, evidence = self._confidence(self.chances[value]), self._evidence(value)
        return FoundType(state="INFERRED", value=value, origin=ORIGIN, confidence=confidence, evidence=evidence)

    def purpose(self, type: FoundType | Indeterminate) -> FoundPurpose | Indeterminate:
        """The purpose whose types are likeliest together. It can be clear when the type is not."""
        totals = dict.fromkeys(PURPOSES.values(), 0.0)
        heard = {kind: chance for kind, chance in self.chances.items() if kind not in _ANY_PURPOSE - {type.value}}
        for kind, chance in heard.items():
            totals[PURPOSES[kind]] += chance / sum(heard.values())
        value = max(totals, key=totals.__getitem__)
        if totals[value] < _MIN_PURPOSE_CHANCE:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        kind = max((kind for kind in heard if PURPOSES[kind] == value), key=self.chances.__getitem__)
        evidence = type.evidence if not isinstance(type, Indeterminate) and type.value == kind else self._evidence(kind)
        confidence = self._confidence(totals[value])
        return FoundPurpose(state="INFERRED", value=value, origin=ORIGIN, confidence=confidence, evidence=evidence)

    def _confidence(self, chance: float) -> float:
        return round(min(chance, THIN_CONFIDENCE if self.is_thin else _MAX_CONFIDENCE), 2)

    def _evidence(self, kind: ArticleType) -> tuple[Span, ...]:
        if kind == "interview" and self.questions:
            return as_evidence(self.questions)
        return self.reading.evidence(kind, self.sentences)


def text_genre(parsed: Parsed, sentences: Sequence[Sentence]) -> TextGenre | Indeterminate:
    language = language_of(parsed)
    if language is not None and language not in word_lists(_NAMES)["model"]["languages"]:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    listed = language if has_lists(language) else None
    reading = _read(parsed.text, parsed.metadata.title.value or "", listed)
    if reading.tokens < _MIN_TOKENS or not sentences:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if reading.is_foreign:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    questions = interview_questions(sentences, listed)
    named = types_in_headline(parsed)
    leaning: dict[ArticleType, float] = {
        "interview": (_CONVERSATION if questions else _NO_CONVERSATION) + _NAMED_INTERVIEW * ("interview" in named),
        "review": _NAMED_REVIEW * ("review" in named),
        "report": _MARKED_AS_NEWS * declares_news(parsed),
    }
    return TextGenre(reading.chances(leaning), reading, sentences, questions)
