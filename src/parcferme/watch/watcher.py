"""Polls the sources, and beside that keeps the canary, the alerts and the store's upkeep going."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NoReturn

from parcferme.engine.canary import Canary, send_canary
from parcferme.engine.loop import Runner
from parcferme.engine.outages import retrying
from parcferme.engine.progress import Done, Emit, Progress, RunOptions
from parcferme.engine.scraper import needs_network
from parcferme.engine.tasks import first_error
from parcferme.formats.times import utc_now
from parcferme.model.inputs import Entry, Input
from parcferme.model.record import Status
from parcferme.sources.read import read_inputs
from parcferme.store.errors import StoreError
from parcferme.store.ledger.rows import Ticket
from parcferme.store.queries.history import tickets_due_again
from parcferme.store.queries.records import waiting_tickets
from parcferme.store.upkeep.idle import forget_idle
from parcferme.store.upkeep.retention import prune
from parcferme.store.writes.canaries import latest_canary, note_canary
from parcferme.watch.daily_brief import post_daily_brief
from parcferme.watch.delivery import Delivery, Output
from parcferme.watch.gaps import find_gaps
from parcferme.watch.incidents import Incidents
from parcferme.watch.metrics import write_metrics
from parcferme.watch.webhook import deliver, post

log = logging.getLogger("parcferme")

_STORE = "the store"
CHECK_SECONDS = 60.0
CANARY_EVERY = timedelta(hours=1)
PRUNE_EVERY = timedelta(hours=1)
RETRY_WAITS = tuple(timedelta(minutes=minutes) for minutes in (5, 30, 120, 360, 960))  # A day in all.
_RETRY_WITHIN = timedelta(days=3)  # Older failures that no watch has listed are left to `retry`.


class Watcher:
    """All that must outlast a restart is in the store."""

    def __init__(
        self,
        runner: Runner,
        sources: Sequence[str],
        emit: Emit,
        metrics_file: Path | None = None,
        output: Output = lambda _: None,
    ) -> None:
        """`emit` is told of records as they are decided. `output` gets them from the ledger, so it misses none."""
        self._runner, self._sources, self._emit, self._metrics_file = runner, sources, emit, metrics_file
        self._delivery = Delivery(runner.store, sources, output)
        self._store, self._settings = runner.store, runner.scraper.settings
        self._incidents = Incidents(self._store, with_notices=self._settings.webhook is not None)
        self._polled, self._decided = asyncio.Event(), asyncio.Event()
        self._pruned_at: datetime | None = None
        self._canary: Canary | None = None
        self._stalled: dict[str, set[str]] = defaultdict(set)
        self._telling = asyncio.Lock()
        self._last_tries: set[str] = set()
        self._is_delivered = self._has_polled = False

    async def once(self, progress: Progress) -> None:
        async with first_error() as tasks:
            beside = [tasks.create_task(job) for job in (self._keep_checking(), self._keep_delivering())]
            await self.poll(progress)
            for task in beside:
                task.cancel()
        writing = asyncio.create_task(self._delivery.deliver())
        await asyncio.wait([writing])  # An output that fails must not keep back the alerts.
        await self.check()
        progress.canary = self._canary or progress.canary
        await self._prune()
        writing.result()
        self._is_delivered = True

    def stop(self) -> None:
        if not self._is_delivered:
            self._delivery.stop()

    async def forever(self) -> NoReturn:
        loop, every = asyncio.get_running_loop(), self._settings.every.total_seconds()
        async with first_error() as tasks:
            tasks.create_task(self._keep_checking())
            tasks.create_task(self._keep_delivering())
            while True:
                started = loop.time()
                worked = await self._run_guarded("Polling", lambda: self.poll(Progress()))
                self._polled.set()
                self._decided.set()
                await self._run_guarded("Pruning", self._prune)
                await asyncio.sleep(started + every - loop.time() if worked else min(every, CHECK_SECONDS))

    async def poll(self, progress: Progress) -> None:
        store, options = self._store, RunOptions(only_new=True, admitted=self._delivery.follow)
        await retrying(self._delivery.open, self._settings.patience)
        started = store.clock()
        await self._runner.work(self._entries(), options, progress, self._on_decided)
        await retrying(partial(find_gaps, store, self._settings, started), self._settings.patience)
        # Retries run second, because the poll may already have processed some of them.
        self._last_tries.clear()
        leftovers = Progress(progress.accounts)
        tickets = self._delivery.adopting(chain(self._due(), waiting_tickets(store)))
        await self._runner.work(tickets, options, leftovers, self._on_decided)
        self._has_polled = True
        self._canary = leftovers.canary or progress.canary or self._canary
        articles, containers = progress.accounts.articles, progress.accounts.containers
        facts = {"event": "poll", "articles": articles, "containers": containers}
        log.info("Polled. Articles: %s. Containers: %s.", articles, containers, extra={"facts": facts})
        if stale := progress.accounts.other_tier:
            log.info("%d listed articles keep a sheet of another tier. `parcferme run` redoes lower ones.", stale)

    async def check(self) -> None:
        """The canary if it is due, then alerts, their delivery, the daily brief and the metrics file."""
        store = self._store
        last = await asyncio.to_thread(latest_canary, store)
        if last is None or not last.passed or store.clock() - last.sent_at >= CANARY_EVERY:
            self._canary = canary = await send_canary(self._settings, self._runner.scraper.pool)
            log.log(logging.INFO if canary.passed else logging.ERROR, "%s", canary)
            await asyncio.to_thread(note_canary, store, canary.passed, canary.stage, str(canary))
        await asyncio.to_thread(self._incidents.check)
        if self._settings.webhook:
            await deliver(store, self._settings.webhook)
            if self._settings.brief_at and self._has_polled:
                await post_daily_brief(store, self._settings.webhook, self._settings.brief_at)
        if self._metrics_file:
            await asyncio.to_thread(write_metrics, store, self._metrics_file)

    def _entries(self) -> Iterator[Entry]:
        for entry in read_inputs(self._sources, self._settings):
            # A list that has gone missing is a source too: it must fail at each poll, not only at the first.
            is_source = isinstance(entry, Input) and (needs_network(entry) or (entry.problem and not entry.container))
            if isinstance(entry, Input) and is_source and not entry.listed and not entry.expects:
                entry = replace(entry, expects="source")
            yield entry

    async def _keep_checking(self) -> NoReturn:
        while True:
            await _until(self._polled)  # A long poll does not hold up the check.
            self._polled.clear()
            await self._run_guarded("Checking", self.check)

    def _due(self) -> Iterator[Ticket]:
        for retry in tickets_due_again(self._store, RETRY_WAITS, self._store.clock() - _RETRY_WITHIN):
            if retry.is_last:
                self._last_tries.add(retry.id)
            yield retry.ticket

    async def _on_decided(self, done: Done) -> None:
        record = done.record
        if record.id in self._last_tries and (done.kept or record.status is Status.FAILED):
            then = "Its earlier sheet stands." if done.kept else "`parcferme retry` fetches it again."
            facts = {"event": "gave_up", "id": record.id, "input": record.input}
            log.error(
                "Gave up on %r after %d tries. %s", record.input, len(RETRY_WAITS) + 1, then, extra={"facts": facts}
            )
        self._last_tries.discard(record.id)
        self._decided.set()
        await self._emit(done)

    async def _keep_delivering(self) -> NoReturn:
        while True:
            self._decided.clear()
            if not await self._run_guarded("Writing", self._delivery.deliver, "the output"):
                await asyncio.sleep(min(self._settings.every.total_seconds(), CHECK_SECONDS))
                continue
            await _until(self._decided)  # Another run may decide one of our inputs too.

    async def _prune(self) -> None:
        now = self._store.clock()
        if self._pruned_at is None or now - self._pruned_at >= PRUNE_EVERY:
            await asyncio.to_thread(prune, self._store, self._settings)
            await asyncio.to_thread(forget_idle, self._store, utc_now())  # Their rows keep real time.
            self._pruned_at = now

    async def _run_guarded(self, job: str, work: Callable[[], Awaitable[None]], needs: str = _STORE) -> bool:
        """Run `work`, and return whether it worked. An outage is posted directly, as the store cannot keep it."""
        try:
            await work()
        except BrokenPipeError:
            raise  # The reader of the output has gone for good.
        except (StoreError, OSError) as error:
            log.error("%s failed, and will be tried again. %s", job, error, extra={"facts": {"event": "stalled"}})
            subject = _STORE if isinstance(error, StoreError) else needs
            async with self._telling:
                stalled = self._stalled[subject]
                if stalled or await self._tell(f"ALERT {subject}: {job.lower()} has stopped. {error}"):
                    stalled.add(job)
            return False
        async with self._telling:
            for subject, stalled in self._stalled.items():
                if stalled != {job} or await self._tell(f"RECOVERED {subject}: the watch goes on."):
                    stalled.discard(job)
        return True

    async def _tell(self, text: str) -> bool:
        log.warning("%s", text)
        if error := self._settings.webhook and await post(self._settings.webhook, text):
            log.error("A notice about the watch is undelivered. %s", error)
        return not error


async def _until(event: asyncio.Event) -> None:
    """Wait for `event`, or until a check is due."""
    with suppress(TimeoutError):
        async with asyncio.timeout(CHECK_SECONDS):
            await event.wait()
