"""Says what a page is, with a small network and boosted trees over its measures, words and notices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parcferme.analyse.parse.verdict.evidence import Evidence
from parcferme.analyse.parse.verdict.notices import NOTICES, NoticeModel, zone_features
from parcferme.analyse.parse.verdict.trees import Trees
from parcferme.analyse.text.vectors.static import Vectors
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import logistic, softmax

KINDS = (
    "article", "home", "section", "product", "media", "other_page", "no_story", "excerpt", "paywall", "login",
    "consent_wall", "bot_challenge", "access_denied", "not_found", "parked", "server_error", "js_shell",
)  # fmt: skip
"""`no_story` is an article's page that came without its story, and `excerpt` a free page with only a part of it."""


@dataclass(frozen=True, slots=True)
class Probabilities:
    kinds: dict[str, float]
    wrong_text: float
    """The probability that the text's F1 is under 0.7, if the page is an article."""
    lines: dict[str, Vectors]
    """For each line that was read, its probability of being each of NOTICES."""

    def notice(self, line: str, kind: str) -> float:
        """0 for a line that was not read."""
        return float(self.lines[line][NOTICES.index(kind)]) if line in self.lines else 0.0

    def reporting(self, lines: Sequence[str]) -> float:
        """The mean probability, by length, that those of the lines that were read are reporting. 1 if none was."""
        read = [line for line in lines if line in self.lines]
        return sum(len(line) * self.notice(line, "story") for line in read) / sum(map(len, read)) if read else 1.0


@dataclass(frozen=True, slots=True)
class VerdictModel:
    names: tuple[str, ...]
    """The signals' names, in the order of the weights."""
    notices: NoticeModel
    words: Vectors
    """A row of scores for each word slot."""
    hidden: Vectors
    """Here and below, the last row is the bias."""
    output: Vectors
    trees: Trees
    calibration: Vectors
    """A factor for all scores, then a shift for each kind."""
    wrong_text: Vectors

    def probabilities(self, evidence: Evidence) -> Probabilities:
        lines = list(dict.fromkeys(line for zone in evidence.lines.values() for line in zone))
        read = dict(zip(lines, self.notices.probabilities(lines), strict=True))
        signals = np.array([evidence.signals[name] for name in self.names], np.float32)
        slots, values = evidence.word_slots()
        features = np.concatenate([signals, values @ self.words[slots], zone_features(evidence.lines, read)])
        kinds = softmax(
            self.calibration[0] * kind_scores(features, self.hidden, self.output, self.trees) + self.calibration[1:]
        )
        wrong_text = logistic(float(layer(signals, self.wrong_text)))
        return Probabilities(dict(zip(KINDS, kinds.tolist(), strict=True)), wrong_text, read)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "VerdictModel":
        notices = NoticeModel(arrays["notice_weights"], arrays["notice_votes"])
        trees = Trees(*(arrays[f"tree_{name}"] for name in ("roots", "features", "thresholds", "children")))
        words, hidden, output = arrays["words"], arrays["hidden"], arrays["output"]
        names = tuple(arrays["names"].tolist())
        return cls(names, notices, words, hidden, output, trees, arrays["calibration"], arrays["wrong_text"])


def kind_scores(features: Vectors, hidden: Vectors, output: Vectors, trees: Trees) -> Vectors:
    """The network scores every kind. For an article, its log odds are averaged with those of the trees."""
    scores = layer(np.maximum(layer(features, hidden), 0), output)
    scores[0] = (scores[0] + np.logaddexp.reduce(scores[1:]) + trees.score(features)) / 2
    return scores


def layer(inputs: Vectors, weights: Vectors) -> Vectors:
    outputs: Vectors = inputs @ weights[:-1] + weights[-1]
    return outputs


def shipped_verdict() -> VerdictModel:
    return load_weights("verdict", VerdictModel.from_arrays)
