"""An article's type from its layout and plain cues in its wording. Thresholds are set by judgement."""

import re
from collections.abc import Sequence
from pathlib import Path

from parcferme.analyse.deconstruct.labels.voice import Voice
from parcferme.analyse.deconstruct.labels.words import as_evidence, find_cues, fold, words_of
from parcferme.analyse.deconstruct.sentences import Sentence
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import ArticleType, Indeterminate, Span, Unknown
from parcferme.model.record import FoundType

CUES = Path(__file__).parent / "data" / "cues.toml"
_CLOCK = re.compile(r"\d{1,2}[:.h]\d\d(?![\d.:%])")
_QUESTION = re.compile(r"(?:Q|Question|सवाल|प्रश्न) ?[:.]")
_MIN_TURNS = 4
"""Timed entries, or questions with answers, that make a layout."""
_MIN_CUES = 3
"""Different cues that make a type."""
_WORDS_PER_CUE = 200
_WORDS_PER_REPORTING_CUE = 250
_WORDED: tuple[ArticleType, ...] = ("promotion", "how-to", "review", "opinion", "reference")


def type_from_text(parsed: Parsed, sentences: Sequence[Sentence]) -> FoundType | Indeterminate:
    text = parsed.text
    blocks = [(paragraph.start, paragraph.end) for paragraph in parsed.paragraphs if paragraph.kind != "row"]
    timed = [match.span() for start, end in blocks if (match := _CLOCK.match(text, start, end))]
    if len(timed) >= max(_MIN_TURNS, len(blocks) / 6):
        return _inferred("live", "timed-entries", 0.65, timed)
    asked = [(start, end) for start, end in blocks if _QUESTION.match(text, start, end)]
    if len(asked) >= _MIN_TURNS - 1:
        return _inferred("interview", "questions-and-answers", 0.7, asked)
    cues = find_cues(parsed, CUES, min_words=20)
    if isinstance(cues, Indeterminate):
        return cues
    questions = [(start, end) for start, end in blocks if text[end - 1 : end] == "?"]
    asked = [span for span in questions if any(span[0] <= start < span[1] for start, _ in cues["you"][:50])]
    if len(asked) >= _MIN_TURNS - 1 and len(questions) >= len(blocks) / 5 and len(cues["i"]) >= _MIN_TURNS:
        return _inferred("interview", "questions-and-answers", 0.6, asked)
    voice, size = Voice(parsed, sentences, cues["said"]), len(words_of(text))
    own = {kind: voice.own(cues[kind]) for kind in _WORDED}
    kind = max(own, key=lambda kind: len(own[kind]))
    variety = len({fold(text[start:end]) for start, end in own[kind]})
    if variety >= _MIN_CUES and len(own[kind]) >= max(size / _WORDS_PER_CUE, len(voice.reported)):
        return _inferred(kind, "type-cues", min(0.7, 0.4 + 0.05 * variety), voice.sentences_of(own[kind]))
    reporting = {*voice.reported, *voice.sentences_of(voice.unquoted(cues["happened"]))}
    personal = len(voice.own(cues["i"])) + len(voice.own(cues["you"])) + len(own["opinion"])
    if len(reporting) >= max(2, size / _WORDS_PER_REPORTING_CUE, personal):
        return _inferred("report", "reporting-cues", min(0.8, 0.4 + 0.05 * len(reporting)), list(reporting))
    return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)


def _inferred(value: ArticleType, rule: str, confidence: float, spans: list[Span]) -> FoundType:
    return FoundType(
        state="INFERRED",
        value=value,
        origin=f"rule:{rule}",
        confidence=round(confidence, 2),
        evidence=as_evidence(spans),
    )
