"""How much a sentence asserts that could be checked."""

import math
import re

from parcferme.analyse.deconstruct.points.figures import DIGIT
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import folded_words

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


def check_worthiness(text: str, lexicon: Lexicon, words: list[str] | None = None) -> float:
    """From 0 to 1: high for numbers, events and comparisons; low for wishes, opinions and questions.

    A caller that has the sentence's `words` already may pass them.
    """
    words = folded_words(text) if words is None else words
    distinct = set(words)
    odds = BASE + LENGTH * min(len(words) / FULL_LENGTH_WORDS, 1)
    if DIGIT.search(text):
        odds += NUMBER
    elif not lexicon.numbers.isdisjoint(distinct):
        odds += NUMBER * 2 / 3
    odds += MEASURE * min(len(distinct & lexicon.measures), 3)
    odds += PAST_EVENT * (not lexicon.covered or lexicon.tells_of_the_past(words))
    odds += NAME * bool(_INNER_CAPITAL.search(text))
    odds += HEDGE * min(len(distinct & lexicon.hedges), 3)
    odds += PERSONAL * (not lexicon.personal.isdisjoint(distinct))
    odds += QUESTION * text.endswith("?")
    return 1 / (1 + math.exp(-odds))
