"""Retries calls to the store during an outage, so that no article fails because of it."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from parcferme.store.errors import StoreUnavailable

T = TypeVar("T")

notices = logging.getLogger("parcferme.notices")

_FIRST_PAUSE_SECONDS = 0.05  # A transaction that lost a deadlock can be retried at once.
_LONGEST_PAUSE_SECONDS = 3.0
_REPEAT_SECONDS = 30
_told_at: dict[str, float] = {}


def notify(notice: str) -> None:
    """Say why a run is stalled or slow, in the log if there is one, else on stderr. Repeats are dropped."""
    subject, now = notice.partition(": ")[0], time.monotonic()
    if now - _told_at.get(subject, -math.inf) < _REPEAT_SECONDS:
        return
    _told_at[subject] = now
    notices.warning("%s", notice)
    handlers = (*logging.getLogger("parcferme").handlers, *logging.getLogger().handlers)
    if logging.lastResort and all(isinstance(handler, logging.NullHandler) for handler in handlers):
        logging.lastResort.handle(logging.makeLogRecord({"msg": notice}))


async def retrying(call: Callable[[], T], patience_seconds: float, executor: Executor | None = None) -> T:
    """`call` runs on a thread, and must be safe to repeat: a lost reply can hide a transaction that went through."""
    loop = asyncio.get_running_loop()
    give_up_at, pause = loop.time() + patience_seconds, _FIRST_PAUSE_SECONDS
    while True:
        try:
            return await loop.run_in_executor(executor, call)
        except StoreUnavailable as outage:
            if loop.time() + pause > give_up_at:
                raise
            if 2 * pause >= _LONGEST_PAUSE_SECONDS:
                notify(f"{str(outage).rstrip('.')}. Trying again for up to {patience_seconds:g} s.")
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
