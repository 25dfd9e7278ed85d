"""Two log-linear models over named features: whether a stretch is speech, and which candidate is its speaker."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from math import exp

from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.model.evidence import Span

# The thresholds were chosen on the held-out folds that `training.speech` prints.
MIN_QUOTED_PROBABILITY = 0.35
"""The least probability that a stretch with words in quotation marks is speech. Low, so that none is lost."""
MIN_REPORTED_PROBABILITY = 0.6
"""The same, for one without."""
MIN_SPEAKER_PROBABILITY = 0.75
"""The least probability that a stretch is speech and the candidate its speaker. Below it nobody is named."""

Options = Mapping[str | None, Sequence[str]]
"""The features of each candidate, by name. None stands for nobody."""


@dataclass(frozen=True)
class SpeechModel:
    speech_weights: Mapping[str, float]
    speaker_weights: Mapping[str, float]
    genders: Mapping[str, str]
    """Gives "he" or "she" for a given name."""
    _summed: dict[tuple[str, ...], dict[str, float]] = field(default_factory=dict, init=False)

    def speech_probability(self, features: Sequence[str], place: Span) -> float:
        """Training uses `place`, here and below, to look up the label."""
        return _probability(score := _score(self.speech_weights, features), [score, 0])

    def likeliest(self, options: Options, forms: tuple[str, ...], place: Span) -> tuple[str | None, float]:
        """Each feature has a weight of its own, and one more for each of the `forms` of the speaker's phrase."""
        if forms not in self._summed:
            plain = {name.partition(":")[2] or name for name in self.speaker_weights}
            self._summed[forms] = {name: _score(self.speaker_weights, with_forms([name], forms)) for name in plain}
        scores = {name: _score(self._summed[forms], features) for name, features in options.items()}
        best = max(scores, key=scores.__getitem__)
        return best, _probability(scores[best], scores.values())


def with_forms(features: Sequence[str], forms: Sequence[str]) -> list[str]:
    return [*features, *(f"{form}:{feature}" for form in forms for feature in features)]


def speech_model() -> SpeechModel:
    return load_weights("speech", _read)


def _read(arrays: Arrays) -> SpeechModel:
    def lines(key: str) -> list[str]:
        return arrays[key].tobytes().decode().split("\n")

    speech, speaker = (
        dict(zip(lines(f"{part}_features"), arrays[f"{part}_weights"].tolist(), strict=True))
        for part in ("speech", "speaker")
    )
    return SpeechModel(speech, speaker, dict.fromkeys(lines("he"), "he") | dict.fromkeys(lines("she"), "she"))


def _probability(score: float, scores: Iterable[float]) -> float:
    """The softmax of one of a few scores. A call to numpy would take longer than the sum."""
    return 1 / sum(exp(other - score) for other in scores)


def _score(weights: Mapping[str, float], features: Iterable[str]) -> float:
    return sum(map(weights.get, features, repeat(0.0)))
