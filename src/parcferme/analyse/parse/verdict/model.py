"""Three logistic models over a page's signals: is it no article, is its text wrong, and is its story absent?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.verdict.signals import page_signals
from parcferme.analyse.parse.verdict.view import View
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

LIKELY_NO_ARTICLE = 0.2
"""Out of fold, this passes 1 listing or shop page in 10 and doubts 1 article in 40; 0.5 passes 1 in 6."""
UNSURE = 0.16
"""The probability of a wrong text at which the second extractor is asked: about 1 page in 50."""
LIKELY_NO_STORY = 0.7
"""Out of fold, this doubts 6 in 10 of the emptied pages that pass the rules, and 1 brief in 40."""
MAX_FURNITURE_CHARS = 1_500
"""5 in 6 emptied pages give less. A longer text that looks out of place is often a story on an odd page."""


@dataclass(frozen=True, slots=True)
class Probabilities:
    no_article: float
    """The probability that the page is a listing, a collection or a product."""
    wrong_text: float
    """The probability that the text's F1 is under 0.7."""
    no_story: float
    """The probability that the page came without its story, and the text is what stands around it."""


@dataclass(frozen=True, slots=True)
class VerdictModel:
    names: tuple[str, ...]
    weights: NDArray[np.float64]
    """A row for each signal, then the bias; a column for each probability."""

    def probabilities(self, signals: dict[str, float]) -> Probabilities:
        scores = np.array([*(signals[name] for name in self.names), 1.0]) @ self.weights
        return Probabilities(*((1 + np.tanh(scores / 2)) / 2).tolist())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "VerdictModel":
        return cls(tuple(arrays["names"].tolist()), arrays["weights"])


def shipped_verdict() -> VerdictModel:
    return load_weights("verdict", VerdictModel.from_arrays)


def probabilities_of(view: View) -> Probabilities:
    """For a view of our own extractor's text, which must not be empty."""
    return shipped_verdict().probabilities(page_signals(view))


def shape_doubt(probabilities: Probabilities, view: View) -> Problem | None:
    if (score := probabilities.no_article) >= LIKELY_NO_ARTICLE:
        observed = f"By its layout, address and metadata, the page scores {score:.2f} as a listing or a shop."
        return Problem(Reason.NOT_AN_ARTICLE, [observed], ["It may be something other than one story."])
    # The second extractor is not asked here: on a page with no story, it finds the same text.
    if (score := probabilities.no_story) >= LIKELY_NO_STORY and len(view.text) <= MAX_FURNITURE_CHARS:
        observed = f"By its place, shape and words, the text scores {score:.2f} as part of the page's frame."
        return Problem(Reason.LOW_CONFIDENCE, [observed], ["The story may be missing from the page."])
    return None
