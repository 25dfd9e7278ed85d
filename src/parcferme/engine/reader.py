"""Reads single addresses, with no store. One thread keeps the workers and each host's pace from call to call."""

import asyncio
import atexit
import gc
import os
import threading
from concurrent.futures import Future
from contextlib import AsyncExitStack
from functools import cache
from tempfile import TemporaryDirectory

from parcferme.analyse.records import Job, failure_record
from parcferme.engine.background import new_loop
from parcferme.engine.canary import Canary, send_canary
from parcferme.engine.errors import LineBroken
from parcferme.engine.pool import Pool
from parcferme.engine.scraper import Fetched, Scraper
from parcferme.fetch.pacing import Pacer
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Record, Status
from parcferme.settings.schema import Settings

_KEPT_SETTINGS = 4  # Each has workers of its own.
_starting = threading.Lock()


def start_read(item: Input, settings: Settings) -> Future[Record]:
    """Safe to call from any thread. Cancelling the future stops the work."""
    with _starting:
        readers = _readers_of(os.getpid())  # A forked process has none of its parent's threads.
    return asyncio.run_coroutine_threadsafe(readers.read(item, settings), readers.loop)


class _Reader:
    def __init__(self, settings: Settings, pacer: Pacer) -> None:
        self.settings, self.calls = settings, 0
        self._scraper = Scraper(settings, Pool(settings), pacer=pacer)
        self._parts: AsyncExitStack | None = None
        self._canary: Canary | None = None
        self._one_at_a_time, self._room = asyncio.Lock(), asyncio.Semaphore(settings.concurrency)

    async def read(self, item: Input) -> Record:
        async with self._one_at_a_time:
            self._parts = self._parts or await self._open()
        async with self._room:
            outcome = await self._scraper.work_on(item)
        if isinstance(outcome, Fetched):
            return self._container_failure(outcome)
        return await self._diagnosed(outcome.record) if outcome.record.status is Status.FAILED else outcome.record

    async def close(self) -> None:
        if self._parts:
            await self._parts.aclose()

    async def _open(self) -> AsyncExitStack:
        async with AsyncExitStack() as parts:
            await parts.enter_async_context(self._scraper.pool)
            if self.settings.tier == "llm":
                from parcferme.engine.llm import Llm
                from parcferme.store.store import open_store

                # The model's replies and its daily cap are kept in a store, so there is one until we close.
                scratch = amended(self.settings, store=parts.enter_context(TemporaryDirectory()), blobs=None)
                self._scraper.llm = Llm(self.settings, parts.enter_context(open_store(scratch, create=True)))
            parts.push_async_callback(self._scraper.close)
            return parts.pop_all()

    async def _diagnosed(self, record: Record) -> Record:
        async with self._one_at_a_time:
            canary = self._canary or await send_canary(self.settings, self._scraper.pool)
            if not canary.passed:
                raise LineBroken(f"{canary} The fault is in the line, not in the page.")
            self._canary = canary
        return canary.diagnose(record)

    def _container_failure(self, fetched: Fetched) -> Record:
        observed = f"The address holds a list of further inputs ({fetched.kind}), and no article."
        problem = Problem(Reason.NOT_AN_ARTICLE, [observed], stage=Stage.PARSE, advice="`run` reads all that it lists.")
        return failure_record(Job(fetched.input, fetched.capture.step, (fetched.capture,)), problem, self.settings)


class _Readers:
    def __init__(self) -> None:
        self.loop = new_loop()
        self._pid, self._pacer = os.getpid(), Pacer(max_wait=0)
        self._readers: list[_Reader] = []
        """The one that was used last is last."""
        threading.Thread(target=self.loop.run_forever, name="parcferme-read", daemon=True).start()
        atexit.register(self._stop)

    async def read(self, item: Input, settings: Settings) -> Record:
        reader = next((each for each in self._readers if each.settings == settings), None)
        reader = reader or _Reader(settings, self._pacer.with_max_wait(settings.max_wait))
        self._readers = [*(each for each in self._readers if each is not reader), reader]
        reader.calls += 1
        try:
            await self._close([each for each in self._readers[:-_KEPT_SETTINGS] if not each.calls])
            return await reader.read(item)
        finally:
            reader.calls -= 1

    async def _close(self, readers: list[_Reader]) -> None:
        self._readers = [each for each in self._readers if each not in readers]
        await asyncio.shield(asyncio.gather(*(reader.close() for reader in readers)))

    def _stop(self) -> None:
        if os.getpid() == self._pid:
            asyncio.run_coroutine_threadsafe(self._close(self._readers), self.loop).result()
        else:  # A forked process must not finalise its parent's connections, as it shares them.
            self._never_freed = self
            gc.freeze()


@cache
def _readers_of(_pid: int) -> _Readers:
    return _Readers()
