"""The keys under which a report is indexed, and those by which it looks for candidates.

A key is a period of time and a term. A report is indexed under a few, and looks up more.
"""

from collections.abc import Iterable

from parcferme.analyse.stories.likeness import WINDOW_DAYS
from parcferme.analyse.stories.profile import DAY_SECONDS, WEIGHT_BITS, Profile

_WINDOW = (WINDOW_DAYS + 1) * DAY_SECONDS
_PERIOD = 2 * _WINDOW
"""So that a window touches two periods."""
_DIRECTION = 1 << 24
_READ_LATE = 1 << 25
"""Marks the period in which an old report was read. Only undated reports look there."""
_TERM_BITS = 26


def index_keys(profile: Profile) -> list[int]:
    periods = [profile.at // _PERIOD << _TERM_BITS]
    if _was_read_late(profile):
        periods.append(profile.read_at // _PERIOD << _TERM_BITS | _READ_LATE)
    return _keys(periods, _terms(profile, words=12, anchors=4, directions=6))


def lookup_keys(profile: Profile) -> list[int]:
    periods = _periods_around(profile.at)
    if not profile.is_dated:
        periods |= {period | _READ_LATE for period in periods}
    elif _was_read_late(profile):
        periods |= _periods_around(profile.read_at)
    return _keys(periods, _terms(profile, words=20, anchors=8, directions=10))


def _was_read_late(profile: Profile) -> bool:
    return abs(profile.read_at - profile.at) > _WINDOW // 2


def _periods_around(at: int) -> set[int]:
    return {(at + offset) // _PERIOD << _TERM_BITS for offset in (-_WINDOW, _WINDOW)}


def _terms(profile: Profile, *, words: int, anchors: int, directions: int) -> set[int]:
    terms = {term >> WEIGHT_BITS for term in (*profile.words[:words], *profile.anchors[:anchors])}
    return terms.union(_DIRECTION | direction for direction in profile.directions[:directions])


def _keys(periods: Iterable[int], terms: set[int]) -> list[int]:
    return [period | term for period in periods for term in terms]
