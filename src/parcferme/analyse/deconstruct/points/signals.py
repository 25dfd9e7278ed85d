"""What the sentence model reads: a row of numbers for each sentence, with the same meaning in every language."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parcferme.analyse.deconstruct.points.claims import check_worthiness
from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.passages import OPENING_WORDS, Passage, leans_back
from parcferme.analyse.deconstruct.points.words import Words, numbered
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.quotes import DASHES
from parcferme.analyse.text.tokens import folded_words

STEM_CHARS = 5
"""Words that start alike count as one, so that a title's "closes" matches "closed"."""

_QUOTED = re.compile(r"“[^”]*")
_STOPS = (".", "।", "。", "۔")

Floats = NDArray[np.float64]


class Reading(NamedTuple):
    sentence: Sentence
    words: list[str]
    needs_context: bool
    """It opens with a pronoun or a link word, or inside a quotation."""


def read_sentences(doc: Doc, passages: Iterable[Passage] = ()) -> list[Reading]:
    """The story's sentences that have words, in order. Most are also `passages`, whose words are reused."""
    known = {(passage.start, passage.end): passage.words for passage in passages}
    lexicon, readings, has_begun = doc.lexicon, [], False
    for sentence in doc.story.sentences:
        if words := known.get((sentence.start, sentence.end)) or folded_words(sentence.text):
            # In the first statement, "The two Koreas" or "This week" is complete. A pronoun is still unexplained.
            may_lean = has_begun or not lexicon.pronouns.isdisjoint(words[:OPENING_WORDS])
            leans = _is_in_quotation(doc, sentence) or (may_lean and leans_back(sentence.text, words, lexicon))
            readings.append(Reading(sentence, words, leans))
            has_begun = has_begun or is_statement(sentence.text, words, lexicon, quoted=False)
    return readings


def sentence_signals(doc: Doc, title: str | None, readings: list[Reading]) -> Floats:
    """The first signal is the sentence's `check_worthiness`. There must be at least one reading."""
    words = Words([each.words for each in readings], doc.lexicon)
    places, lengths = np.arange(len(readings)), np.log(words.lengths)
    signals = [
        check_worthiness([each.sentence.text for each in readings], words, doc.lexicon),
        *np.array([_shape(doc, each) for each in readings], float).T,
        *_wording(words),
        *_topics(words, title or "", doc.lexicon),
        lengths,
        np.concatenate([[0], lengths[:-1]]),
        np.minimum(words.lengths / (2 * OPENING_WORDS), 1),
        np.log1p(places),
        places == 0,
        np.full(len(readings), np.log(len(readings))),
    ]
    return np.array(signals, float).T


def _is_in_quotation(doc: Doc, sentence: Sentence) -> bool:
    """Whether it starts in the middle of somebody's words."""
    start = doc.paragraphs[sentence.paragraph].start
    if sentence.paragraph in doc.story.answers:
        return True
    if start == sentence.start:
        return False
    if doc.lexicon.dash_quotes and doc.text.startswith(DASHES, start, sentence.start):
        return True
    quotation = holder(doc.quotations, sentence.start)
    return quotation is not None and quotation[0] < sentence.start


def _shape(doc: Doc, reading: Reading) -> tuple[float, ...]:
    sentence, words, needs_context = reading
    text, paragraph = sentence.text, doc.paragraphs[sentence.paragraph]
    return (
        needs_context,
        len(doc.lexicon.dangling.starts(words[:OPENING_WORDS])),
        "“" in text and sum(map(len, _QUOTED.findall(text))) / len(text),
        text.rstrip("”’) ").endswith(_STOPS),
        text[0].islower(),
        "(" in text or "|" in text or "/" in text,
        ("“" in text) != ("”" in text),
        ":" in text,
        sentence.start == paragraph.start,
        sentence.end == paragraph.end,
    )


def _wording(words: Words) -> Iterator[ArrayLike]:
    yield from (words.is_in[name][words.starts] for name in ("determiners", "pronouns", "light_words"))
    yield from (words.counts[name] > 0 for name in ("cue_words", "days", "past"))
    yield words.counts["he"] + words.counts["she"] > 0
    yield np.minimum(words.counts["back_references"], 2)
    yield words.counts["light_words"] / words.lengths
    yield np.add.reduceat(words.chars, words.starts) / words.lengths
    pronouns, last = words.is_in["pronouns"], words.ends - 1
    yield pronouns[last] | pronouns[np.maximum(last - 1, words.starts)]  # As in "..., she said".


def _topics(words: Words, title: str, lexicon: Lexicon) -> Iterator[ArrayLike]:
    """What each sentence shares with the title, with the whole text and with the sentences before it."""
    # The title's stems are numbered first.
    in_title = dict.fromkeys(word[:STEM_CHARS] for word in folded_words(title) if word not in lexicon.light_words)
    known, ids = numbered(chain(in_title, [word[:STEM_CHARS] for word in words.distinct]))
    count, stem_of = len(words.lengths), ids[len(in_title) :]
    # Each stem with each sentence that has it, ordered by stem.
    pairs = np.sort((stem_of[words.ids] * count + words.sentences)[~words.is_in["light_words"]])
    stems, sentences = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
    is_new, is_shared = np.diff(stems, prepend=-1) > 0, stems < len(in_title)
    uses = np.bincount(stems)[stems]
    in_first = np.bincount(stems[sentences == 0], minlength=len(known))[stems]
    recurrence = np.log(uses) / np.log(count + 1)

    def total(values: ArrayLike | None = None) -> NDArray[np.number]:
        return np.bincount(sentences, values, count)

    # The constants keep a short sentence or title from reaching a high share with one word.
    sizes, title_size = total(), len(in_title) + 1
    for likeness in (total(is_shared) / title_size, total(recurrence) / (sizes + 8)):
        yield likeness
        yield likeness / (likeness.max() + 0.01)
        yield np.concatenate([[0], np.maximum.accumulate(likeness[:-1])])
    yield total(is_shared / np.sqrt(uses)) / title_size
    yield total(is_shared & is_new) / title_size
    yield np.log1p(total(recurrence * is_new))
    yield total(in_first) / (sizes + 3)
    yield total(~is_new) / (sizes + 1)
