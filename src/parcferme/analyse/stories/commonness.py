"""Counts how many recent stories began with each term.

A name that is in the news every day says little about which event a report is of. Stories are counted, not articles, so
that a large story does not make its own words common.
"""

from collections.abc import Iterable, Mapping, Sequence

from parcferme.analyse.stories.profile import FULL_WEIGHT, WEIGHT_BITS, Profile
from parcferme.analyse.stories.terms import hash_of

HALF_WEIGHT_SHARE = 0.04
"""A term that is in this share of stories counts half."""
_PRIOR_STORIES = 100
"""Added to the number of stories, so that a new store takes no term for common."""
_HALVED_AT_STORIES = 2048
_SLOTS = 1 << 18
_HALVES = bytes(count // 2 for count in range(256))
_ALL = "*"


class Commonness:
    def __init__(self, counts: bytes = b"", stories: Mapping[str, int] | None = None) -> None:
        self.counts = bytearray(counts or _SLOTS)
        """By a hash of the term and the language."""
        self.stories = dict(stories or {})
        """By language, and in all."""

    def add(self, founder: Profile) -> None:
        for language, terms in ((founder.language, founder.words), (_ALL, founder.anchors)):
            self.stories[language] = self.stories.get(language, 0) + 1
            for slot in _slots(terms, language):
                self.counts[slot] += self.counts[slot] < 255
        if self.stories[_ALL] >= _HALVED_AT_STORIES:
            self.counts = self.counts.translate(_HALVES)
            self.stories = {language: count // 2 for language, count in self.stories.items()}

    def words(self, profile: Profile) -> dict[int, float]:
        return self._discounted(profile.words, profile.language)

    def anchors(self, profile: Profile) -> dict[int, float]:
        return self._discounted(profile.anchors, _ALL)

    def _discounted(self, terms: Sequence[int], language: str) -> dict[int, float]:
        """By hash, a factor for another profile's weight. The sum of the products is a cosine, if no term is common."""
        half, counts = HALF_WEIGHT_SHARE * (self.stories.get(language, 0) + _PRIOR_STORIES), self.counts
        # One of the stories counted may be the report's own.
        weights = [
            (term & FULL_WEIGHT) * half / (half + (counts[slot] or 1) - 1)
            for term, slot in zip(terms, _slots(terms, language), strict=True)
        ]
        left = sum([(term & FULL_WEIGHT) * weight for term, weight in zip(terms, weights, strict=True)])
        scale = 1 / (FULL_WEIGHT * left**0.5) if left else 0
        return {term >> WEIGHT_BITS: weight * scale for term, weight in zip(terms, weights, strict=True)}


def _slots(terms: Iterable[int], language: str) -> list[int]:
    salt = hash_of(language)
    return [(term >> WEIGHT_BITS ^ salt) % _SLOTS for term in terms]
