"""The coordinator's desk on a cluster: it admits inputs and keeps the lanes, and the workers do the rest."""

import asyncio
import os
from collections.abc import AsyncIterator, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from parcferme.model.evidence import amended
from parcferme.model.inputs import Entry, Given
from parcferme.run.batcher import Batcher
from parcferme.run.canary import Canary
from parcferme.run.cluster import station
from parcferme.run.cluster.fingerprint import fingerprint
from parcferme.run.cluster.link import Link
from parcferme.run.cluster.messages import Errand, Packed
from parcferme.run.cluster.reading import look_at, with_files_read
from parcferme.run.desk import Desk, open_desk
from parcferme.run.line import Fetched, Line
from parcferme.run.progress import Done, Orders
from parcferme.run.tasks import first_error
from parcferme.sources.read import read_inputs
from parcferme.store.rows import Ticket
from parcferme.store.store import Store

T = TypeVar("T")

_TICKETS_PER_TASK = 12  # Dask spends about as long on a task as we do on a fifth of a page.


class RemoteDesk(Desk):
    def __init__(
        self, store: Store, run: str, line: Line, ledger_thread: ThreadPoolExecutor, link: Link, orders: Orders
    ) -> None:
        super().__init__(store, run, line, ledger_thread)
        settings = line.settings
        # A worker's working folder is not ours.
        place = settings.store if "://" in settings.store else str(Path(settings.store).expanduser().absolute())
        self._errand = Errand(run, amended(settings, store=place, blobs=store.blobs.location), orders, fingerprint())
        self._link, self._loop = link, asyncio.get_running_loop()
        self._local = Batcher(self._send, 0, _TICKETS_PER_TASK)
        self._batchers.append(self._local)

    @property
    def local_width(self) -> int:
        cores = self._link.cores.values()
        return 3 * _TICKETS_PER_TASK * max(1, sum(self.line.settings.workers or count for count in cores))

    async def work_on(self, ticket: Ticket, orders: Orders) -> Done | Fetched | str:
        if orders.replay or ticket.host is None:
            return await self._local(ticket)
        # Alone, so that it waits for no other host; and to one worker, which then has the host's robots.txt.
        (result,) = await self._send([ticket], near=ticket.host)
        return result

    def read(self, inputs: Iterable[Given]) -> Iterator[Entry]:
        settings = self.line.settings
        for given in inputs:
            name = os.fsdecode(given) if isinstance(given, str | os.PathLike) else ""
            if (ours := look_at(name) if name else None) is not None:
                path = str(Path(name).absolute())
                if set(self._wait_for(self._link.on_each_worker(look_at, path))) == {ours}:
                    yield from self._read_on_workers(path, name)
                    continue
            yield from with_files_read(read_inputs([given], settings), settings)

    def _read_on_workers(self, path: str, name: str) -> Iterator[Entry]:
        start, worker = 0, None
        while True:
            chunk = self._wait_for(self._link.call(station.read_on, self._errand, path, name, start, near=worker))
            if not chunk.entries:
                return
            yield from chunk.entries
            start, worker = start + len(chunk.entries), chunk.worker

    def _wait_for(self, call: Coroutine[Any, Any, T]) -> T:
        """From the intake's thread."""
        return asyncio.run_coroutine_threadsafe(call, self._loop).result()

    async def _send(self, tickets: Sequence[Ticket], near: str | None = None) -> list[Done | Fetched | str]:
        results, canary = await self._link.call(station.work_on, self._errand, tickets, near=near, weight=len(tickets))
        if canary and (self.canary is None or self.canary.passed):  # One broken worker is a broken line.
            self.canary = Canary(canary.unpack().record)
        return [result.unpack() if isinstance(result, Packed) else result for result in results]

    async def _send_canary(self) -> Canary:
        return Canary((await self._link.call(station.send_canary, self._errand)).unpack().record)


@asynccontextmanager
async def open_remote_desk(store: Store, run: str, line: Line, orders: Orders) -> AsyncIterator[Desk]:
    async with Link(line.settings) as link:
        try:
            with open_desk(store, run, line, partial(RemoteDesk, link=link, orders=orders)) as desk:
                async with first_error() as tasks:
                    keeping = tasks.create_task(link.keep())
                    yield desk
                    keeping.cancel()
        finally:
            await link.try_each_worker(station.leave, run)  # One that misses this closes by itself when idle.
