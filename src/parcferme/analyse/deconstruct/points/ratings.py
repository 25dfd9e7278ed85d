"""Three logistic models over a sentence's signals: does it tell the main news, is it key, can it stand alone?"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.points.signals import read_sentences, sentence_signals
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.weights.files import Arrays, load_weights

LABELS = ("main_news", "key", "stands_alone")


class Rated(NamedTuple):
    """The fields of a `Reading`, then the probability of each of `LABELS`."""

    sentence: Sentence
    words: list[str]
    worth: float
    needs_context: bool
    main_news: float
    key: float
    stands_alone: float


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


def rated_sentences(doc: Doc, title: str | None) -> list[Rated]:
    """The story's sentences that have words, in order."""
    if doc not in _rated:
        _rated[doc] = rate(doc, title, sentence_model().weights)
    return _rated[doc]


def rate(doc: Doc, title: str | None, weights: NDArray[np.float64]) -> list[Rated]:
    readings = read_sentences(doc)
    if not readings:
        return []
    rows = probabilities(sentence_signals(doc, title, readings), weights).tolist()
    return [Rated(*reading, *row) for reading, row in zip(readings, rows, strict=True)]


def probabilities(signals: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    found: NDArray[np.float64] = (1 + np.tanh((signals @ weights[:-1] + weights[-1]) / 2)) / 2
    return found
