"""Waiting inputs, in a lane for each host, so that a slow host holds up no other."""

from collections import Counter, deque
from typing import Generic, TypeVar

T = TypeVar("T")

LOCAL = ""
"""The lane of inputs that need no network."""
ALONE = "!"
"""The lane of inputs that were running when runs died. They go one at a time, so only the one to blame fails."""
CONTAINERS = "#"
"""The lane of feeds and sitemaps. They wait for room for their children, so they must not hold the children's lanes."""
_CONTAINERS_WIDTH = 32


class Lanes(Generic[T]):
    def __init__(self, *, local_width: int, host_width: int, all_hosts_width: int) -> None:
        self._widths = {LOCAL: local_width, ALONE: 1, CONTAINERS: _CONTAINERS_WIDTH}
        self._host_width, self._all_hosts_width = host_width, all_hosts_width
        self._waiting: dict[str, deque[T]] = {}
        self._active: Counter[str] = Counter()
        self._active_on_hosts = 0
        # Ordered sets of hosts that could take an input: those with no input running, and those with some.
        self._idle: dict[str, None] = {}
        self._busy: dict[str, None] = {}
        self.size = 0
        """Inputs waiting or running."""

    @property
    def containers(self) -> int:
        return len(self._waiting.get(CONTAINERS, ())) + self._active[CONTAINERS]

    def widen_local(self, width: int) -> None:
        """A cluster's workers come and go."""
        self._widths[LOCAL] = width

    def add(self, lane: str, item: T) -> None:
        self._waiting.setdefault(lane, deque()).append(item)
        self.size += 1
        self._update_ready(lane)

    def take(self) -> tuple[str, T] | None:
        lane = self._next_lane()
        if lane is None:
            return None
        item = self._waiting[lane].popleft()
        if not self._waiting[lane]:
            del self._waiting[lane]
        self._count(lane, +1)
        return lane, item

    def done(self, lane: str) -> None:
        self.size -= 1
        self._count(lane, -1)

    def _next_lane(self) -> str | None:
        for lane, width in self._widths.items():
            if lane in self._waiting and self._active[lane] < width:
                return lane
        if self._idle and self._active_on_hosts < self._all_hosts_width:
            return next(iter(self._idle))
        # Half of the room is kept for idle hosts, or a few slow ones would fill it all.
        if self._busy and self._active_on_hosts * 2 < self._all_hosts_width:
            return next(iter(self._busy))
        return None

    def _count(self, lane: str, change: int) -> None:
        self._active[lane] += change
        if not self._active[lane]:
            del self._active[lane]
        if lane not in self._widths:
            self._active_on_hosts += change
            self._idle.pop(lane, None)
            self._busy.pop(lane, None)
            self._update_ready(lane)

    def _update_ready(self, lane: str) -> None:
        if lane not in self._widths and lane in self._waiting and self._active[lane] < self._host_width:
            (self._busy if self._active[lane] else self._idle).setdefault(lane)
