"""Deciding when a page in the browser has finished filling itself in.

The figures are judgement, not measurement: they trade a second or two on thin pages against missing a late story.
"""

from dataclasses import dataclass

STORY_CHARS = 600
"""A page with less visible text may hold only menus and a loading sign."""
NOISE_CHARS = 40
"""Clocks and counters change the text by less than this."""
QUIET_SECONDS = 0.4
"""How long the text must stay unchanged on a page with at least `STORY_CHARS`."""
PATIENT_SECONDS = 2.5
"""The same for a page with less text, which may be waiting on a timer, or one with an open request."""
IDLE_SECONDS = 0.15
"""The network counts as idle after this long, since one request's end often starts another."""
LONGEST_SECONDS = 12
"""A page that keeps changing is read after this long."""


@dataclass(slots=True)
class Settling:
    """Follows one document from the moment that it is parsed. Times are in seconds on any one clock."""

    started: float
    _chars: int | None = None
    _changed: float = 0
    _busy: float = 0

    def is_settled(self, now: float, *, chars: int, requests_open: bool) -> bool:
        if self._chars is None or abs(chars - self._chars) >= NOISE_CHARS:
            self._chars, self._changed = chars, now
        if requests_open:
            self._busy = now
        still, idle = now - self._changed, now - self._busy >= IDLE_SECONDS
        if now - self.started >= LONGEST_SECONDS:
            return True
        if chars >= STORY_CHARS:
            return still >= (QUIET_SECONDS if idle else PATIENT_SECONDS)
        return idle and still >= PATIENT_SECONDS
