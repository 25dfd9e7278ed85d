"""Work that callers hand in. Each batch is a run of its own on the server's one line, so pacing holds across them."""

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import uuid4

from starlette.exceptions import HTTPException

from parcferme.model.inputs import Entry, Input
from parcferme.model.record import Record
from parcferme.model.settings import Settings
from parcferme.run.loop import Runner
from parcferme.run.progress import Done, Orders, Progress
from parcferme.store.rows import Ticket

LISTED_RECORDS = 10_000
_REMEMBERED_BATCHES = 200
_BATCHES_AT_ONCE = 32
_MOST_INFLATION = 16
"""A batch's pages may hold this many times `max_body_bytes`. Archived pages inflate about five times."""
_RETRY_AFTER = {"Retry-After": "10"}

log = logging.getLogger("parcferme")


@dataclass
class Batch:
    id: str
    size: int
    """How many inputs were handed in. Feeds among them may bring more."""
    task: asyncio.Task[None] = field(init=False)
    progress: Progress = field(default_factory=Progress)
    record_ids: list[str] = field(default_factory=list)
    """The first `LISTED_RECORDS`, as they finish."""
    last_record: Record | None = None

    @property
    def finished(self) -> bool:
        return self.task.done()

    @property
    def error(self) -> str | None:
        """Why it stopped early. What it had admitted stays waiting in the store."""
        if not self.task.done():
            return None
        return (
            "The server stopped." if self.task.cancelled() else str(error) if (error := self.task.exception()) else None
        )

    @property
    def waiting(self) -> int:
        tally = self.progress.accounts.articles
        return 0 if self.finished else max(self.size, tally.admitted) - (tally.admitted - tally.waiting)


class Batches:
    """Call it on the server's event loop, that is, from `async` routes."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._batches: dict[str, Batch] = {}

    def get(self, batch_id: str) -> Batch | None:
        return self._batches.get(batch_id)

    async def read_and_submit(self, entries: Iterator[Entry | Ticket]) -> Batch:
        """Reads `entries` to their end in a thread, so that a batch past a limit is refused whole."""
        read = await asyncio.to_thread(_within_limits, entries, self._runner.line.settings)
        return self.submit(iter(read), sum(isinstance(entry, Input | Ticket) for entry in read))

    def submit(self, entries: Iterator[Entry | Ticket], size: int) -> Batch:
        limit = self._runner.line.settings.max_queue
        running = [batch for batch in self._batches.values() if not batch.finished]
        if size > limit:
            raise HTTPException(413, f"{size:,} inputs are more than the queue's limit of {limit:,} (max_queue).")
        if len(running) >= _BATCHES_AT_ONCE or size + sum(batch.waiting for batch in running) > limit:
            raise HTTPException(429, "The queue is full. Nothing was admitted; send it again later.", _RETRY_AFTER)
        batch = Batch(uuid4().hex[:16], size)

        async def note(done: Done) -> None:
            batch.last_record = done.record
            if len(batch.record_ids) < LISTED_RECORDS:
                batch.record_ids.append(done.record.id)

        batch.task = asyncio.create_task(self._runner.work(entries, Orders(), batch.progress, note))
        batch.task.add_done_callback(_log_failure)
        self._batches[batch.id] = batch
        for old in [each for each in self._batches.values() if each.finished][:-_REMEMBERED_BATCHES]:
            del self._batches[old.id]
        return batch

    async def close(self) -> None:
        if tasks := [batch.task for batch in self._batches.values() if not batch.finished]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


def _within_limits(entries: Iterator[Entry | Ticket], settings: Settings) -> list[Entry | Ticket]:
    read: list[Entry | Ticket] = []
    count, size, most_bytes = 0, 0, _MOST_INFLATION * settings.max_body_bytes
    for entry in entries:
        read.append(entry)
        count += isinstance(entry, Input | Ticket)
        size += len(entry.capture.body) if isinstance(entry, Input) and entry.capture else 0
        if count > settings.max_queue:
            raise HTTPException(
                413, f"There are more than {settings.max_queue:,} inputs (max_queue). None was admitted."
            )
        if size > most_bytes:
            raise HTTPException(413, f"The pages inflate to more than {most_bytes:,} bytes. None was admitted.")
    return read


def _log_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("A batch stopped: %s", error, exc_info=error)
