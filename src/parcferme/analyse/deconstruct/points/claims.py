"""How much a sentence asserts that could be checked."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.points.figures import DIGIT
from parcferme.analyse.deconstruct.points.words import Words
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.weights.probabilities import logistic

# Log-odds of each signal. They are round numbers set by judgement and checked against ClaimBuster, not fitted.
BASE = -2.0
NUMBER = 1.5
MEASURE = 0.6
PAST_EVENT = 0.6
NAME = 0.3
LENGTH = 1.0
HEDGE = -0.5
PERSONAL = -0.5
QUESTION = -2.0
FULL_LENGTH_WORDS = 18

_INNER_CAPITAL = re.compile(r" [A-ZÀ-ÖØ-ÞА-Я]\w")


def check_worthiness(texts: Sequence[str], words: Words, lexicon: Lexicon) -> NDArray[np.float64]:
    """From 0 to 1 for each sentence: high for numbers, events and comparisons; low for wishes and questions."""
    counts = words.counts
    marks = [(bool(DIGIT.search(text)), bool(_INNER_CAPITAL.search(text)), text.endswith("?")) for text in texts]
    has_digit, has_name, asks = np.array(marks).T
    odds: NDArray[np.float64] = (
        BASE
        + LENGTH * np.minimum(words.lengths / FULL_LENGTH_WORDS, 1)
        + NUMBER * np.maximum(has_digit, (counts["numbers"] > 0) * 2 / 3)
        + MEASURE * np.minimum(counts["measures"], 3)
        + PAST_EVENT * ((counts["past"] > 0) | (not lexicon.covered))
        + NAME * has_name
        + HEDGE * np.minimum(counts["hedges"], 3)
        + PERSONAL * (counts["personal"] > 0)
        + QUESTION * asks
    )
    return logistic(odds)
