"""What an article's layout says of its type: timed entries, or questions with answers."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from parcferme.analyse.deconstruct.genre.register import GROUPS, word_groups
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.language import COMMON, read_lists
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import as_evidence
from parcferme.model.evidence import ArticleType, Span
from parcferme.model.record import FoundType

_CLOCK = re.compile(r"\d{1,2}[:.h]\d\d(?![\d.:%])")
_QUESTION = re.compile(f"(?:{read_lists(COMMON, 'type_names')['layout']['question']}) ?[:.]")
_TURN_LABEL = re.compile(r"[A-ZÀ-ÖØ-ÞİŞ][\w.-]{0,20}(?: [A-ZÀ-ÖØ-ÞİŞ][\w.-]{0,20}){0,2} ?: ")
_QUESTION_MARKS = ("?", "？", "؟")
# By judgement.
_MIN_TIMED_ENTRIES = 4
_BLOCKS_PER_TIMED_ENTRY = 6
_MIN_TURNS = 3
_MAX_TURNS_READ = 20
_ANSWER_SENTENCES = 2
_LAYOUT_CONFIDENCE = 0.7
_YOU, _SELF = GROUPS.index("you"), {GROUPS.index("i"), GROUPS.index("we")}


def type_from_layout(doc: Doc) -> FoundType | None:
    text = doc.text
    blocks = [(paragraph.start, paragraph.end) for paragraph in doc.paragraphs if paragraph.kind != "row"]
    timed = [match.span() for start, end in blocks if (match := _CLOCK.match(text, start, end))]
    if len(timed) >= max(_MIN_TIMED_ENTRIES, len(blocks) / _BLOCKS_PER_TIMED_ENTRY):
        return _inferred("live", "timed-entries", timed)
    asked = [(start, end) for start, end in blocks if _QUESTION.match(text, start, end)]
    return _inferred("interview", "questions-and-answers", asked) if len(asked) >= _MIN_TURNS else None


def interview_questions(doc: Doc) -> list[Span]:
    """The questions of a conversation, or none. An essay asks too, but nobody answers it in the first person."""
    sentences = doc.sentences
    asks = [sentence.text.endswith(_QUESTION_MARKS) for sentence in sentences]
    turns = [at for at in range(len(asks) - 1) if asks[at] and not asks[at + 1]][:_MAX_TURNS_READ]
    if len(turns) < _MIN_TURNS:
        return []
    labelled = [at for at in turns if _TURN_LABEL.match(sentences[at + 1].text)]
    if len(labelled) >= _MIN_TURNS:
        return [(sentences[at].start, sentences[at].end) for at in labelled]
    set_off = [at for at in turns if sentences[at].paragraph != sentences[at + 1].paragraph]
    if not doc.language.covers("register"):
        answered = [at for at in set_off if sentences[at].kind == "prose"]
    elif len(set_off) > _MIN_TURNS or any(_YOU in _groups_in(doc, [sentences[at]]) for at in turns):
        answered = [at for at in turns if _SELF & _groups_in(doc, sentences[at + 1 : at + 1 + _ANSWER_SENTENCES])]
    else:
        return []
    enough = len(answered) >= max(_MIN_TURNS, len(turns) / 3)
    return [(sentences[at].start, sentences[at].end) for at in answered] if enough else []


def _groups_in(doc: Doc, sentences: Sequence[Sentence]) -> set[int]:
    first, last = (bisect_left(doc.tokens.starts, edge) for edge in (sentences[0].start, sentences[-1].end))
    return set(word_groups(doc.tokens.written[first:last], doc.language))


def _inferred(value: ArticleType, rule: str, spans: list[Span]) -> FoundType:
    return FoundType(
        state="INFERRED", value=value, origin=f"rule:{rule}", confidence=_LAYOUT_CONFIDENCE, evidence=as_evidence(spans)
    )
