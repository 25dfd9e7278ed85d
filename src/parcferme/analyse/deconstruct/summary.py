"""A summary in the article's own sentences: those most likely to tell the main news and to read on their own."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.calibration import log_odds
from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.ratings import Rated, probabilities, rated_sentences, sentence_model
from parcferme.analyse.deconstruct.points.select import is_repeat
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

CANDIDATES = 6
"""Only this many passages are considered, the likeliest to matter first. Ten do no better."""
MAX_SENTENCES = 3
GIST_WORDS = 45
"""The length of a summary that a person writes."""
# Chosen on the labelled articles, out of fold, and by ROUGE-1 on the working halves. Nearby values do about as well.
LATE_WEIGHT = 0.3
"""What a word counts for late in the text. In the first sentence it counts for one more."""
EARLY_SENTENCES = 8
"""A word after these counts as late."""
BASE_MERIT = 0.1
"""Added to the probability of the main news, so that shared words decide where no sentence seems to tell it."""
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
    passages = list(islice(_passages(doc, rated), CANDIDATES))
    if not passages:  # Every statement leans on something that is missing, or stands in a quotation.
        passages = list(islice(([each] for each in rated if _states(doc, each)), CANDIDATES))
    words = {each.sentence: frozenset(each.words) for each in chain.from_iterable(passages)}
    uses = _word_probabilities(doc, rated, frozenset().union(*words.values()))

    def score(summary: Sequence[Rated]) -> float:
        length = sum(len(each.words) for each in summary)
        shared = math.fsum(map(uses.__getitem__, frozenset().union(*(words[each.sentence] for each in summary))))
        brevity = (1 - LENGTH_COST) ** max(length - GIST_WORDS, 0) / (GIST_WORDS + length)
        news = sum(each.main_news for each in summary)
        return (BASE_MERIT + news * _reads_alone(doc, summary)) * shared * brevity

    topics = {sentence: distinct - doc.lexicon.light_words for sentence, distinct in words.items()}
    chosen: list[Rated] = []
    best = 0.0
    while options := [
        longer
        for passage in passages
        if len(chosen) < len(longer := _joined(chosen, passage)) <= MAX_SENTENCES
        and not any(is_repeat(topics[passage[-1].sentence], topics[each.sentence]) for each in chosen)
    ]:
        scores = list(map(score, options))
        if len(chosen) > 1 and max(scores) <= best:
            break
        best = max(scores)
        chosen = options[scores.index(best)]
    return chosen


def _joined(summary: list[Rated], passage: list[Rated]) -> list[Rated]:
    return sorted(summary + [each for each in passage if each not in summary])


def _passages(doc: Doc, rated: Sequence[Rated]) -> Iterator[list[Rated]]:
    """Each statement with those before it that it needs, the likeliest to matter first."""
    for last in sorted(range(len(rated)), key=lambda at: -rated[at].matters):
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
    tells_the_news = 1 - math.prod(1 - each.main_news for each in summary)
    return np.array([log_odds(tells_the_news), log_odds(_reads_alone(doc, summary))])


def _reads_alone(doc: Doc, summary: Sequence[Rated]) -> float:
    """A sentence need not stand alone if the one before it is in the summary too."""
    return math.prod(
        each.stands_alone for at, each in enumerate(summary) if not (at and _follows(doc, summary[at - 1], each))
    )


def _follows(doc: Doc, earlier: Rated, later: Rated) -> bool:
    return _SPACE.fullmatch(doc.text, earlier.sentence.end, later.sentence.start) is not None


def _word_probabilities(doc: Doc, rated: Sequence[Rated], wanted: frozenset[str]) -> dict[str, float]:
    """How likely each wanted word is to be in a person's summary: more so if it recurs or is early."""
    everywhere = Counter(chain.from_iterable(each.words for each in rated))
    counts = {word: LATE_WEIGHT * everywhere[word] for word in wanted - doc.lexicon.talk_words}
    for number, each in enumerate(rated[:EARLY_SENTENCES], 1):
        for word in filter(counts.__contains__, each.words):
            counts[word] += 1 / number
    per_use = sum(len(each.words) * (1 / number + LATE_WEIGHT) for number, each in enumerate(rated, 1)) / GIST_WORDS
    return dict.fromkeys(wanted, 0.0) | {word: count / (count + per_use) for word, count in counts.items()}
