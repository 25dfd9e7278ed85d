"""The passages of an article that could be points, each with its kind and speaker."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from parcferme.analyse.deconstruct.points.figures import has_figure
from parcferme.analyse.deconstruct.points.filler import MIN_WORDS, is_noise, is_statement
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.tokens import WORD, folded_words
from parcferme.model.evidence import Span

MAX_JOINED_CHARS = 420
"""Sentences are joined into one point up to about four lines."""
OPENING_WORDS = 6

PointKind = Literal["claim", "quote", "figure"]


class Passage(NamedTuple):
    start: int
    end: int
    words: list[str]
    kind: PointKind
    speaker: str | None
    named: bool
    """The speaker is a name, not a description."""
    dangles: bool
    """It needs the sentence before it, or is only a part of a quotation."""
    by_pronoun: bool = False
    """The speaker is a pronoun whose owner the text does not show."""
    quoted: tuple[Span, ...] = ()
    """The speaker's own words, without quotation marks."""


def passages(doc: Doc) -> list[Passage]:
    """The article's statements and quotations, in order and without overlaps. None if it states nothing."""
    lexicon = doc.lexicon
    found, states_something = [], False
    for start, end, attribution in _pieces(doc):
        piece = doc.text[start:end]
        words = folded_words(piece)
        kind = _kind(piece, words, attribution, lexicon)
        quoted = tuple(_within(attribution.words, start, end)) if attribution and kind == "quote" else ()
        states = is_statement(piece, words, lexicon, quoted=bool(quoted))
        if not states and not (quoted and words and (len(words) < MIN_WORDS or not is_noise(piece, words, lexicon))):
            continue
        states_something |= states
        who = attribution.speaker if attribution and kind == "quote" else None
        named = who is not None and who.named
        leans = leans_back(piece, words, lexicon) and not (named and _is_speakers_pronoun(words[0], lexicon))
        partial = not states or (attribution is not None and (start, end) != (attribution.start, attribution.end))
        said_by, by_pronoun = (who.text, who.is_pronoun) if who else (None, False)
        found.append(Passage(start, end, words, kind, said_by, named, leans or partial, by_pronoun, quoted))
    return found if states_something else []


def _within(spans: tuple[Span, ...], start: int, end: int) -> Iterator[Span]:
    at = bisect_right(spans, start, key=lambda span: span[1])
    while at < len(spans) and spans[at][0] < end:
        yield max(spans[at][0], start), min(spans[at][1], end)
        at += 1


def _kind(text: str, words: list[str], attribution: Attribution | None, lexicon: Lexicon) -> PointKind:
    if attribution and attribution.spoken and (attribution.speaker or attribution.direct):
        return "quote"
    if has_figure(text, words, lexicon):
        return "figure"
    return "quote" if attribution and attribution.spoken else "claim"


def leans_back(text: str, words: list[str], lexicon: Lexicon) -> bool:
    """Whether a sentence needs the one before it: it opens with a link word, or a pronoun is its subject."""
    if lexicon.dangling.length_at(words):
        return True
    if lexicon.capital_nouns and len(words) > 2 and words[0] in lexicon.determiners:
        # "Der gab auf": with no noun after it, the article is a pronoun.
        second = WORD.findall(text[:80])[1:2]
        if second and second[0].islower() and not second[0].endswith(("e", "en", "er", "es")):
            return not any(word[0].isupper() for word in WORD.findall(text[:80])[2:4])
    if words[0] not in lexicon.function_words or lexicon.pronouns.isdisjoint(words[1:OPENING_WORDS]):
        return False
    for word, written in zip(words[1:OPENING_WORDS], text.split(maxsplit=OPENING_WORDS)[1:], strict=False):
        if word in lexicon.he or word in lexicon.she:
            return True
        if written[0].isupper() and word not in lexicon.days and word not in lexicon.calendar:
            break
    return False


def _is_speakers_pronoun(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.he or word in lexicon.she or word in lexicon.agent_pronouns


def _pieces(doc: Doc) -> Iterator[tuple[int, int, Attribution | None]]:
    """The story's sentences. Those that one attribution or quotation runs through are joined, as far as they fit."""
    attributions = {(each.start, each.end): each for each in doc.attributions}
    spans = list(attributions)
    first = last = 0
    stretch = None
    for sentence in doc.story.sentences:
        within = holder(spans, sentence.start)
        quotation = holder(doc.quotations, sentence.start)
        goes_on = within == stretch and (within or (quotation and quotation[0] < last))
        if not goes_on or sentence.end - first > MAX_JOINED_CHARS:
            if last:
                yield first, last, attributions[stretch] if stretch else None
            first = sentence.start
        last, stretch = sentence.end, within
    if last:
        yield first, last, attributions[stretch] if stretch else None
