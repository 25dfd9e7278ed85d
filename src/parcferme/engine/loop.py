"""The work loop: admitted inputs wait in lanes, and go to the desk as fast as their hosts and the workers allow."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

from parcferme.engine.admitter import Admitter
from parcferme.engine.desk import Desk, open_desk
from parcferme.engine.lanes import ALONE, CONTAINERS, LOCAL, Lanes
from parcferme.engine.line import Fetched, Line, open_line
from parcferme.engine.patience import patiently
from parcferme.engine.pool import Pool
from parcferme.engine.progress import Done, Emit, Orders, Progress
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
from parcferme.store.writes import runs

log = logging.getLogger("parcferme")

_BACKLOG_INPUTS = 100_000  # Reading pauses here. Far enough ahead that a list sorted by host still spreads out.
_DEATHS_BEFORE_GOING_ALONE = 2

Entries = Iterator[Entry | Ticket] | Callable[[Desk], Iterator[Entry | Ticket]]
"""Or a way to get them from the desk, which on a cluster has the workers read the files."""


@dataclass(frozen=True)
class Runner:
    """An open store and line, on which any number of runs can be made."""

    store: Store
    line: Line

    async def work(self, entries: Entries, orders: Orders, progress: Progress, emit: Emit) -> None:
        """One run: returns when each of `entries`, and all that they contain, has its outcome."""
        run = await patiently(partial(runs.start_run, self.store), self.line.settings.patience)
        try:
            async with self._desk(run, orders) as desk, first_error() as tasks:
                await _Loop(desk, tasks, orders, progress, emit).work(entries(desk) if callable(entries) else entries)
        finally:
            try:
                await self._end(run)
            except StoreError as error:
                # The next run takes this one for dead, and frees its claims; nothing else is at stake.
                log.warning("The run's end was not noted. %s", error)

    async def _end(self, run: str) -> None:
        try:
            ending = asyncio.get_running_loop().run_in_executor(None, runs.end_run, self.store, run)
        except RuntimeError:  # Python is exiting, and lends no more threads.
            runs.end_run(self.store, run)
        else:
            await asyncio.shield(ending)

    @asynccontextmanager
    async def _desk(self, run: str, orders: Orders) -> AsyncIterator[Desk]:
        if self.line.settings.cluster is None:
            with open_desk(self.store, run, self.line) as desk:
                yield desk
            return
        try:
            from parcferme.engine.cluster.remote_desk import open_remote_desk
        except ImportError as error:
            raise SettingsError(needs_extra("--cluster", "cluster")) from error
        # Admission stays here, so the workers need no hook for it.
        async with open_remote_desk(self.store, run, self.line, replace(orders, admitted=None)) as desk:
            yield desk


@asynccontextmanager
async def open_runner(
    settings: Settings, pool: Pool, *, create: bool = True, clock: Clock = utc_now
) -> AsyncIterator[Runner]:
    with open_store(settings, create=create, clock=clock) as store:
        async with open_line(settings, pool, store) as line:
            yield Runner(store, line)


class _Loop:
    def __init__(self, desk: Desk, tasks: asyncio.TaskGroup, orders: Orders, progress: Progress, emit: Emit) -> None:
        self._desk, self._tasks, self._orders = desk, tasks, orders
        self._progress, self._accounts, self._emit = progress, progress.accounts, emit
        settings = desk.line.settings
        self._lanes: Lanes[Ticket] = Lanes(
            local_width=desk.local_width,
            host_width=4 if settings.delay >= 0.5 else 16,
            all_hosts_width=settings.concurrency,
        )
        self._finished_one = asyncio.Event()
        self._fan_out = FanOut()

    async def work(self, entries: Iterator[Entry | Ticket]) -> None:
        beating = self._tasks.create_task(self._beat())
        await self._take_in(self._admitter(), entries, patient=True)
        while self._lanes.size:
            await self._until_one_finishes()
        beating.cancel()

    def _admitter(self) -> Admitter:
        return Admitter(self._desk, self._accounts, self._orders)

    async def _beat(self) -> NoReturn:
        while True:
            await asyncio.sleep(runs.HEARTBEAT_SECONDS)
            await self._desk.in_ledger(runs.heartbeat, self._desk.run)

    async def _until_one_finishes(self) -> None:
        self._finished_one.clear()
        await self._finished_one.wait()

    async def _take_in(self, admitter: Admitter, entries: Iterator[Entry | Ticket], *, patient: bool) -> None:
        """Only a `patient` reader pauses for the backlog: one that holds a host's turn would wait for itself."""
        async with aclosing(admitter.admit(entries)) as arriving:
            async for admitted in arriving:
                for ticket in admitted.tickets:
                    self._lanes.add(self._lane_of(ticket), ticket)
                self._start_what_fits()
                for record in admitted.earlier:
                    await self._report(Done(record), self._accounts.articles)
                for record in admitted.failed_containers:
                    await self._report(Done(record), self._accounts.containers)
                while patient and self._lanes.size - self._lanes.containers > _BACKLOG_INPUTS:
                    await self._until_one_finishes()

    def _lane_of(self, ticket: Ticket) -> str:
        if self._orders.replay:
            return LOCAL
        if ticket.open_claims >= _DEATHS_BEFORE_GOING_ALONE:
            return ALONE
        return CONTAINERS if ticket.is_container else ticket.host or LOCAL

    def _start_what_fits(self) -> None:
        self._lanes.widen_local(self._desk.local_width)
        while taken := self._lanes.take():
            self._tasks.create_task(self._see_through(*taken))

    async def _see_through(self, lane: str, ticket: Ticket) -> None:
        desk, orders, accounts = self._desk, self._orders, self._accounts
        match await desk.work_on(ticket, orders):
            case Done() as done:
                await self._report(done, accounts.containers if ticket.is_container else accounts.articles)
            case Fetched() as fetched:
                admitter = self._admitter()
                entries = admitter.open_fetched(ticket, fetched, self._fan_out)
                await self._take_in(admitter, entries, patient=lane == CONTAINERS)
            case str() as why:
                accounts.articles.admitted -= 1
                accounts.skipped[why] += 1
        self._lanes.done(lane)
        self._finished_one.set()
        self._start_what_fits()

    async def _report(self, done: Done, tally: Tally) -> None:
        record = done.record
        # Also for a failure from an earlier run: this run's verdict needs today's canary.
        self._progress.canary = await self._desk.canary_for(record) or self._desk.canary
        tally.count(record.status)
        self._accounts.kept += done.kept
        if fault := record.fault:
            self._accounts.faults[record.status, fault.stage, fault.reason] += 1
        facts = {"id": record.id, "input": record.input, "status": record.status, **vars(record.counts)}
        facts |= {"stage": fault.stage, "reason": fault.reason} if fault else {}
        level, why = (logging.WARNING, f" {fault.stage}/{fault.reason}") if fault else (logging.INFO, "")
        log.log(level, "%s%s %r %s", record.status, why, record.input, record.counts, extra={"facts": facts})
        await self._emit(done)
