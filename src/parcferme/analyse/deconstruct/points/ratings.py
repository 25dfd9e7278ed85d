"""Three logistic models over a sentence's signals: does it tell the main news, is it key, can it stand alone?"""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.points.passages import Passage
from parcferme.analyse.deconstruct.points.signals import read_sentences, sentence_signals
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import logistic

LABELS = ("main_news", "key", "stands_alone")
MAIN_NEWS_WEIGHT = 4
"""How many times more the main news counts than a key sentence. Out of fold, 10 did no better."""


class Rated(NamedTuple):
    """The fields of a `Reading`, its `check_worthiness`, then the probability of each of `LABELS`."""

    sentence: Sentence
    words: list[str]
    needs_context: bool
    worth: float
    main_news: float
    key: float
    stands_alone: float

    @property
    def matters(self) -> float:
        return MAIN_NEWS_WEIGHT * self.main_news + self.key


class SentenceModel(NamedTuple):
    weights: NDArray[np.float64]
    """A row for each signal, then the bias; a column for each label."""
    summary_weights: NDArray[np.float64]
    """The same for a summary's signals, and the probability that it is good."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "SentenceModel":
        return cls(arrays["weights"], arrays["summary_weights"])


# The points and the summary both ask for an article's ratings.
_rated: WeakKeyDictionary[Doc, list[Rated]] = WeakKeyDictionary()


def sentence_model() -> SentenceModel:
    return load_weights("sentences", SentenceModel.from_arrays)


def rated_sentences(doc: Doc, title: str | None, passages: Iterable[Passage] = ()) -> list[Rated]:
    """The story's sentences that have words, in order."""
    if doc not in _rated:
        _rated[doc] = rate(doc, title, sentence_model().weights, passages)
    return _rated[doc]


def rate(doc: Doc, title: str | None, weights: NDArray[np.float64], passages: Iterable[Passage] = ()) -> list[Rated]:
    readings = read_sentences(doc, passages)
    if not readings:
        return []
    signals = sentence_signals(doc, title, readings)
    rows = np.column_stack([signals[:, 0], probabilities(signals, weights)]).tolist()
    return [Rated(*reading, *row) for reading, row in zip(readings, rows, strict=True)]


def probabilities(signals: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return logistic(np.asarray(signals @ weights[:-1] + weights[-1]))
