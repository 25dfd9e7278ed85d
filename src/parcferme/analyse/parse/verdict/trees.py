"""Gradient-boosted trees, walked in numpy."""

from dataclasses import dataclass

from parcferme.analyse.text.vectors.static import Ids, Vectors

DEPTH = 6


@dataclass(frozen=True, slots=True)
class Trees:
    """The nodes of all trees, in one list. A leaf is its own child, and its threshold is its value."""

    roots: Ids
    features: Ids
    thresholds: Vectors
    children: Ids
    """For each node, the one for values up to its threshold, then the other."""

    def score(self, features: Vectors) -> float:
        nodes = self.roots
        for _ in range(DEPTH):
            nodes = self.children[2 * nodes + (features[self.features[nodes]] > self.thresholds[nodes])]
        return float(self.thresholds[nodes].sum())
