"""Reads a line in any language, and says which kind of notice it is, if any."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from parcferme.analyse.text.vectors.static import Ids, Vectors, table
from parcferme.analyse.weights.probabilities import softmax

NOTICES = (
    "story", "appeal", "excerpt", "paywall", "login", "consent_wall", "bot_challenge", "access_denied", "not_found",
    "parked", "server_error", "js_shell", "blurb",
)  # fmt: skip
"""`story` is reporting. A `blurb` describes a writer, a site, a product or house rules. An `appeal` is whatever else
stands around a whole story."""
ZONES = ("headings", "text", "ending", "next", "box", "below", "elsewhere")
TOKEN_SLOTS = 1 << 15
LINE_CHARS = 200
"""The part of a line that is read."""
VECTOR_SCALE = 4.0
"""The weight of a line's vector beside its tokens' votes. Only the vector helps in a language without examples."""


def line_vectors(lines: Sequence[str]) -> tuple[Vectors, Ids, Ids]:
    """Each line's meaning, at length 1; the distinct tokens of all the lines; and how many of them each line has."""
    pieces = table().pieces
    rows = [set(pieces.ids(line[:LINE_CHARS].encode(errors="replace").decode())) or {0} for line in lines]
    ids, counts = np.fromiter(chain.from_iterable(rows), np.intp), np.array([len(row) for row in rows], np.intp)
    sums = _line_sums(table().vectors(ids), counts)
    return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(1e-9)), ids, counts


def line_features(lines: Sequence[str]) -> tuple[Vectors, Ids, Ids]:
    """Each line's meaning and length, and the slots of the tokens with their counts by line."""
    vectors, ids, counts = line_vectors(lines)
    dense = np.column_stack([VECTOR_SCALE * vectors, np.log1p(counts) / 2, np.ones(len(lines))])
    return dense.astype(np.float32), ids % TOKEN_SLOTS, counts


def _line_sums(rows: Vectors, counts: Ids) -> Vectors:
    return np.add.reduceat(rows, np.cumsum(counts) - counts, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class NoticeModel:
    weights: Vectors
    votes: Vectors
    """A row for each slot. Both arrays have a column for each of NOTICES."""

    def probabilities(self, lines: Sequence[str]) -> Vectors:
        if not lines:
            return np.zeros((0, len(NOTICES)), np.float32)
        dense, slots, counts = line_features(lines)
        return softmax(dense @ self.weights + _line_sums(self.votes[slots], counts) / counts[:, None] ** 0.25)


def zone_features(zones: dict[str, list[str]], read: dict[str, Vectors]) -> Vectors:
    """For each zone and kind of notice, the highest probability of a line, and the mean by length."""
    features = np.zeros((len(ZONES), 2, len(NOTICES)), np.float32)
    for at, zone in enumerate(ZONES):
        if lines := zones.get(zone):
            rows, sizes = np.array([read[line] for line in lines]), np.array([len(line) for line in lines])
            features[at] = rows.max(0), sizes @ rows / sizes.sum()
    return features.ravel()
