"""Type and purpose as the text shows them. The constants were chosen on the working halves of ftd and core."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log

from parcferme.analyse.deconstruct.calibration import calibrated
from parcferme.analyse.deconstruct.genre.cues import interview_questions
from parcferme.analyse.deconstruct.genre.declared import declares_news, types_in_headline
from parcferme.analyse.deconstruct.genre.model import UNLISTED, TypeScores, fitted, score_types
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.language import COMMON, listed, read_lists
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
"""These count towards a purpose only if they are the type, since adverts and reports resemble them too."""
THIN_CONFIDENCE = 0.5
LANGUAGES = frozenset(listed(read_lists(COMMON, "type_names")["model"]["languages"]))
_MIN_TOKENS = 30
"""About one sentence."""
_THIN_TOKENS = 70
"""About a teaser. Below it no confidence is above `THIN_CONFIDENCE`."""
_SHORT_REPORT_CHARS, _LONG_REPORT_TIMES = 2000, 5
_MIN_TYPE_PROBABILITY = 0.3
_MIN_PURPOSE_PROBABILITY = 0.36
# Log odds.
_CONVERSATION, _NO_CONVERSATION = 1.0, -2.5
_NAMED_INTERVIEW, _NAMED_REVIEW = 3.5, 1.3
"""For the word itself in the headline. News has it too ("orders a review"), so it only tips a close call."""
_MARKED_AS_NEWS = 1.25
"""Chosen on the model-labelled pages, as the other sets have no markup."""
_BRIEF_PROMOTION, _BRIEF_TOKENS = -2.0, 250
"""Without word lists for "said" and "buy", the model takes a brief of good news for a promotion. By judgement."""


@dataclass(frozen=True, slots=True, eq=False)
class TextGenre:
    probabilities: dict[ArticleType, float]
    scores: TypeScores
    questions: list[Span]

    @property
    def is_thin(self) -> bool:
        return self.scores.tokens < _THIN_TOKENS

    def type(self) -> FoundType | Indeterminate:
        value = max(self.probabilities, key=self.probabilities.__getitem__)
        if self.probabilities[value] < _MIN_TYPE_PROBABILITY:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        signals, evidence = type_signals(value, self.scores.opening.doc), self._evidence(value)
        confidence = self._confidence(self.probabilities[value], "type_curve", signals)
        return FoundType(state="INFERRED", value=value, origin=ORIGIN, confidence=confidence, evidence=evidence)

    def purpose(self, type: FoundType | Indeterminate) -> FoundPurpose | Indeterminate:
        """The purpose whose types are likeliest together. It can be clear when the type is not."""
        totals = purpose_probabilities(self.probabilities, type.value)
        value = max(totals, key=totals.__getitem__)
        if totals[value] < _MIN_PURPOSE_PROBABILITY:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        kind = max(
            (kind for kind in _counted(self.probabilities, type.value) if PURPOSES[kind] == value),
            key=self.probabilities.__getitem__,
        )
        evidence = type.evidence if not isinstance(type, Indeterminate) and type.value == kind else self._evidence(kind)
        confidence = self._confidence(totals[value], "purpose_curve")
        return FoundPurpose(state="INFERRED", value=value, origin=ORIGIN, confidence=confidence, evidence=evidence)

    def _confidence(self, probability: float, curve: str, signals: tuple[float, ...] = ()) -> float:
        return min(calibrated(probability, fitted(curve), signals), THIN_CONFIDENCE if self.is_thin else 1)

    def _evidence(self, kind: ArticleType) -> tuple[Span, ...]:
        if kind == "interview" and self.questions:
            return as_evidence(self.questions)
        return self.scores.evidence(kind)


def type_signals(kind: ArticleType, doc: Doc) -> tuple[float, ...]:
    """What bears on a type's confidence beside its probability: a long report is often an analysis."""
    is_report = kind == "report"
    return is_report, is_report * log(min(max(len(doc.text) / _SHORT_REPORT_CHARS, 1), _LONG_REPORT_TIMES))


def purpose_probabilities(types: Mapping[ArticleType, float], given: ArticleType | None) -> dict[Purpose, float]:
    totals, counted = dict.fromkeys(PURPOSES.values(), 0.0), _counted(types, given)
    for kind, probability in counted.items():
        totals[PURPOSES[kind]] += probability / sum(counted.values())
    return totals


def _counted(types: Mapping[ArticleType, float], given: ArticleType | None) -> dict[ArticleType, float]:
    return {kind: probability for kind, probability in types.items() if kind not in _ANY_PURPOSE - {given}}


def conversation_odds(questions: list[Span]) -> float:
    return _CONVERSATION if questions else _NO_CONVERSATION


def text_genre(parsed: Parsed, opening: Opening) -> TextGenre | Indeterminate:
    doc = opening.doc
    if doc.language.code is not None and doc.language.code not in LANGUAGES:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    scores = score_types(opening)
    if scores.tokens < _MIN_TOKENS or not opening.sentences:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if scores.is_foreign:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    questions = interview_questions(doc)
    named = types_in_headline(parsed)
    hints: dict[ArticleType, float] = {
        "interview": conversation_odds(questions) + _NAMED_INTERVIEW * ("interview" in named),
        "review": _NAMED_REVIEW * ("review" in named),
        "report": _MARKED_AS_NEWS * declares_news(parsed),
        "promotion": _BRIEF_PROMOTION * (scores.head == UNLISTED and scores.tokens < _BRIEF_TOKENS),
    }
    return TextGenre(scores.probabilities(hints), scores, questions)
