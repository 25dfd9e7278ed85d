"""Waits out an outage of the store. It is our outage, so no article may fail for it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from parcferme.store.errors import StoreUnavailable

T = TypeVar("T")

log = logging.getLogger("parcferme")

_FIRST_PAUSE_SECONDS = 0.05  # A deadlock's loser can go again at once.
_LONGEST_PAUSE_SECONDS = 3.0


async def patiently(call: Callable[[], T], patience_seconds: float, executor: Executor | None = None) -> T:
    """`call` runs on a thread, and must be safe to repeat: a lost reply can hide a transaction that went through."""
    loop = asyncio.get_running_loop()
    give_up_at, pause = loop.time() + patience_seconds, _FIRST_PAUSE_SECONDS
    while True:
        try:
            return await loop.run_in_executor(executor, call)
        except StoreUnavailable as outage:
            if loop.time() + pause > give_up_at:
                raise
            if pause < _LONGEST_PAUSE_SECONDS <= 2 * pause:
                log.warning("%s Trying again for up to %g s.", outage, patience_seconds)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
