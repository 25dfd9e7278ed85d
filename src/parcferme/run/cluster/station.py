"""The Dask worker's side: a line of its own, kept open between tasks on one event loop.

Analysis still runs in child processes. Dask would count a page's segfault against every task on the worker.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from distributed import get_worker, secede

from parcferme.model.evidence import amended
from parcferme.model.settings import Settings
from parcferme.run.cluster.fingerprint import differences, fingerprint
from parcferme.run.cluster.messages import Chunk, Errand, Packed, pack
from parcferme.run.cluster.reading import Cursor, without_bytes
from parcferme.run.desk import Desk, open_desk
from parcferme.run.errors import LineBroken
from parcferme.run.line import Fetched, open_line
from parcferme.run.patience import patiently
from parcferme.run.pool import Pool
from parcferme.run.progress import Done
from parcferme.store.rows import Ticket
from parcferme.store.store import open_store

T = TypeVar("T")

_IDLE_SECONDS = 120  # A coordinator that was killed never says goodbye.
_started = threading.Lock()


def refuse_unless_same(expected: dict[str, str]) -> None:
    if found := differences(expected, fingerprint()):
        worker = get_worker()
        raise LineBroken(f"The worker {worker.name} at {worker.address} is refused: its {found}. Install the same.")


def work_on(errand: Errand, tickets: Sequence[Ticket]) -> tuple[list[Packed | Fetched | str], Packed | None]:
    """What became of each ticket, and this worker's canary if it has had cause to send one."""

    async def work(station: _Station) -> tuple[list[Packed | Fetched | str], Packed | None]:
        desk = station.desk
        # All are seen through even if one fails, so that none is left running behind the task's back.
        results = await asyncio.gather(*(desk.work_on(each, errand.orders) for each in tickets), return_exceptions=True)
        packed: list[Packed | Fetched | str] = []
        for result in results:
            if isinstance(result, BaseException):
                raise result
            packed.append(pack(result) if isinstance(result, Done) else result)
        return packed, Packed(desk.canary.record.model_dump_json()) if desk.canary else None

    return _at_station(errand, work)


def send_canary(errand: Errand) -> Packed:
    async def send(station: _Station) -> Packed:
        return Packed((await station.desk.sent_canary()).record.model_dump_json())

    return _at_station(errand, send)


def read_on(errand: Errand, path: str, name: str, start: int) -> Chunk:
    """The entries of a file or folder from number `start`, with their bytes already in the store."""

    address = get_worker().address

    async def read(station: _Station) -> Chunk:
        desk = station.desk
        cursor = station.cursors.pop((path, start), None) or Cursor(path, name, start, desk.line.settings)
        entries = await asyncio.to_thread(cursor.take)
        stored = await patiently(lambda: without_bytes(entries, desk.store.blobs), errand.settings.patience)
        if entries:
            station.cursors[path, start + len(entries)] = cursor
        return Chunk(stored, address)

    return _at_station(errand, read)


def leave(run: str) -> None:
    async def close() -> None:
        if opening := _stations.pop(run, None):
            await (await opening).close()

    asyncio.run_coroutine_threadsafe(close(), _loop()).result()


@dataclass
class _Station:
    desk: Desk
    parts: AsyncExitStack
    cursors: dict[tuple[str, int], Cursor] = field(default_factory=dict)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)
    idle_since: float = 0

    async def close(self) -> None:
        for task in self.tasks:
            task.cancel()
        if self.tasks:
            await asyncio.wait(self.tasks)
        await self.parts.aclose()


_stations: dict[str, asyncio.Task[_Station]] = {}
"""By run. Touched only on the loop's thread."""


def _at_station(errand: Errand, work: Callable[[_Station], Coroutine[Any, Any, T]]) -> T:
    refuse_unless_same(errand.fingerprint)
    cores = get_worker().state.nthreads
    secede()  # This thread only waits from here on; the coordinator bounds how many do.

    async def visit() -> T:
        if errand.run not in _stations:
            settings = amended(errand.settings, cluster=None, workers=errand.settings.workers or cores)
            _stations[errand.run] = asyncio.create_task(_open(errand.run, settings))
        opening = _stations[errand.run]
        try:
            station = await asyncio.shield(opening)
        except Exception:
            _stations.pop(errand.run, None)
            raise
        task = asyncio.create_task(work(station))
        station.tasks.add(task)
        try:
            return await task
        finally:
            station.tasks.discard(task)
            station.idle_since = asyncio.get_running_loop().time()

    return asyncio.run_coroutine_threadsafe(visit(), _loop()).result()


async def _open(run: str, settings: Settings) -> _Station:
    async with AsyncExitStack() as parts:
        pool = await parts.enter_async_context(Pool(settings))
        store = parts.enter_context(await patiently(lambda: open_store(settings), settings.patience))
        line = await parts.enter_async_context(open_line(settings, pool, store))
        desk = parts.enter_context(open_desk(store, run, line))
        return _Station(desk, parts.pop_all(), idle_since=asyncio.get_running_loop().time())


async def _close_idle_stations() -> None:
    while True:
        await asyncio.sleep(_IDLE_SECONDS / 4)
        for run, opening in list(_stations.items()):
            station = opening.result() if opening.done() and not opening.exception() else None
            if station and not station.tasks and asyncio.get_running_loop().time() > station.idle_since + _IDLE_SECONDS:
                _stations.pop(run, None)
                await station.close()


def _loop() -> asyncio.AbstractEventLoop:
    with _started:
        return _start_loop()


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    keep = loop.run_until_complete
    threading.Thread(target=keep, args=(_close_idle_stations(),), name="parcferme-station", daemon=True).start()
    return loop
