"""What the sentence model reads: a row of numbers for each sentence, with the same meaning in every language."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.points.claims import check_worthiness
from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.passages import OPENING_WORDS, leans_back
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.quotes import DASHES
from parcferme.analyse.text.tokens import fold_case, folded_words

STEM_CHARS = 5
"""Words that start alike count as one, so that a title's "closes" matches "closed"."""

_QUOTED = re.compile(r"“[^”]*")
_STOPS = (".", "।", "。", "۔")


class Reading(NamedTuple):
    sentence: Sentence
    words: list[str]
    worth: float
    """Its `check_worthiness`."""
    needs_context: bool
    """It opens with a pronoun or a link word, or inside a quotation."""


def read_sentences(doc: Doc) -> list[Reading]:
    """The story's sentences that have words, in order."""
    lexicon, readings, has_begun = doc.lexicon, [], False
    for sentence in doc.story.sentences:
        if words := folded_words(sentence.text):
            # In the first statement, "The two Koreas" or "This week" is complete. A pronoun is still unexplained.
            may_lean = has_begun or not lexicon.pronouns.isdisjoint(words[:OPENING_WORDS])
            leans = (may_lean and leans_back(sentence.text, words, lexicon)) or _is_in_quotation(doc, sentence)
            readings.append(Reading(sentence, words, check_worthiness(sentence.text, lexicon, words), leans))
            has_begun = has_begun or is_statement(sentence.text, words, lexicon, quoted=False)
    return readings


def sentence_signals(doc: Doc, title: str | None, readings: Sequence[Reading]) -> NDArray[np.float64]:
    """There must be at least one reading."""
    shapes = np.array([_shape(doc, each.sentence, each.words) for each in readings], float)
    wordings = np.array([_wording(doc.lexicon, each) for each in readings], float)
    topics = np.array(list(_topics(doc.lexicon, folded_words(title or ""), [each.words for each in readings])))
    prose, likeness = shapes[:, 0], topics[:, :2]
    return np.column_stack(
        [
            shapes,
            wordings,
            topics,
            likeness / (likeness.max(0) + 0.01),
            _of_the_one_before(np.maximum.accumulate(likeness)),
            _of_the_one_before(shapes[:, 1:3]),
            np.log1p(np.arange(len(readings))),
            np.arange(len(readings)) == 0,
            1 / (np.cumsum(prose) - prose + 1),  # Captions and bylines above the lead do not make it late.
        ]
    )


def _is_in_quotation(doc: Doc, sentence: Sentence) -> bool:
    """Whether it starts in the middle of somebody's words."""
    start = doc.paragraphs[sentence.paragraph].start
    if doc.lexicon.dash_quotes and doc.text.startswith(DASHES, start, sentence.start):
        return True
    quotation = holder(doc.quotations, sentence.start)
    return sentence.paragraph in doc.story.answers or (quotation is not None and quotation[0] < sentence.start)


def _of_the_one_before(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.vstack([np.zeros_like(rows[:1]), rows[:-1]])


def _shape(doc: Doc, sentence: Sentence, words: list[str]) -> tuple[float, ...]:
    text, paragraph = sentence.text, doc.paragraphs[sentence.paragraph]
    has_stop = text.rstrip("”’) ").endswith(_STOPS)
    return (
        has_stop and len(words) > OPENING_WORDS,
        math.log(len(words)),
        sum(map(len, _QUOTED.findall(text))) / len(text),
        has_stop,
        min(len(words) / (2 * OPENING_WORDS), 1),
        text[0].islower(),
        "(" in text or "|" in text or "/" in text,
        text.count("“") != text.count("”"),
        _is_in_quotation(doc, sentence),
        sentence.start == paragraph.start,
        sentence.end == paragraph.end,
    )


def _wording(lexicon: Lexicon, reading: Reading) -> tuple[float, ...]:
    text, words = reading.sentence.text, reading.words
    first, opening, distinct = words[0], words[:OPENING_WORDS], set(words)
    is_caseless = lexicon.capital_nouns or text.lower() == text
    return (
        reading.needs_context,
        reading.needs_context * math.log(len(words)),
        lexicon.dangling.length_at(words) > 0,
        sum(at > 0 for at in lexicon.dangling.starts(opening)),
        min(len(distinct & _back_references(lexicon.language)), 2),
        first in lexicon.determiners,
        first in lexicon.conjunctions or first in lexicon.adverbs,
        first in lexicon.pronouns,
        first in lexicon.light_words,
        not lexicon.pronouns.isdisjoint(opening),
        not lexicon.pronouns.isdisjoint(words[-3:]),
        not (lexicon.he.isdisjoint(distinct) and lexicon.she.isdisjoint(distinct)),
        not (lexicon.personal.isdisjoint(distinct) and lexicon.collective.isdisjoint(distinct)),
        not lexicon.cue_words.isdisjoint(distinct),
        not lexicon.days.isdisjoint(distinct),
        is_caseless,
        not is_caseless and text[1:].islower(),  # It names nobody.
        reading.worth,
    )


@cache
def _back_references(language: Language) -> frozenset[str]:
    """Words that point to an earlier sentence wherever they stand: "these", "however"."""
    return frozenset(map(fold_case, language.words("points", "back_references")))


def _topics(lexicon: Lexicon, title: list[str], words: Sequence[list[str]]) -> Iterator[tuple[float, ...]]:
    """For each sentence, what it shares with the title, with the whole text and with the sentences before it."""
    light = lexicon.light_words
    in_title, *stems = ({word[:STEM_CHARS] for word in each if word not in light} for each in (title, *words))
    counts = Counter(chain.from_iterable(stems))
    recurrence = {stem: math.log(count, len(stems) + 1) for stem, count in counts.items()}.__getitem__
    seen: set[str] = set()
    for own in stems:
        new, shared = own - seen, own & in_title
        # The constants keep a short sentence or title from reaching a high share with one word.
        yield (
            len(shared) / (len(in_title) + 1),
            sum(map(recurrence, own)) / (len(own) + 8),
            sum(counts[stem] ** -0.5 for stem in shared) / (len(in_title) + 1),
            len(new & shared) / (len(in_title) + 1),
            math.log1p(sum(map(recurrence, new))),
            len(own & stems[0]) / (len(own) + 3),
        )
        seen |= own
