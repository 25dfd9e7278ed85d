"""The sentences that tell the story: no dateline, and in an interview no questions and no speakers' labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from parcferme.analyse.text.language import in_any_language
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import Paragraph
from parcferme.analyse.text.tokens import fold_case

STORY_KINDS = ("prose", "item", "quote")
DATELINE_PARAGRAPHS = 3
"""A standfirst and a byline may stand before the dateline."""
MIN_TURNS = 2
"""The fewest turns that the interviewer and the guest must each have."""

_LABEL = re.compile(
    rf"""(
        [QA](?=\.\ )
      | (?:{"|".join(in_any_language("speech", "turn_labels"))})(?=\ ?-)
      | [^\s:,?!\d]++(?:\ [^\s:,?!\d]++){{0,3}}(?=\s?:)
    )\s?[:.-]\s(?!\d+$)""",
    re.VERBOSE,
)
_DATELINE = re.compile(
    r"""(?:
        [^()"“\n]{2,45}\ \([^()\d]{2,25}\)\ ?[-–—]+\ ?                           # Berlin (dpa) -
      | [^(),"“\n]{2,25},\ (?:\S+\ \d\d?|\d\d?\ \S+)\ \([^()\d]{2,25}\):?\       # Pune, Dec 5 (PTI)
      | [A-Z]{2}[A-Z .'’/]{2,25}(?:,\ [\w. ]{2,20}?)?(?:\ ?[—–]\ ?|\ --?\ )      # OSLO, Norway —
      | \([A-Z][^()\d]{1,25}\)\ ?(?:[-–—]+\ ?)?                                  # (SEATTLE) —
      | [A-ZÀ-Þ][\w.]+(?:,?[ /][A-ZÀ-Þ][\w.]+){0,2}                      # Albany, NY –
        (?:\ [-–—]\ |\.-\ |\.[–—]\ ?)(?!.{1,120}\ [-–—]\ )                       # A second dash shows an aside.
      | (?P<label>[A-Z]{3}[A-Z /]{0,22}|[\u0900-\u0963]+(?:[ /][\u0900-\u0963]+)?)\ ?:\ (?!["“‘])  # NEW DELHI:
    )(?=[A-ZÀ-Þ"“‘\u0904-\u0939])""",
    re.VERBOSE,
)


class Story(NamedTuple):
    sentences: list[Sentence]
    answers: dict[int, str | None]
    """The paragraphs that answer a question, each with the words that name its speaker, if any do."""


class _Turn(NamedTuple):
    paragraph: int
    label: str
    start: int
    """Where the words begin, after the label."""
    asks: bool


def story_of(text: str, paragraphs: Sequence[Paragraph], sentences: Sequence[Sentence], lexicon: Lexicon) -> Story:
    starts: dict[int, int] = {}
    for index, paragraph in enumerate(paragraphs[:DATELINE_PARAGRAPHS]):
        if paragraph.kind == "prose" and (dateline := _DATELINE.match(text, paragraph.start, paragraph.end)):
            if dateline["label"] and _names_a_speaker(dateline["label"], text, lexicon):
                continue
            starts[index] = dateline.end()
            break
    questions, answers = _interview(text, paragraphs)
    starts |= {turn.paragraph: paragraphs[turn.paragraph].end for turn in questions}
    starts |= {turn.paragraph: turn.start for turn in answers}
    told = [sentence for sentence in sentences if sentence.kind in STORY_KINDS]
    return Story(list(_cut(told, starts)) if starts else told, _speakers(questions, answers, lexicon))


def _names_a_speaker(label: str, text: str, lexicon: Lexicon) -> bool:
    """Unlike a place, a speaker's label recurs or has a verb of speech."""
    return text.count(f"{label}:") > 1 or not lexicon.cue_words.isdisjoint(fold_case(label).split())


def _cut(sentences: Sequence[Sentence], starts: dict[int, int]) -> Iterator[Sentence]:
    for sentence in sentences:
        start = starts.get(sentence.paragraph, 0)
        if start <= sentence.start:
            yield sentence
        elif rest := sentence.text[start - sentence.start :].lstrip():
            yield sentence._replace(start=sentence.end - len(rest), text=rest)


def _interview(text: str, paragraphs: Sequence[Paragraph]) -> tuple[list[_Turn], list[_Turn]]:
    """The turns of the one who mostly asks, and of those who reply."""
    if text.count("?") < MIN_TURNS:
        return [], []
    turns = [
        _Turn(index, label[1], label.end(), "?" in text[label.end() : paragraph.end])
        for index, paragraph in enumerate(paragraphs)
        if (label := _LABEL.match(text, paragraph.start, paragraph.end)) and not label[1].islower()
    ]
    turns = list(_with_full_labels(turns))
    asked: defaultdict[str, list[bool]] = defaultdict(list)
    for turn in turns:
        asked[turn.label].append(turn.asks)
    # A guest may put questions too, but the host speaks first.
    host = next((label for label, asks in asked.items() if sum(asks) >= max(MIN_TURNS, len(asks) / 2)), "")
    replies = Counter(turn.label for last, turn in pairwise(turns) if last.label == host != turn.label)
    answers = [turn for turn in turns if replies[turn.label] >= MIN_TURNS]
    return [turn for turn in turns if answers and turn.label == host], answers


def _with_full_labels(turns: Sequence[_Turn]) -> Iterator[_Turn]:
    """After their first turn, speakers go by their surname, given name or initials."""
    full: dict[str, str] = {}
    for turn in turns:
        words = fold_case(turn.label).split()
        for short in (words[0], words[-1], "".join(word[0] for word in words)) if len(words) > 1 else ():
            full.setdefault(short, turn.label)
        yield turn._replace(label=full.get(fold_case(turn.label), turn.label))


def _speakers(questions: list[_Turn], answers: list[_Turn], lexicon: Lexicon) -> dict[int, str | None]:
    """An answer runs on to the next turn. The last one is a single paragraph, since the writer may close the piece."""
    ends = {turn: following.paragraph for turn, following in pairwise(sorted([*questions, *answers]))}
    # "A:" names nobody, and whom the title names may only be the subject.
    return {
        paragraph: None if fold_case(turn.label) in lexicon.answers else turn.label
        for turn in answers
        for paragraph in range(turn.paragraph, ends.get(turn, turn.paragraph + 1))
    }
