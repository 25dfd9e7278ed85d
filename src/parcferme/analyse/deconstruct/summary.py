"""A summary in the article's own sentences: those most likely to tell the main news and to read on their own."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.ratings import Rated, probabilities, rated_sentences, sentence_model
from parcferme.analyse.deconstruct.points.select import is_repeat
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

CANDIDATES = 10
"""Only this many passages are considered, the likeliest key sentences first."""
MAX_SENTENCES = 3
GIST_WORDS = 45
"""The length of a summary that a person writes."""
# Chosen on the labelled articles, out of fold, and by ROUGE-1 on the working halves. Their neighbours do about as well.
LATE_WEIGHT = 0.3
"""What a word counts for late in the text. In the first sentence it counts for one more."""
BASE_MERIT = 0.4
"""Added to the chance that a summary is good, so that shared words decide in a text that has no main news."""
LENGTH_COST = 0.002
"""The share of its score that a summary loses with each word beyond `GIST_WORDS`."""

_SPACE = re.compile(r"\s*")


def summarise(parsed: Parsed, doc: Doc) -> FoundText | Indeterminate:
    """Up to three sentences in the article's order. The confidence is the probability that the summary is good."""
    chosen = choose_sentences(doc, rated_sentences(doc, parsed.metadata.title.value))
    if not chosen:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    spans = tuple((each.sentence.start, each.sentence.end) for each in chosen)
    return FoundText(
        state="INFERRED",
        value=" ".join(parsed.text[start:end] for start, end in spans),
        origin="model:sentences",
        confidence=round(float(probabilities(summary_signals(doc, chosen), sentence_model().summary_weights)), 3),
        evidence=spans,
    )


def choose_sentences(doc: Doc, rated: Sequence[Rated]) -> list[Rated]:
    """Adds, in turn, the passage that makes the best summary. A third sentence must improve it."""
    uses = _word_probabilities(doc, rated)

    def score(summary: Sequence[Rated]) -> float:
        length = sum(len(each.words) for each in summary)
        shared = sum(map(uses.__getitem__, dict.fromkeys(chain.from_iterable(each.words for each in summary))))
        brevity = (1 - LENGTH_COST) ** max(length - GIST_WORDS, 0) / (GIST_WORDS + length)
        return (BASE_MERIT + _tells_the_news(summary) * _reads_alone(doc, summary)) * shared * brevity

    passages = list(islice(_passages(doc, rated), CANDIDATES))
    if not passages:  # Every statement leans on something that is missing, or stands in a quotation.
        passages = list(islice(([each] for each in rated if _states(doc, each)), CANDIDATES))
    chosen: list[Rated] = []
    while passages:
        longer = max((_joined(chosen, passage) for passage in passages), key=score)
        if len(chosen) > 1 and score(longer) <= score(chosen):
            break
        chosen = longer
        passages = [passage for passage in passages if _adds_to(chosen, passage, doc.lexicon.light_words)]
    return chosen


def _joined(summary: list[Rated], passage: list[Rated]) -> list[Rated]:
    return sorted(summary + [each for each in passage if each not in summary])


def _adds_to(summary: list[Rated], passage: list[Rated], light_words: frozenset[str]) -> bool:
    """Whether there is room for the passage, and its last sentence says something new."""
    if not len(summary) < len(_joined(summary, passage)) <= MAX_SENTENCES:
        return False
    topic = frozenset(passage[-1].words) - light_words
    return not any(is_repeat(topic, frozenset(each.words) - light_words) for each in summary)


def _passages(doc: Doc, rated: Sequence[Rated]) -> Iterator[list[Rated]]:
    """Each statement with those before it that it needs, the likeliest key sentences first."""
    for last in sorted(range(len(rated)), key=lambda at: -rated[at].key):
        for first in range(last, max(last - MAX_SENTENCES, -1), -1):
            opener = rated[first]
            if not _states(doc, opener) or (first < last and not _follows(doc, opener, rated[first + 1])):
                break
            if not opener.needs_context:
                yield list(rated[first : last + 1])
                break


def _states(doc: Doc, rated: Rated) -> bool:
    return is_statement(rated.sentence.text, rated.words, doc.lexicon, quoted=False)


def summary_signals(doc: Doc, summary: Sequence[Rated]) -> NDArray[np.float64]:
    """The log-odds that it tells the main news, and that its passages stand alone."""
    chances: NDArray[np.float64] = np.clip([_tells_the_news(summary), _reads_alone(doc, summary)], 0.01, 0.99)
    return np.log(chances / (1 - chances))


def _tells_the_news(summary: Sequence[Rated]) -> float:
    return 1 - math.prod(1 - each.main_news for each in summary)


def _reads_alone(doc: Doc, summary: Sequence[Rated]) -> float:
    """A sentence need not stand alone if the one before it is in the summary too."""
    return math.prod(
        each.stands_alone for at, each in enumerate(summary) if not (at and _follows(doc, summary[at - 1], each))
    )


def _follows(doc: Doc, earlier: Rated, later: Rated) -> bool:
    return _SPACE.fullmatch(doc.text, earlier.sentence.end, later.sentence.start) is not None


def _word_probabilities(doc: Doc, rated: Sequence[Rated]) -> dict[str, float]:
    """How likely each word is to be in a person's summary: more so if it recurs or is early."""
    counts: defaultdict[str, float] = defaultdict(float)
    for number, each in enumerate(rated, 1):
        weight = 1 / number + LATE_WEIGHT
        for word in each.words:
            counts[word] += weight
    per_use, dropped = sum(counts.values()) / GIST_WORDS, doc.lexicon.talk_words
    return {word: 0 if word in dropped else count / (count + per_use) for word, count in counts.items()}
