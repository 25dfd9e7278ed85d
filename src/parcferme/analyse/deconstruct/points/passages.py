"""Cuts an article into the passages that could be points, each with its kind and speaker."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.story import story_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.names import people_in
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.speech.clauses import QUOTED
from parcferme.analyse.text.speech.figures import has_figure
from parcferme.analyse.text.speech.lexicon import Lexicon
from parcferme.analyse.text.speech.quotes import Stretch, announced_speaker, stretches
from parcferme.analyse.text.speech.speakers import Speaker, Speakers
from parcferme.analyse.text.speech.words import WORD, words_of

MAX_JOINED_CHARS = 420
"""Sentences are joined into one point up to about four lines."""
OPENING_WORDS = 6


class Passage(NamedTuple):
    start: int
    end: int
    words: list[str]
    kind: Literal["claim", "quote", "figure"]
    speaker: str | None
    named: bool
    """The speaker is a name, not a description."""
    dangles: bool
    """It leans on what comes before it, or is only a part of a quotation."""
    by_pronoun: bool = False
    """The speaker is a pronoun whose owner the text does not show."""


def passages(parsed: Parsed, sentences: Sequence[Sentence], lexicon: Lexicon) -> Iterator[Passage]:
    """The article's statements, in order and without overlaps."""
    text, story = parsed.text, story_of(parsed, sentences, lexicon)
    speakers = Speakers(text, lexicon, people_in(parsed) if lexicon.verb_last else frozenset())
    carried, previous = None, -1
    for index, group in groupby(story.sentences, attrgetter("paragraph")):
        members = list(group)
        carried, previous = carried if index == previous + 1 else None, index
        answering = speakers.resolve(label) if (label := story.answers.get(index)) else None
        offset = members[0].start
        paragraph = text[offset : members[-1].end]
        spans = [(sentence.start - offset, sentence.end - offset) for sentence in members]
        remaining = iter(spans)
        phrase = None
        speaker: Speaker | None = None
        for stretch in stretches(paragraph, spans, lexicon):
            attribution = stretch.attribution
            announced = announced_speaker(stretch, lexicon)
            if attribution is None and announced:
                speaker = speakers.resolve(paragraph[slice(*announced)])
            elif attribution is None:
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
            goes_on = announced or _is_left_open(stretch, paragraph)
            carried = speaker if goes_on and stretch.end == len(paragraph) else None
            spoken = _is_speech(stretch, speaker, paragraph, lexicon)
            for start, end in _pieces(stretch, remaining):
                piece = paragraph[start:end]
                if not is_statement(piece, lexicon, quoted=spoken and QUOTED in stretch.own_words):
                    continue
                words = words_of(piece)
                kind: Literal["claim", "quote", "figure"] = "quote"
                if answering:
                    speaker = answering
                elif not spoken or (
                    speaker is None and QUOTED not in stretch.own_words and has_figure(piece, words, lexicon)
                ):
                    kind = "figure" if has_figure(piece, words, lexicon) else "claim"
                who = speaker if kind == "quote" else None
                named = who is not None and who.named
                leans = leans_back(piece, words, lexicon) and not (named and _is_speakers_pronoun(words[0], lexicon))
                partial = (start, end) != (stretch.start, stretch.end)
                said_by, by_pronoun = (who.text, who.is_pronoun) if who else (None, False)
                yield Passage(offset + start, offset + end, words, kind, said_by, named, leans or partial, by_pronoun)


def leans_back(text: str, words: list[str], lexicon: Lexicon) -> bool:
    """Whether a sentence needs the one before it: it opens with a link word, or a pronoun is its subject."""
    if lexicon.dangling.length_at(words):
        return True
    if lexicon.capital_nouns and len(words) > 2 and words[0] in lexicon.determiners:
        # "Der gab auf": with no noun after it, the article is a pronoun.
        second = WORD.findall(text[:80])[1:2]
        if second and second[0].islower() and not second[0].endswith(("e", "en", "er", "es")):
            return not any(word[0].isupper() for word in WORD.findall(text[:80])[2:4])
    for word, written in zip(words[1:OPENING_WORDS], text.split(maxsplit=OPENING_WORDS)[1:], strict=False):
        if word in lexicon.he or word in lexicon.she:
            return words[0] in lexicon.function_words
        if written[0].isupper() and word not in lexicon.days and word not in lexicon.calendar:
            break
    return False


def _is_speakers_pronoun(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.he or word in lexicon.she or word in lexicon.agent_pronouns


def _is_speech(stretch: Stretch, speaker: Speaker | None, paragraph: str, lexicon: Lexicon) -> bool:
    """A verb such as "called" or "pointed" reports speech only if its subject can speak."""
    attribution = stretch.attribution
    if attribution is None:
        return False
    if attribution.spoken or not attribution.uttered or attribution.speaker is None:
        return attribution.spoken
    subject = paragraph[slice(*attribution.speaker)].lower()
    return (speaker is not None and not speaker.is_pronoun) or subject in lexicon.he or subject in lexicon.she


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
