"""Reads a line in any language, and says which kind of notice it is, if any."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np

from parcferme.analyse.parse.verdict.evidence import ZONES
from parcferme.analyse.text.vectors.static import Ids, Vectors, table, token_ids

NOTICES = (
    "story", "appeal", "excerpt", "paywall", "login", "consent_wall", "bot_challenge", "access_denied", "not_found",
    "parked", "server_error", "js_shell",
)  # fmt: skip
"""`story` is reporting, and `appeal` is whatever else stands around a whole story."""
TOKEN_SLOTS = 1 << 15
LINE_CHARS = 300
"""The part of a line that is read."""
VECTOR_SCALE = 4.0
"""Against the tokens' own votes. The vectors carry what is learnt to the languages that have no examples."""


def line_features(line: str) -> tuple[Vectors, Ids]:
    """The line's meaning and length, and the slots of its tokens."""
    ids = token_ids(line[:LINE_CHARS].encode(errors="replace").decode())
    dense = np.append(VECTOR_SCALE * table().mean(ids), np.array([log1p(len(ids)) / 2, 1], np.float32))
    return dense, np.unique(ids % TOKEN_SLOTS)


@dataclass(frozen=True, slots=True)
class NoticeModel:
    weights: Vectors
    votes: Vectors
    """A row for each slot. Both arrays have a column for each of NOTICES."""

    def probabilities(self, lines: Sequence[str]) -> Vectors:
        scores = np.zeros((len(lines), len(NOTICES)), np.float32)
        for at, (dense, slots) in enumerate(map(line_features, lines)):
            scores[at] = dense @ self.weights + self.votes[slots].sum(0, np.float32) / (len(slots) or 1) ** 0.25
        return softmax(scores)


def zone_features(zones: dict[str, list[str]], read: dict[str, Vectors]) -> Vectors:
    """For each zone and kind of notice, the highest probability of a line, and the mean by length."""
    features = np.zeros((len(ZONES), 2, len(NOTICES)), np.float32)
    for at, zone in enumerate(ZONES):
        if lines := zones.get(zone):
            rows, sizes = np.array([read[line] for line in lines]), np.array([len(line) for line in lines])
            features[at] = rows.max(0), sizes @ rows / sizes.sum()
    return features.ravel()


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    probabilities: Vectors = raised / raised.sum(-1, keepdims=True)
    return probabilities
