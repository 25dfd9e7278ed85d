"""The Dask worker's side: one session for each run, kept open between tasks on one event loop.

Analysis still runs in child processes. Dask would count a page's segfault against every task on the worker.
"""

import asyncio
import concurrent.futures
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from distributed import Worker, get_worker, secede

from parcferme.engine.cluster.fingerprint import differences, fingerprint
from parcferme.engine.cluster.messages import NOTICES, Bookmark, Chunk, Packed, RunContext, TicketResult, pack
from parcferme.engine.cluster.reading import Cursor, without_bytes
from parcferme.engine.errors import LineBroken
from parcferme.engine.outages import notices, retrying
from parcferme.engine.pool import Pool
from parcferme.engine.processor import Processor
from parcferme.engine.progress import Done
from parcferme.engine.scraper import Fetched, open_scraper
from parcferme.engine.tasks import first_error
from parcferme.model.evidence import amended
from parcferme.model.outcome import Outcome
from parcferme.store.errors import StoreError
from parcferme.store.ledger.rows import Ticket
from parcferme.store.store import open_store
from parcferme.store.writes.claims import Claim

T = TypeVar("T")

_IDLE_SECONDS = 120  # A killed coordinator cannot close its sessions.
_POLL_SECONDS = 1
_started = threading.Lock()


def work_on(context: RunContext, tickets: Sequence[Ticket]) -> tuple[list[TicketResult], Packed | None]:
    """What became of each ticket, and this worker's canary if it has sent one."""

    async def one(processor: Processor, ticket: Ticket) -> TicketResult:
        try:
            result = await processor.work_on(ticket, context.options)
        except _CannotSee:
            return None
        return pack(result) if isinstance(result, Done) else result

    async def work(session: _Session) -> tuple[list[TicketResult], Packed | None]:
        processor = session.processor
        async with first_error() as tasks:
            replies = [tasks.create_task(one(processor, ticket)) for ticket in tickets]
        return [reply.result() for reply in replies], pack(Done(processor.canary.record)) if processor.canary else None

    return _in_session(context, work)


def send_canary(context: RunContext) -> Packed:
    async def send(session: _Session) -> Packed:
        return pack(Done((await session.processor.sent_canary()).record))

    return _in_session(context, send)


def read_on(context: RunContext, bookmark: Bookmark) -> Chunk | None:
    """The next entries, with their bytes already in the store. None if this worker does not see the same file."""
    address = get_worker().address

    async def read(session: _Session) -> Chunk | None:
        cursor = session.cursors.pop(bookmark, None) or Cursor(bookmark, context.settings)
        entries = await asyncio.to_thread(cursor.take)
        if entries is None:
            return None
        store_bytes = partial(without_bytes, entries, session.processor.store.blobs)
        stored = await retrying(store_bytes, context.settings.patience)
        if entries:
            session.cursors[bookmark.after(entries)] = cursor
        return Chunk(stored, address)

    return _in_session(context, read)


async def leave(run: str) -> None:
    async def close() -> None:
        _ended_runs.append(run)
        if opening := _sessions.pop(run, None):
            await (await opening).close()

    await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(close(), _loop()))


class _CannotSee(Exception):
    """A saved page cannot be read from this machine. That need not be the page's fault."""


class _WorkerProcessor(Processor):
    async def _outcome_of(self, claimed: Claim) -> Outcome | Fetched:
        item = claimed.input
        if item.path and not (item.capture or item.problem or os.access(item.path, os.R_OK)):
            raise _CannotSee
        return await super()._outcome_of(claimed)


@dataclass
class _Session:
    processor: Processor
    parts: AsyncExitStack
    idle_since: float
    cursors: dict[Bookmark, Cursor] = field(default_factory=dict)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)

    async def close(self) -> None:
        for task in self.tasks:
            task.cancel()
        if self.tasks:
            await asyncio.wait(self.tasks)
        await self.parts.aclose()


# Both are by run, and are touched only on the loop's thread.
_sessions: dict[str, asyncio.Task[_Session]] = {}
_ended_runs: deque[str] = deque(maxlen=100)  # A task that was still queued must not reopen its session.


def _in_session(context: RunContext, work: Callable[[_Session], Coroutine[Any, Any, T]]) -> T:
    worker = get_worker()
    who = f"The worker {worker.name} at {worker.address}"
    # A worker that is started again on the same port can slip past the coordinator's check.
    if found := differences(context.fingerprint, fingerprint()):
        raise LineBroken(f"{who} is refused: its {found}. Install the same.")
    task = worker.state.tasks.get(worker.get_current_task())
    secede()  # This thread only waits from here on; the coordinator bounds how many do.
    visit = asyncio.run_coroutine_threadsafe(_visit(context, worker, work), _loop())
    try:
        while not (visit.done() or concurrent.futures.wait([visit], _POLL_SECONDS).done):
            if task and task.state == "cancelled":  # The coordinator has gone. Dask only notes that.
                visit.cancel()
        return visit.result()
    except (OSError, StoreError, LineBroken) as error:
        kind = StoreError if isinstance(error, StoreError) else LineBroken
        raise kind(f"{who} cannot go on. {error}") from error


async def _visit(context: RunContext, worker: Worker, work: Callable[[_Session], Coroutine[Any, Any, T]]) -> T:
    if context.run not in _sessions and context.run not in _ended_runs:
        _sessions[context.run] = asyncio.create_task(_open(context, worker))
    opening = _sessions.get(context.run)
    session = await asyncio.shield(opening) if opening else None
    if session is None or context.run in _ended_runs:
        raise asyncio.CancelledError
    task = asyncio.create_task(work(session))
    session.tasks.add(task)
    try:
        return await task
    finally:
        session.tasks.discard(task)
        session.idle_since = asyncio.get_running_loop().time()


async def _open(context: RunContext, worker: Worker) -> _Session:
    settings = amended(context.settings, cluster=None, workers=context.settings.workers or worker.state.nthreads)
    if context.marker and not Path(context.marker).exists():
        raise LineBroken(f"It does not share the folder {settings.blobs}. Mount that there, or use --blobs s3://.")
    _forward_notices(worker)
    async with AsyncExitStack() as parts:
        pool = await parts.enter_async_context(Pool(settings))
        store = parts.enter_context(await retrying(lambda: open_store(settings), settings.patience))
        scraper = await parts.enter_async_context(open_scraper(settings, pool, store))
        processor = parts.enter_context(closing(_WorkerProcessor(store, context.run, scraper)))
        return _Session(processor, parts.pop_all(), asyncio.get_running_loop().time())


@cache
def _forward_notices(worker: Worker) -> None:
    """Send outage notices to the coordinator, whose output is the one that people read."""

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            worker.log_event(NOTICES, record.getMessage())

    notices.addHandler(Forward())


async def _close_idle_sessions() -> None:
    while True:
        await asyncio.sleep(_IDLE_SECONDS / 4)
        for run, opening in list(_sessions.items()):
            if not opening.done() or run not in _sessions:
                continue
            if opening.exception():
                del _sessions[run]
                continue
            session = opening.result()
            if not session.tasks and asyncio.get_running_loop().time() > session.idle_since + _IDLE_SECONDS:
                del _sessions[run]
                await session.close()


def _loop() -> asyncio.AbstractEventLoop:
    with _started:
        return _start_loop()


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="parcferme-session", daemon=True).start()
    loop.call_soon_threadsafe(loop.create_task, _close_idle_sessions())  # If it fails, the loop logs that and goes on.
    return loop
