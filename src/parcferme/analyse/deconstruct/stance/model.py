"""Whether a writer takes a side, and which: two logistic regressions that `training/side` builds.

They read the article's type and a few rates, and no single word, so a name or an outlet cannot stand in for a side.
"""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np

from parcferme.analyse.deconstruct.genre.model import TYPES
from parcferme.analyse.deconstruct.genre.register import Floats
from parcferme.analyse.deconstruct.stance.tone import Tone
from parcferme.analyse.deconstruct.voice import Voice
from parcferme.analyse.text.vectors.static import Vectors
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import logistic, softmax
from parcferme.model.evidence import Indeterminate, StanceValue
from parcferme.model.record import FoundType

SIDES: tuple[StanceValue, ...] = ("critical", "mixed", "supportive")
_LONG_SENTENCES = 60
"""More sentences than this say no more about a text."""


@dataclass(frozen=True, slots=True, eq=False)
class SideModel:
    direction: Vectors
    """From harsh to kind words, among the token vectors."""
    sided: Floats
    """A weight for each of `voice_features`, then the intercept."""
    sides: Floats
    """A row for each of `side_features`, then the intercepts."""
    neutral_curve: Floats
    side_curve: Floats

    @classmethod
    def stored_in(cls, arrays: Arrays) -> Self:
        return cls(**{name: arrays[name] for name in cls.__slots__})

    def probability_of_a_side(self, features: Floats) -> float:
        return logistic(float(features @ self.sided[:-1] + self.sided[-1]))

    def side_probabilities(self, features: Floats) -> dict[StanceValue, float]:
        return dict(zip(SIDES, softmax(features @ self.sides[:-1] + self.sides[-1]).tolist(), strict=True))


def side_model() -> SideModel:
    return load_weights("side", SideModel.stored_in)


def voice_features(voice: Voice, type: FoundType | Indeterminate) -> Floats:
    return np.array([*_type_features(type), *voice.rates, log(min(len(voice.own), _LONG_SENTENCES) + 1)])


def neutral_signals(type: FoundType | Indeterminate) -> tuple[float, ...]:
    """What bears on the confidence of `neutral` beside its probability: a column seldom takes no side."""
    return (type.value in ("opinion", "review"),)


def side_features(voice: Voice, type: FoundType | Indeterminate, tone: Tone) -> Floats:
    praise, blame, *_ = voice.rates
    return np.array([*_type_features(type), praise, blame, min(praise, blame), *tone.features])


def _type_features(type: FoundType | Indeterminate) -> list[float]:
    if isinstance(type, Indeterminate):
        return [0] * len(TYPES)
    value = "report" if type.value == "live" else type.value
    return [type.confidence * (kind == value) for kind in TYPES]
