"""A weight for each hashed name and word: how much likelier its blocks are to be body than their length suggests."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from parcferme.analyse.parse.body.letters import Floats, Ints
from training.body.examples import Example

# No site gives a slot more evidence than this, and a slot needs `PRIOR` of it to get half of its weight.
SITE_EVIDENCE = 0.5
PRIOR = 2.0

Evidence = tuple[Ints, Floats, Floats]
"""Slots, with the residual and the variance that each was seen with."""


def name_evidence(example: Example, residual: Floats, variance: Floats) -> Evidence:
    page, features = example.features.outline, example.features
    box = np.repeat(np.arange(len(page.parent)), np.diff(page.name_starts, append=len(page.names)))
    return page.names, features.by_box(residual)[box], features.by_box(variance)[box]


def word_evidence(example: Example, residual: Floats, variance: Floats) -> Evidence:
    letters = example.features.outline.letters
    counts = np.diff(letters.word_starts, append=len(letters.words))
    share = np.minimum(1, 4 / np.sqrt(counts))
    return letters.words, np.repeat(residual * share, counts), np.repeat(variance * share, counts)


class Lexicon:
    def __init__(
        self, examples: list[Example], slots: int, read: Callable[[Example, Floats, Floats], Evidence]
    ) -> None:
        buckets = [_buckets(example) for example in examples]
        pooled = np.concatenate(buckets)
        rates = (np.bincount(pooled, np.concatenate([e.labels for e in examples])) + 0.5) / (np.bincount(pooled) + 1)
        seen = defaultdict(list)
        for example, bucket in zip(examples, buckets, strict=True):
            rate = rates[bucket]
            seen[example.site].append(read(example, example.labels - rate, rate * (1 - rate)))
        self.sites = {}
        self.residual, self.variance = np.zeros(slots), np.zeros(slots)
        for site, evidence in seen.items():
            found, residual, variance = map(np.concatenate, zip(*evidence, strict=True))
            used, index = np.unique(found, return_inverse=True)
            residual, variance = np.bincount(index, residual), np.bincount(index, variance)
            cap = np.minimum(1, SITE_EVIDENCE / variance)
            self.sites[site] = used, residual * cap, variance * cap
            self.residual[used] += residual * cap
            self.variance[used] += variance * cap
        self.weights = (self.residual / (self.variance + PRIOR) / 2).astype(np.float32)

    def without(self, site: str) -> Floats:
        """The weights without this site's evidence. Training uses them, because a new site has given none."""
        weights = self.weights.copy()
        if site in self.sites:
            used, residual, variance = self.sites[site]
            weights[used] = (self.residual[used] - residual) / (self.variance[used] - variance + PRIOR) / 2
        return weights


def _buckets(example: Example) -> Ints:
    return np.log2(example.features.length).astype(np.int64) * 2 + (example.features.links > 0.5)
