"""Cuts an article into the passages that could be points, each with its kind and speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Literal

from parcferme.analyse.deconstruct.points.clauses import QUOTED
from parcferme.analyse.deconstruct.points.figures import has_figure
from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.lexicon import Lexicon
from parcferme.analyse.deconstruct.points.quotes import Stretch, stretches
from parcferme.analyse.deconstruct.points.speakers import Speakers
from parcferme.analyse.deconstruct.points.words import words_of
from parcferme.analyse.deconstruct.sentences import Sentence

MAX_JOINED_CHARS = 420
"""Sentences are joined into one point up to about four lines."""
STORY_KINDS = ("prose", "item", "quote")


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    words: list[str]
    kind: Literal["claim", "quote", "figure"]
    speaker: str | None
    dangles: bool
    """It leans on what comes before it, or is only a part of a quotation."""


def passages(text: str, sentences: Sequence[Sentence], lexicon: Lexicon) -> Iterator[Passage]:
    """The article's statements, in order and without overlaps."""
    speakers = Speakers(text, lexicon)
    carried = None
    for _, group in groupby(sentences, attrgetter("paragraph")):
        members = list(group)
        if members[0].kind not in STORY_KINDS:
            carried = None
            continue
        offset = members[0].start
        paragraph = text[offset : members[-1].end]
        spans = [(sentence.start - offset, sentence.end - offset) for sentence in members]
        remaining = iter(spans)
        phrase = speaker = None
        for stretch in stretches(paragraph, spans, lexicon):
            attribution = stretch.attribution
            if attribution is None:
                speakers.narrate(stretch.own_words)
                speaker = None
            elif attribution.speaker is None:
                speaker = carried if _stands_alone(stretch) and stretch.end == len(paragraph) else None
                if speaker is None and not _stands_alone(stretch):
                    speakers.resolve(None)
            elif attribution.speaker != phrase:
                phrase = attribution.speaker
                speaker = speakers.resolve(paragraph[phrase[0] : phrase[1]])
            if attribution and not attribution.spoken:
                speakers.narrate(stretch.own_words)
            # A speech goes on in the next paragraph when its quotation is left open, or is yet to come.
            carried = speaker if stretch.end == len(paragraph) and _is_left_open(stretch, paragraph) else None
            spoken = attribution is not None and attribution.spoken
            for start, end in _pieces(stretch, remaining):
                piece = paragraph[start:end]
                words = words_of(piece)
                if not is_statement(piece, words, lexicon, quoted=spoken and QUOTED in stretch.own_words):
                    continue
                kind: Literal["claim", "quote", "figure"] = "quote"
                if not spoken or (
                    speaker is None and QUOTED not in stretch.own_words and has_figure(piece, words, lexicon)
                ):
                    kind = "figure" if has_figure(piece, words, lexicon) else "claim"
                named = speaker if kind == "quote" else None
                leans = bool(lexicon.dangling.length_at(words)) and not (named and words[0] in lexicon.pronouns)
                partial = (start, end) != (stretch.start, stretch.end)
                yield Passage(offset + start, offset + end, words, kind, named, leans or partial)


def _stands_alone(stretch: Stretch) -> bool:
    return not any(map(str.isalpha, stretch.own_words))


def _is_left_open(stretch: Stretch, paragraph: str) -> bool:
    return stretch.own_words.endswith(QUOTED) and paragraph.endswith((".", "।", "!", "?"))


def _pieces(stretch: Stretch, sentences: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Takes a stretch's sentences from `sentences`, joined as far as they fit."""
    first, last = next(sentences)
    while last < stretch.end:
        start, end = next(sentences)
        if end - first > MAX_JOINED_CHARS:
            yield first, last
            first = start
        last = end
    yield first, last
