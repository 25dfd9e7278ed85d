"""Analyses a source in a child process, so that a page that hangs or crashes a parser cannot stop the audit."""

import asyncio
import atexit
import os
import threading
from functools import cache

from parcferme.analyse.records import Job
from parcferme.engine.background import new_loop
from parcferme.engine.pool import Pool
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

_starting = threading.Lock()


def analysed(capture: Capture, settings: Settings) -> Record:
    """Safe to call from any thread. The child is kept for the next call."""
    with _starting:
        child = _child_of(os.getpid())  # A forked process has none of its parent's threads.
    job = Job(Input(capture.sha256, "source", capture.url), Step.READ, (capture,))
    # An audit needs only the article, so it loads no larger model and asks none.
    plain = amended(settings, tier="default", labels=None, workers=1)
    return asyncio.run_coroutine_threadsafe(child.analyse(job, plain), child.loop).result()


class _Child:
    def __init__(self) -> None:
        self.loop, self._pid, self._turn = new_loop(), os.getpid(), asyncio.Lock()
        self._pool: Pool | None = None
        self._settings: Settings | None = None
        threading.Thread(target=self.loop.run_forever, name="parcferme-audit", daemon=True).start()
        atexit.register(self._stop)

    async def analyse(self, job: Job, settings: Settings) -> Record:
        async with self._turn:
            if self._pool is None or settings != self._settings:
                await self._close()
                self._pool, self._settings = Pool(settings), settings
            return (await self._pool.analyse(job)).record

    async def _close(self) -> None:
        if self._pool:
            await self._pool.__aexit__()

    def _stop(self) -> None:
        if os.getpid() == self._pid:
            asyncio.run_coroutine_threadsafe(self._close(), self.loop).result()


@cache
def _child_of(_pid: int) -> _Child:
    return _Child()
