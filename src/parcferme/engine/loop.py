"""The work loop: admitted inputs wait in lanes, and are processed as fast as their hosts and the workers allow."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

from parcferme.engine.admitter import Admitter
from parcferme.engine.lanes import ALONE, CONTAINERS, LOCAL, Lanes
from parcferme.engine.outages import retrying
from parcferme.engine.pool import Pool
from parcferme.engine.processor import Processor
from parcferme.engine.progress import Done, Emit, Progress, RunOptions
from parcferme.engine.scraper import Fetched, Scraper, open_scraper
from parcferme.engine.stories import group_some
from parcferme.engine.tasks import first_error
from parcferme.formats.times import Clock, utc_now
from parcferme.model.inputs import Entry
from parcferme.model.outcome import Tally
from parcferme.settings.extras import needs_extra
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.sources.base.fan_out import FanOut
from parcferme.store.errors import StoreError
from parcferme.store.ledger.rows import Ticket
from parcferme.store.store import Store, open_store
from parcferme.store.stories.pending import Reach, last_queued
from parcferme.store.writes import runs

log = logging.getLogger("parcferme")

_GROUPING_SECONDS = 15  # A step has a cost of its own. Whatever reads stories groups the rest first.
_BACKLOG_INPUTS = 100_000  # Reading pauses here. Far enough ahead that a list sorted by host still spreads out.
_DEATHS_BEFORE_GOING_ALONE = 2

EntriesOrReader = Iterator[Entry | Ticket] | Callable[[Processor], Iterator[Entry | Ticket]]
"""A reader gets the entries from the processor, which on a cluster has the workers read the files."""


@dataclass(frozen=True)
class Runner:
    """An open store and scraper, on which any number of runs can be made."""

    store: Store
    scraper: Scraper

    async def work(self, entries: EntriesOrReader, options: RunOptions, progress: Progress, emit: Emit) -> None:
        """One run: returns when each of `entries`, and all that they contain, has its outcome."""
        run = await retrying(partial(runs.start_run, self.store), self.scraper.settings.patience)
        try:
            async with self._processor(run, options) as processor, first_error() as tasks:
                read = entries(processor) if callable(entries) else entries
                await _Loop(processor, tasks, options, progress, emit).work(read)
        finally:
            try:
                await self._end(run)
            except StoreError as error:
                # The next run takes this one for dead, and frees its claims; nothing else is at stake.
                log.warning("The run's end was not noted. %s", error)

    async def _end(self, run: str) -> None:
        try:
            ending = asyncio.get_running_loop().run_in_executor(None, runs.end_run, self.store, run)
        except RuntimeError:  # Python is exiting, and starts no more threads.
            runs.end_run(self.store, run)
        else:
            await asyncio.shield(ending)

    @asynccontextmanager
    async def _processor(self, run: str, options: RunOptions) -> AsyncIterator[Processor]:
        if self.scraper.settings.cluster is None:
            with closing(Processor(self.store, run, self.scraper)) as processor:
                yield processor
            return
        try:
            from parcferme.engine.cluster.remote_processor import open_remote_processor
        except ImportError as error:
            raise SettingsError(needs_extra("--cluster", "cluster")) from error
        # Admission stays here, so the workers need no hook for it.
        async with open_remote_processor(self.store, run, self.scraper, replace(options, admitted=None)) as processor:
            yield processor


@asynccontextmanager
async def open_runner(
    settings: Settings, pool: Pool, *, create: bool = True, clock: Clock = utc_now
) -> AsyncIterator[Runner]:
    with open_store(settings, create=create, clock=clock) as store:
        async with open_scraper(settings, pool, store) as scraper:
            yield Runner(store, scraper)


class _Loop:
    def __init__(
        self, processor: Processor, tasks: asyncio.TaskGroup, options: RunOptions, progress: Progress, emit: Emit
    ) -> None:
        self._processor, self._tasks, self._options = processor, tasks, options
        self._progress, self._accounts, self._emit = progress, progress.accounts, emit
        settings = processor.settings
        self._lanes: Lanes[Ticket] = Lanes(
            local_width=processor.local_width,
            host_width=4 if settings.delay >= 0.5 else 16,
            all_hosts_width=settings.concurrency,
        )
        self._finished_one = asyncio.Event()
        self._fan_out = FanOut()

    async def work(self, entries: Iterator[Entry | Ticket]) -> None:
        beating = self._tasks.create_task(self._heartbeat())
        grouping = self._tasks.create_task(self._keep_grouping())
        await self._admit(Admitter(self._processor, self._accounts, self._options), entries, may_pause=True)
        while self._lanes.size:
            await self._until_one_finishes()
        grouping.cancel()
        await self._group(overtaking=True)
        beating.cancel()

    async def _keep_grouping(self) -> NoReturn:
        """Inputs are grouped in order of admission, so the stories do not depend on which worker finished first."""
        while True:
            await asyncio.sleep(_GROUPING_SECONDS)
            await self._group(overtaking=False)

    async def _group(self, *, overtaking: bool) -> None:
        """An older store's records are left to the first command that reads stories, so that no run waits for them."""
        if self._options.dry_run:
            return
        last = await self._processor.in_ledger(last_queued)
        while last and await self._processor.in_ledger(group_some, Reach(last, backlog=False, overtaking=overtaking)):
            pass

    async def _heartbeat(self) -> NoReturn:
        while True:
            await asyncio.sleep(runs.HEARTBEAT_SECONDS)
            await self._processor.in_ledger(runs.heartbeat, self._processor.run)

    async def _until_one_finishes(self) -> None:
        self._finished_one.clear()
        await self._finished_one.wait()

    async def _admit(self, admitter: Admitter, entries: Iterator[Entry | Ticket], *, may_pause: bool) -> None:
        """Pause for the backlog only if `may_pause`: a reader that occupies a host's lane would deadlock."""
        async with aclosing(admitter.admit(entries)) as arriving:
            async for admitted in arriving:
                for ticket in admitted.tickets:
                    self._lanes.add(self._lane_of(ticket), ticket)
                self._start_what_fits()
                for record in admitted.earlier:
                    await self._report(Done(record), self._accounts.articles)
                for record in admitted.failed_containers:
                    await self._report(Done(record), self._accounts.containers)
                while may_pause and self._lanes.size - self._lanes.containers > _BACKLOG_INPUTS:
                    await self._until_one_finishes()

    def _lane_of(self, ticket: Ticket) -> str:
        if self._options.replay:
            return LOCAL
        if ticket.open_claims >= _DEATHS_BEFORE_GOING_ALONE:
            return ALONE
        return CONTAINERS if ticket.is_container else ticket.host or LOCAL

    def _start_what_fits(self) -> None:
        self._lanes.widen_local(self._processor.local_width)
        while taken := self._lanes.take():
            self._tasks.create_task(self._process(*taken))

    async def _process(self, lane: str, ticket: Ticket) -> None:
        processor, options, accounts = self._processor, self._options, self._accounts
        match await processor.work_on(ticket, options):
            case Done() as done:
                await self._report(done, accounts.containers if ticket.is_container else accounts.articles)
            case Fetched() as fetched:
                admitter = Admitter(self._processor, self._accounts, self._options)
                entries = admitter.open_fetched(ticket, fetched, self._fan_out)
                await self._admit(admitter, entries, may_pause=lane == CONTAINERS)
            case str() as why:
                accounts.articles.admitted -= 1
                accounts.skipped[why] += 1
        self._lanes.done(lane)
        self._finished_one.set()
        self._start_what_fits()

    async def _report(self, done: Done, tally: Tally) -> None:
        record = done.record
        # Also for a failure from an earlier run: this run's verdict needs today's canary.
        self._progress.canary = await self._processor.canary_for(record) or self._processor.canary
        tally.count(record.status)
        self._accounts.kept += done.kept
        if fault := record.fault:
            self._accounts.faults[record.status, fault.stage, fault.reason] += 1
        facts = {"id": record.id, "input": record.input, "status": record.status, **vars(record.counts)}
        facts |= {"stage": fault.stage, "reason": fault.reason} if fault else {}
        level, why = (logging.WARNING, f" {fault.stage}/{fault.reason}") if fault else (logging.INFO, "")
        log.log(level, "%s%s %r %s", record.status, why, record.input, record.counts, extra={"facts": facts})
        await self._emit(done)
