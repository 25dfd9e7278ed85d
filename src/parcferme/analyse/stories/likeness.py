"""Whether two reports are of one event, as a margin: above 0 means that they are. Its unit is a cosine of words.

The thresholds were chosen on the working half of the labelled stories; docs/stories.md has the scores.
"""

import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import mul
from typing import TYPE_CHECKING

from parcferme.analyse.stories.commonness import Commonness
from parcferme.analyse.stories.profile import DAY_SECONDS, FULL_WEIGHT, WEIGHT_BITS, Profile

if TYPE_CHECKING:
    from parcferme.analyse.weights.files import Arrays

WINDOW_DAYS = 14
APART = -0.15
"""The margin of two reports that cannot be of one event."""
SAME_EVENT = 0.22
PER_MEANING, USUAL_MEANING = 0.15, 0.55
"""In one language, the cosine of the meanings moves the margin by this much for each unit above or below the usual."""
NEXT_DAY, EACH_DOUBLING = 0.03, 0.015
"""Added to the threshold for reports of different days, and again each time that the days between them double."""
PER_LOGIT, TRANSLATION_DOUBT = 0.04, 0.5
"""The model across languages gives log odds. It was fitted where one pair in fifty matches, and a feed has fewer."""
LITTLE_KNOWN_DOUBT = 3.0
"""In the other languages, any two texts on a subject have much the same vector."""
TITLE_MATCH, TITLE_SHARE, TITLE_WORDS = 0.18, 0.35, 3
"""A failed input's title needs this cosine with an article, and this share and number of its words in the article."""
_SAME_RESULTS, _SAME_HEADLINE = 0.3, 0.7
_HOPELESS = -0.1
_WELL_KNOWN = frozenset(
    (
        *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "he", "hi", "hr", "hu"),
        *("id", "it", "ja", "ko", "lt", "lv", "mk", "mr", "ms", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sq"),
        *("sr", "sv", "th", "tr", "uk", "ur", "vi", "zh"),
    )
)
_CASELESS_LANGUAGES = ("ar", "fa", "he", "hi", "ko", "mr", "ur")
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "km", "my")


class Comparer:
    """Compares one article with others."""

    def __init__(self, profile: Profile, site: str, commonness: Commonness) -> None:
        self._profile, self._site, self._commonness = profile, site, commonness
        self._words = commonness.words(profile)

    def margin(self, other: Profile, site: str) -> float:
        days = days_between(self._profile, other)
        if days > WINDOW_DAYS or (days and self._is_another_edition(other, site)):
            return APART
        margin = _cosine(self._words, other.words) - SAME_EVENT
        if other.language == self._profile.language:
            if margin > _HOPELESS:
                margin += PER_MEANING * (self._meaning_shared(other) - USUAL_MEANING)
        elif self._has_any_sign_of(other):
            doubt = TRANSLATION_DOUBT if {other.language, self._profile.language} <= _WELL_KNOWN else LITTLE_KNOWN_DOUBT
            *weights, bias = _translation_weights()
            odds = sum(map(mul, weights, self.translation_signals(other))) + bias
            margin = max(margin, (odds - doubt) * PER_LOGIT)
        return margin - _for_days(days)

    def title_margin(self, failed: Profile) -> float:
        days = days_between(self._profile, failed)
        found = sum(term >> WEIGHT_BITS in self._words for term in failed.words)
        if days > WINDOW_DAYS or found < max(TITLE_WORDS, TITLE_SHARE * len(failed.words)):
            return APART
        return _cosine(self._words, failed.words) - TITLE_MATCH - _for_days(days)

    def translation_signals(self, other: Profile) -> tuple[float, float, bool, bool]:
        """Fewer shared anchors are expected where names have no capitals, and fewer still without spaces."""
        languages = {self._profile.language, other.language}
        is_unspaced = not languages.isdisjoint(_UNSPACED_LANGUAGES)
        is_caseless = not (is_unspaced or languages.isdisjoint(_CASELESS_LANGUAGES))
        return self._meaning_shared(other), math.sqrt(_cosine(self._anchors, other.anchors)), is_unspaced, is_caseless

    def _has_any_sign_of(self, other: Profile) -> bool:
        """A quick test that spares most candidates in another language the comparison of vectors."""
        has_direction = not set(self._profile.directions).isdisjoint(other.directions)
        return has_direction or _cosine(self._anchors, other.anchors) > 0

    def _meaning_shared(self, other: Profile) -> float:
        theirs = array("b", other.meaning)
        return float(sum(map(mul, self._meaning, theirs))) / (math.hypot(*theirs) or 1)

    @cached_property
    def _anchors(self) -> dict[int, float]:
        return self._commonness.anchors(self._profile)

    @cached_property
    def _meaning(self) -> list[float]:
        steps = array("b", self._profile.meaning)
        length = math.hypot(*steps) or 1
        return [step / length for step in steps]

    def _is_another_edition(self, other: Profile, site: str) -> bool:
        """Another day's match or market report has other results. A site's daily column has much the same headline."""
        ours = self._profile
        if ours.results and other.results and _shared(ours.results, other.results, min) < _SAME_RESULTS:
            return len(ours.results) + len(other.results) > 2 or _shared(ours.headline, other.headline, min) >= 0.5
        is_same_site = bool(site) and site == self._site
        return is_same_site and (
            _shared(ours.headline, other.headline, max) >= _SAME_HEADLINE or self._shares_only_wording(other)
        )

    def _shares_only_wording(self, other: Profile) -> bool:
        """Undated editions of a template have its words in common, and less of their names and numbers."""
        if self._profile.is_dated or other.is_dated:
            return False
        return _cosine(self._anchors, other.anchors) < _cosine(self._words, other.words)

    def was_read_apart_from(self, other: Profile) -> bool:
        """Whether both are undated, and were read too far apart to be in one story, whatever lies between them."""
        return not (self._profile.is_dated or other.is_dated) and days_between(self._profile, other) > WINDOW_DAYS


def days_between(one: Profile, other: Profile) -> int:
    """An undated report is taken to be as old as any other that was read at the same time."""
    seconds = abs(one.at - other.at)
    if not (one.is_dated and other.is_dated):
        seconds = min(seconds, abs(one.read_at - other.read_at))
    elif (one.at % DAY_SECONDS == 0) != (other.at % DAY_SECONDS == 0):  # One of them has no time of day.
        return abs(one.at // DAY_SECONDS - other.at // DAY_SECONDS)
    return round(seconds / DAY_SECONDS)


def _for_days(days: int) -> float:
    return NEXT_DAY + EACH_DOUBLING * math.log2(days) if days else 0


def _cosine(factors: Mapping[int, float], terms: Sequence[int]) -> float:
    return sum([factors[key] * (term & FULL_WEIGHT) for term in terms if (key := term >> WEIGHT_BITS) in factors])


def _shared(one: Sequence[int], other: Sequence[int], size_of: Callable[[int, int], int]) -> float:
    return len(set(one).intersection(other)) / (size_of(len(one), len(other)) or 1)


def _translation_weights() -> list[float]:
    from parcferme.analyse.weights.files import load_weights  # Imports numpy, which one language does not need.

    return load_weights("stories", _coefficients)


def _coefficients(arrays: "Arrays") -> list[float]:
    return [float(weight) for weight in arrays["weights"]]
