"""Spacing out the requests to each host."""

import asyncio
import math
from dataclasses import dataclass, field
from time import monotonic

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason

_FIRST_SWEEP_HOSTS = 1024
"""Idle hosts are first removed when the table has this many, and again each time that it doubles."""


@dataclass(slots=True)
class _Host:
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    last_turn: float = -math.inf
    held_until: float = -math.inf
    matters_until: float = -math.inf


class Pacer:
    """Makes the requests to each host wait their turn, first come, first served. Use it from one event loop."""

    def __init__(self, *, max_wait: float) -> None:
        self._max_wait = max_wait
        self._hosts: dict[str, _Host] = {}
        self._sweep_at = _FIRST_SWEEP_HOSTS

    def with_max_wait(self, max_wait: float) -> "Pacer":
        """Another pacer that shares this one's turns and holds."""
        other = Pacer(max_wait=max_wait)
        other._hosts = self._hosts
        return other

    async def wait_turn(self, host: str, gap: float) -> None:
        """Return once `gap` seconds have passed since the host's last turn, and any hold is over."""
        state = self._state(host)
        state.waiting += 1
        try:
            self._refuse_long_hold(host, state)
            async with state.queue:
                # A hold may arrive during the sleep.
                while (pause := max(state.last_turn + gap, state.held_until) - monotonic()) > 0:
                    self._refuse_long_hold(host, state)
                    await asyncio.sleep(pause)
                while held := await self._wait_for_others(host, gap):
                    state.held_until = max(state.held_until, monotonic() + held)
                    self._refuse_long_hold(host, state)
                    await asyncio.sleep(held)
                state.last_turn = monotonic()
                # The next caller's gap may be longer, once robots.txt has been read.
                state.matters_until = state.last_turn + max(gap, self._max_wait)
        finally:
            state.waiting -= 1

    def count_from_now(self, host: str) -> None:
        """Restart the host's delay, for a request that was sent some time after its turn came."""
        self._state(host).last_turn = monotonic()

    def hold(self, host: str, seconds: float) -> None:
        """Pause requests to the host for `seconds`. An existing longer pause stays."""
        state = self._state(host)
        state.held_until = max(state.held_until, monotonic() + seconds)

    async def _wait_for_others(self, host: str, gap: float) -> float:
        """A hook for clusters: return 0 when it is this process's turn, or the seconds left of a shared pause."""
        return 0

    def _refuse_long_hold(self, host: str, state: _Host) -> None:
        left = state.held_until - monotonic()
        if left > self._max_wait:
            observed = (
                f"Requests to {host} are paused for another {left:,.0f} s after an earlier reply; "
                f"max_wait is {self._max_wait:g} s. This request was not sent."
            )
            raise StageFailed(Problem(Reason.RATE_LIMITED, [observed], advice="Retry once the pause is over."))

    def _state(self, host: str) -> _Host:
        if host not in self._hosts:
            if len(self._hosts) >= self._sweep_at:
                self._forget_idle_hosts()
            self._hosts[host] = _Host()
        return self._hosts[host]

    def _forget_idle_hosts(self) -> None:
        now = monotonic()
        for host, state in list(self._hosts.items()):
            if not state.waiting and max(state.matters_until, state.held_until) <= now:
                del self._hosts[host]
        self._sweep_at = max(_FIRST_SWEEP_HOSTS, 2 * len(self._hosts))
