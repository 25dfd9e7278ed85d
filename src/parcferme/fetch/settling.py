"""Deciding when a page in the browser has finished filling itself in.

The figures are judgement, not measurement: they trade a second or two on thin pages against missing a late story.
"""

from dataclasses import dataclass

STORY_CHARS = 600
"""Less visible text than this may be only menus round a spinner."""
NOISE_CHARS = 40
"""Clocks and counters change the text by less than this."""
QUIET_SECONDS = 0.4
"""How long a page with a story's worth of text must stand still."""
PATIENT_SECONDS = 2.5
"""The same for a thin page, which may be waiting on a timer, or a full one with a request that never ends."""
IDLE_SECONDS = 0.15
"""Bridges the gap between one request ending and the next one that it triggers."""
LONGEST_SECONDS = 12
"""A ticker never settles; it is taken as it stands after this."""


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
