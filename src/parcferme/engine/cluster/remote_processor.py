"""The coordinator's side of a cluster: it admits inputs and keeps the lanes, and the workers do the rest."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

from parcferme.engine.batcher import Batcher
from parcferme.engine.canary import Canary
from parcferme.engine.cluster import session
from parcferme.engine.cluster.fingerprint import fingerprint
from parcferme.engine.cluster.link import Link, WorkersDied
from parcferme.engine.cluster.messages import Bookmark, Packed, RunContext, TicketResult
from parcferme.engine.cluster.reading import entries_from, look_at, with_files_read
from parcferme.engine.errors import LineBroken
from parcferme.engine.outages import notify
from parcferme.engine.processor import Processor
from parcferme.engine.progress import Done, RunOptions
from parcferme.engine.scraper import Fetched, Scraper
from parcferme.engine.tasks import first_error
from parcferme.model.evidence import amended
from parcferme.model.inputs import Entry, Given, Input
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.sources.read import read_inputs
from parcferme.store.ledger.rows import Ticket
from parcferme.store.store import Store

_TICKETS_PER_TASK = 24  # A task, with its claim and commit, has a cost of its own whatever its size.
_DEATHS_IN_BATCH, _DEATHS_ALONE = 2, 3  # Worker deaths before an input fails.


class RemoteProcessor(Processor):
    def __init__(self, store: Store, run: str, scraper: Scraper, link: Link, context: RunContext) -> None:
        super().__init__(store, run, scraper)
        self._link, self._context, self._loop = link, context, asyncio.get_running_loop()
        self._local = Batcher(self._send, 0, _TICKETS_PER_TASK)
        self._batchers.append(self._local)
        self._alone = asyncio.Lock()

    @property
    def local_width(self) -> int:
        return 2 * _TICKETS_PER_TASK * max(1, sum(self.settings.workers or count for count in self._link.cores))

    async def work_on(self, ticket: Ticket, options: RunOptions) -> Done | Fetched | str:
        reply = await self._from_a_worker(ticket, None if options.replay else ticket.host)
        if reply is None:
            notify("A worker cannot see some saved pages. They are read and analysed here, which is slower.")
            return await super().work_on(ticket, options)
        return reply.unpack() if isinstance(reply, Packed) else reply

    async def _from_a_worker(self, ticket: Ticket, host: str | None) -> TicketResult | Done:
        with suppress(WorkersDied):
            # A fetch goes alone, so no other host delays it, to the worker that has its host's robots.txt.
            return (await self._send([ticket], host))[0] if host else await self._local(ticket)
        async with self._alone:  # One at a time, so that only the input that kills workers fails.
            try:
                return (await self._send([ticket], host, _DEATHS_ALONE))[0]
            except WorkersDied:
                if self._context.options.replay:
                    raise  # A replay that crashes must not replace the stored record.
        observed = f"{_DEATHS_IN_BATCH + _DEATHS_ALONE} workers died while they had this input in hand."
        problem = Problem(Reason.WORKER_CRASHED, [observed], ["Getting this input may be what kills them."])
        return await self.process(ticket, problem)

    async def _send(
        self, tickets: Sequence[Ticket], host: str | None = None, max_deaths: int = _DEATHS_IN_BATCH
    ) -> list[TicketResult]:
        replies, canary = await self._link.call(
            session.work_on, self._context, tickets, near=host, weight=len(tickets), max_deaths=max_deaths
        )
        if canary and (self.canary is None or self.canary.passed):  # One broken worker is a broken line.
            self.canary = Canary(canary.unpack().record)
        return replies

    async def _send_canary(self) -> Canary:
        return Canary((await self._link.call(session.send_canary, self._context)).unpack().record)

    def read(self, inputs: Iterable[Given]) -> Iterator[Entry]:
        """Runs on the intake's thread."""
        settings = self.settings
        for given in inputs:
            name = os.fsdecode(given) if isinstance(given, str | os.PathLike) else ""
            if name and (size := look_at(name)) is not None:
                yield from self._read_on_workers(Bookmark(str(Path(name).absolute()), name, size))
            else:
                yield from with_files_read(read_inputs([given], settings), settings)

    def _read_on_workers(self, bookmark: Bookmark) -> Iterator[Entry]:
        settings, worker = self.settings, None
        while True:
            call = self._link.call(session.read_on, self._context, bookmark, near=worker)
            chunk = asyncio.run_coroutine_threadsafe(call, self._loop).result()
            if chunk is None or any(map(_only_we_can_read, chunk.entries)):
                break
            if not chunk.entries:
                return
            yield from chunk.entries
            bookmark, worker = bookmark.after(chunk.entries), chunk.worker
        notify(f"A worker cannot see all of an input, so it is read here, which is slower: {bookmark.name}")
        if (rest := entries_from(bookmark, settings)) is None:
            raise LineBroken(f"{bookmark.name} changed while it was being read. Run the same command again.")
        yield from with_files_read(rest, settings)


def _only_we_can_read(entry: Entry) -> bool:
    """A list's line can be relative to our working folder, so its name is tried too."""
    if not (isinstance(entry, Input) and entry.problem and entry.path):
        return False
    return os.access(entry.path, os.R_OK) or os.access(entry.name, os.R_OK)


@asynccontextmanager
async def open_remote_processor(
    store: Store, run: str, scraper: Scraper, options: RunOptions
) -> AsyncIterator[Processor]:
    settings, blobs, link = scraper.settings, store.blobs.location, Link(scraper.settings)
    # A worker's working folder is not ours.
    place = settings.store if "://" in settings.store else str(Path(settings.store).expanduser().absolute())
    with ExitStack() as parts:
        marker = None
        if "://" not in blobs:
            Path(blobs).mkdir(parents=True, exist_ok=True)
            marker = Path(blobs, f".run-{run}")
            marker.touch()
            parts.callback(marker.unlink, missing_ok=True)
        context = RunContext(
            run, amended(settings, store=place, blobs=blobs), options, fingerprint(), str(marker) if marker else None
        )
        try:
            with closing(RemoteProcessor(store, run, scraper, link, context)) as processor:
                async with first_error() as tasks:
                    keeping = tasks.create_task(link.keep())
                    yield processor
                    keeping.cancel()
        finally:
            await link.tell_each_worker(session.leave, run)  # One that misses this closes by itself when idle.
            await link.close()
