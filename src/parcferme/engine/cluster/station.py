"""The Dask worker's side: a line of its own, kept open between tasks on one event loop.

Analysis still runs in child processes. Dask would count a page's segfault against every task on the worker.
"""

import asyncio
import concurrent.futures
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from distributed import Worker, get_worker, secede

from parcferme.engine.cluster.fingerprint import differences, fingerprint
from parcferme.engine.cluster.messages import NOTICES, Bookmark, Chunk, Errand, Packed, Reply, pack
from parcferme.engine.cluster.reading import Cursor, without_bytes
from parcferme.engine.desk import Desk, open_desk
from parcferme.engine.errors import LineBroken
from parcferme.engine.line import Fetched, open_line
from parcferme.engine.patience import notices, patiently
from parcferme.engine.pool import Pool
from parcferme.engine.progress import Done
from parcferme.engine.tasks import first_error
from parcferme.model.evidence import amended
from parcferme.model.outcome import Outcome
from parcferme.store.errors import StoreError
from parcferme.store.ledger.rows import Ticket
from parcferme.store.store import open_store
from parcferme.store.writes.claims import Claim

T = TypeVar("T")

_IDLE_SECONDS = 120  # A coordinator that was killed never says goodbye.
_LOOK_SECONDS = 1
_started = threading.Lock()


def work_on(errand: Errand, tickets: Sequence[Ticket]) -> tuple[list[Reply], Packed | None]:
    """What became of each ticket, and this worker's canary if it has had cause to send one."""

    async def one(desk: Desk, ticket: Ticket) -> Reply:
        try:
            result = await desk.work_on(ticket, errand.orders)
        except _CannotSee:
            return None
        return pack(result) if isinstance(result, Done) else result

    async def work(station: _Station) -> tuple[list[Reply], Packed | None]:
        desk = station.desk
        async with first_error() as tasks:
            replies = [tasks.create_task(one(desk, ticket)) for ticket in tickets]
        return [reply.result() for reply in replies], pack(Done(desk.canary.record)) if desk.canary else None

    return _at_station(errand, work)


def send_canary(errand: Errand) -> Packed:
    async def send(station: _Station) -> Packed:
        return pack(Done((await station.desk.sent_canary()).record))

    return _at_station(errand, send)


def read_on(errand: Errand, bookmark: Bookmark) -> Chunk | None:
    """The next entries, with their bytes already in the store. None if this worker does not see the same file."""
    address = get_worker().address

    async def read(station: _Station) -> Chunk | None:
        cursor = station.cursors.pop(bookmark, None) or Cursor(bookmark, errand.settings)
        entries = await asyncio.to_thread(cursor.take)
        if entries is None:
            return None
        stored = await patiently(lambda: without_bytes(entries, station.desk.store.blobs), errand.settings.patience)
        if entries:
            station.cursors[bookmark.after(entries)] = cursor
        return Chunk(stored, address)

    return _at_station(errand, read)


async def leave(run: str) -> None:
    async def close() -> None:
        _left.append(run)
        if opening := _stations.pop(run, None):
            await (await opening).close()

    await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(close(), _loop()))


class _CannotSee(Exception):
    """A saved page cannot be read from this machine. That need not be the page's fault."""


class _WorkersDesk(Desk):
    async def _outcome_of(self, claimed: Claim) -> Outcome | Fetched:
        item = claimed.input
        if item.path and not (item.capture or item.problem or os.access(item.path, os.R_OK)):
            raise _CannotSee
        return await super()._outcome_of(claimed)


@dataclass
class _Station:
    desk: Desk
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
_stations: dict[str, asyncio.Task[_Station]] = {}
_left: deque[str] = deque(maxlen=100)  # A task that was still queued must not open its station again.


def _at_station(errand: Errand, work: Callable[[_Station], Coroutine[Any, Any, T]]) -> T:
    worker = get_worker()
    who = f"The worker {worker.name} at {worker.address}"
    # A worker that is started again on the same port can slip past the coordinator's check.
    if found := differences(errand.fingerprint, fingerprint()):
        raise LineBroken(f"{who} is refused: its {found}. Install the same.")
    task = worker.state.tasks.get(worker.get_current_task())
    secede()  # This thread only waits from here on; the coordinator bounds how many do.
    visit = asyncio.run_coroutine_threadsafe(_visit(errand, worker, work), _loop())
    try:
        while not (visit.done() or concurrent.futures.wait([visit], _LOOK_SECONDS).done):
            if task and task.state == "cancelled":  # The coordinator has gone. Dask only notes that.
                visit.cancel()
        return visit.result()
    except (OSError, StoreError, LineBroken) as error:
        kind = StoreError if isinstance(error, StoreError) else LineBroken
        raise kind(f"{who} cannot go on. {error}") from error


async def _visit(errand: Errand, worker: Worker, work: Callable[[_Station], Coroutine[Any, Any, T]]) -> T:
    if errand.run not in _stations and errand.run not in _left:
        _stations[errand.run] = asyncio.create_task(_open(errand, worker))
    opening = _stations.get(errand.run)
    station = await asyncio.shield(opening) if opening else None
    if station is None or errand.run in _left:
        raise asyncio.CancelledError
    task = asyncio.create_task(work(station))
    station.tasks.add(task)
    try:
        return await task
    finally:
        station.tasks.discard(task)
        station.idle_since = asyncio.get_running_loop().time()


async def _open(errand: Errand, worker: Worker) -> _Station:
    settings = amended(errand.settings, cluster=None, workers=errand.settings.workers or worker.state.nthreads)
    if errand.marker and not Path(errand.marker).exists():
        raise LineBroken(f"It does not share the folder {settings.blobs}. Mount that there, or use --blobs s3://.")
    _forward_notices(worker)
    async with AsyncExitStack() as parts:
        pool = await parts.enter_async_context(Pool(settings))
        store = parts.enter_context(await patiently(lambda: open_store(settings), settings.patience))
        line = await parts.enter_async_context(open_line(settings, pool, store))
        desk = parts.enter_context(open_desk(store, errand.run, line, _WorkersDesk))
        return _Station(desk, parts.pop_all(), asyncio.get_running_loop().time())


@cache
def _forward_notices(worker: Worker) -> None:
    """People watch the coordinator, which may not meet the outage itself."""

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            worker.log_event(NOTICES, record.getMessage())

    notices.addHandler(Forward())


async def _close_idle_stations() -> None:
    while True:
        await asyncio.sleep(_IDLE_SECONDS / 4)
        for run, opening in list(_stations.items()):
            if not opening.done() or run not in _stations:
                continue
            if opening.exception():
                del _stations[run]
                continue
            station = opening.result()
            if not station.tasks and asyncio.get_running_loop().time() > station.idle_since + _IDLE_SECONDS:
                del _stations[run]
                await station.close()


def _loop() -> asyncio.AbstractEventLoop:
    with _started:
        return _start_loop()


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="parcferme-station", daemon=True).start()
    loop.call_soon_threadsafe(loop.create_task, _close_idle_stations())  # If it fails, the loop logs that and goes on.
    return loop
