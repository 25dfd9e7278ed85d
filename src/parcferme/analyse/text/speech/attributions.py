"""Who says what, through a whole article."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.speech.clauses import QUOTED
from parcferme.analyse.text.speech.quotes import Stretch, announced_speaker, stretches, words_said
from parcferme.analyse.text.speech.speakers import Speaker, Speakers
from parcferme.analyse.text.story import Story
from parcferme.model.evidence import Span


class Attribution(NamedTuple):
    """Somebody's words or views: a sentence, or several that one quotation runs through."""

    start: int
    end: int
    speaker: Speaker | None
    spoken: bool
    """False for a view ("believes"), and for a verb such as "called" whose subject cannot speak."""
    words: tuple[Span, ...]
    """The speaker's own words, without quotation marks."""
    is_answer: bool
    """It answers an interviewer's question."""

    @property
    def direct(self) -> bool:
        return bool(self.words)


def attribute(
    text: str, story: Story, quotations: Sequence[Span], lexicon: Lexicon, speakers: Speakers
) -> Iterator[Attribution]:
    """In the order of the text, without overlaps."""
    carried, previous = None, -1
    for index, group in groupby(story.sentences, attrgetter("paragraph")):
        members = list(group)
        carried, previous = carried if index == previous + 1 else None, index
        answering = speakers.resolve(label) if (label := story.answers.get(index)) else None
        offset, end = members[0].start, members[-1].end
        paragraph = text[offset:end]
        spans = [(sentence.start - offset, sentence.end - offset) for sentence in members]
        inside = quotations[bisect_left(quotations, (offset, 0)) : bisect_left(quotations, (end, 0))]
        phrase = None
        speaker: Speaker | None = None
        for stretch in stretches(
            paragraph, spans, [(first - offset, last - offset) for first, last in inside], lexicon
        ):
            report = stretch.report
            announced = announced_speaker(stretch, lexicon)
            if report is None and announced:
                speaker = speakers.resolve(paragraph[slice(*announced)])
            elif report is None:
                speakers.narrate(stretch.own_words)
                speaker = None
            elif report.speaker is None:
                speaker = carried if _stands_alone(stretch) and stretch.end == len(paragraph) else None
                if speaker is None and not _stands_alone(stretch):
                    speakers.resolve(None)
            elif report.speaker != phrase:
                phrase = report.speaker
                speaker = speakers.resolve(paragraph[phrase[0] : phrase[1]])
            if report and not report.spoken:
                speakers.narrate(stretch.own_words)
            # A speech goes on in the next paragraph when its quotation is left open, or is yet to come.
            goes_on = announced or _is_left_open(stretch, paragraph)
            carried = speaker if goes_on and stretch.end == len(paragraph) else None
            if report or answering:
                said = [(stretch.start, stretch.end)] if answering else words_said(stretch, paragraph, lexicon)
                yield Attribution(
                    offset + stretch.start,
                    offset + stretch.end,
                    answering or speaker,
                    spoken=_is_speech(stretch, speaker, paragraph, lexicon),
                    words=tuple((offset + first, offset + last) for first, last in said),
                    is_answer=answering is not None,
                )


def _is_speech(stretch: Stretch, speaker: Speaker | None, paragraph: str, lexicon: Lexicon) -> bool:
    """A verb such as "called" or "pointed" reports speech only if its subject can speak."""
    report = stretch.report
    if report is None:
        return False
    if report.spoken or not report.uttered or report.speaker is None:
        return report.spoken
    subject = paragraph[slice(*report.speaker)].lower()
    return (speaker is not None and not speaker.is_pronoun) or subject in lexicon.he or subject in lexicon.she


def _stands_alone(stretch: Stretch) -> bool:
    return not any(map(str.isalpha, stretch.own_words))


def _is_left_open(stretch: Stretch, paragraph: str) -> bool:
    return stretch.own_words.endswith(QUOTED) and paragraph.endswith((".", "।", "!", "?"))
