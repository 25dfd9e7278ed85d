"""Runs the ledger's batches on the server's one runner, so that pacing holds across them."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from uuid import uuid4

from starlette.exceptions import HTTPException

from parcferme.engine.loop import Runner
from parcferme.engine.outages import retrying
from parcferme.engine.progress import Done, Progress, RunOptions
from parcferme.formats.masking import masked
from parcferme.model.inputs import Entry, Input
from parcferme.model.record import Record
from parcferme.sources.base.names import shown
from parcferme.store import batches as ledger
from parcferme.store.batches import Batch, Part
from parcferme.store.errors import StoreError
from parcferme.store.ledger.rows import Ticket
from parcferme.store.queries.retries import tickets_to_retry
from parcferme.store.queries.selection import Selection
from parcferme.web.submissions import check_count, entries_of, name_of, read_whole

_BATCHES_AT_ONCE = 32
_RETRY_AFTER = {"Retry-After": "10"}

log = logging.getLogger("parcferme")


@dataclass
class Work:
    """This server's run of one batch."""

    batch: str
    size: int
    is_request: bool = False
    """Its caller waits for one record, so the batch is kept only if the address turns out to hold a feed."""
    task: asyncio.Task[None] = field(init=False)
    progress: Progress = field(default_factory=Progress)
    last_record: Record | None = None
    error: str | None = None

    @property
    def waiting(self) -> int:
        tally = self.progress.accounts.articles
        return max(self.size, tally.admitted) - (tally.admitted - tally.waiting)


class Batches:
    """Call it on the server's event loop, that is, from `async` routes."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._store, self._settings = runner, runner.store, runner.scraper.settings
        self._works: dict[str, Work] = {}  # Running, or stopped by an error.
        self._queue_lock = asyncio.Lock()  # Held from the check for room until the work has taken that room.

    async def find(self, batch_id: str) -> Batch:
        if batch := await asyncio.to_thread(ledger.find_batch, self._store, batch_id):
            return self._with_work(batch)
        raise HTTPException(404, "The store holds no batch with that id.")

    async def page(self, cursor: str | None, limit: int) -> tuple[list[Batch], str | None]:
        """The newest batches, and the cursor of the next page."""
        if cursor is not None and not await asyncio.to_thread(ledger.find_batch, self._store, cursor):
            raise HTTPException(400, "That cursor is not one that a page gave. Leave it out to start from the newest.")
        found = await asyncio.to_thread(ledger.newest_batches, self._store, before=cursor, limit=limit + 1)
        return [self._with_work(batch) for batch in found[:limit]], found[limit - 1].id if found[limit:] else None

    async def submit(self, parts: Sequence[Part]) -> Work:
        entries = await asyncio.to_thread(read_whole, parts, self._settings)
        name = await asyncio.to_thread(name_of, parts, entries)
        work = Work(_new_id(), sum(isinstance(entry, Input) for entry in entries))
        return await self._create(work, name, iter(entries), parts=parts)

    async def submit_request(self, item: Input) -> Work:
        return await self._create(Work(_new_id(), 1, is_request=True), shown(item.name), iter([item]))

    async def submit_retry(self, tickets: Sequence[Ticket], name: str) -> Work:
        return await self._create(Work(_new_id(), len(tickets)), name, iter(tickets), retries=tickets)

    async def to_retry(self, selection: Selection) -> list[Ticket]:
        enough = islice(tickets_to_retry(self._store, selection), self._settings.max_queue + 1)
        tickets = await asyncio.to_thread(lambda: list(enough))
        check_count(len(tickets), self._settings)
        return tickets

    async def retry_own(self, batch_id: str) -> None:
        """Process a batch's failed and waiting inputs again, within the same batch."""
        async with self._queue_lock:
            batch = await self.find(batch_id)
            if (work := self._works.get(batch.id)) and not work.error:
                if batch.state == "running":
                    raise HTTPException(409, "This batch is still running. Retry it when it has finished.")
                await asyncio.wait([work.task])
            tickets = await self.to_retry(Selection(batches=(batch.id,)))
            self._check_room(len(tickets))
            await asyncio.to_thread(ledger.reopen_batch, self._store, batch.id, tickets)
            self._start(Work(batch.id, len(tickets)), None)

    async def resume(self) -> None:
        """Take up the batches that a server left unfinished."""
        for batch_id, size in (await asyncio.to_thread(ledger.unfinished_batches, self._store)).items():
            self._start(Work(batch_id, size), None)

    async def close(self) -> None:
        if tasks := [work.task for work in self._works.values()]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _with_work(self, batch: Batch) -> Batch:
        if batch.finished_at or (work := self._works.get(batch.id)) is None:
            return batch
        return replace(batch, error=work.error, passed_over=batch.passed_over.plus(work.progress.accounts))

    async def _create(
        self,
        work: Work,
        name: str,
        entries: Iterator[Entry | Ticket],
        *,
        parts: Sequence[Part] = (),
        retries: Sequence[Ticket] = (),
    ) -> Work:
        async with self._queue_lock:
            self._check_room(work.size)
            await asyncio.to_thread(ledger.create_batch, self._store, work.batch, name, work.size, parts, retries)
            self._start(work, entries)
        return work

    def _check_room(self, size: int) -> None:
        running = [work for work in self._works.values() if not work.task.done()]
        if len(running) >= _BATCHES_AT_ONCE or size + sum(work.waiting for work in running) > self._settings.max_queue:
            raise HTTPException(429, "The queue is full. Nothing was admitted; send it again later.", _RETRY_AFTER)

    def _start(self, work: Work, entries: Iterator[Entry | Ticket] | None) -> None:
        self._works[work.batch] = work
        work.task = asyncio.create_task(self._process(work, entries))
        work.task.add_done_callback(partial(self._ended, work))

    async def _process(self, work: Work, entries: Iterator[Entry | Ticket] | None) -> None:
        """Without `entries`, it does what the ledger says is left."""
        store, patience = self._store, self._settings.patience

        async def note(done: Done) -> None:
            work.last_record = done.record

        options = RunOptions(retry_passing=True, admitted=partial(ledger.add_inputs, batch=work.batch))
        run = partial(self._runner.work, options=options, progress=work.progress, emit=note)
        if entries is not None:
            await run(entries)
        else:
            # Reading the parts again admits what was missed, and fetches nothing that has its sheet.
            if parts := await retrying(partial(ledger.parts_of, store, work.batch), patience):
                await run(entries_of(parts, self._settings))
            # What is still due: retries, and the stories that a feed no longer lists.
            await run(ledger.tickets_due(store, work.batch))
        if work.is_request and not work.progress.accounts.containers.admitted:
            await retrying(partial(ledger.forget_batch, store, work.batch), patience)
        else:
            await retrying(partial(ledger.finish_batch, store, work.batch, work.progress.accounts), patience)

    def _ended(self, work: Work, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            work.error = masked(str(error)) or type(error).__name__
            log.error("A batch stopped: %s", error, exc_info=None if isinstance(error, StoreError) else error)
        elif self._works.get(work.batch) is work:
            del self._works[work.batch]


def _new_id() -> str:
    return uuid4().hex[:16]
