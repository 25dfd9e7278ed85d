"""The work loop: admits inputs, claims them lane by lane, sends each down the line, and commits what comes out."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn, TypeVar

from parcferme.analyse.records import Job, failure_record
from parcferme.model.addresses import host_of
from parcferme.model.capture import Step
from parcferme.model.inputs import ContainerClosed, ContainerOpened, Entry, Input
from parcferme.model.outcome import ContainerOutcome, Outcome, Tally
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import Record, Status
from parcferme.model.settings import Settings
from parcferme.run.batcher import Batcher
from parcferme.run.canary import Canary, send_canary
from parcferme.run.intake import batches
from parcferme.run.lanes import ALONE, LOCAL, Lanes
from parcferme.run.line import Line, needs_network, open_line
from parcferme.run.pool import Pool, worker_count
from parcferme.run.progress import Emit, Progress
from parcferme.store import runs
from parcferme.store.admission import Admission, Repeat, Waiting, admit
from parcferme.store.store import Store, open_store
from parcferme.store.work import Claim, claim, commit, commit_container

T = TypeVar("T")

log = logging.getLogger("parcferme")

_BACKLOG_INPUTS = 200_000  # Reading pauses here. Far enough ahead that a list sorted by host still spreads out.
_LOCAL_INPUTS_PER_WORKER = 16  # Enough to keep a worker busy while a batch is being committed.
_COMMIT_LINGER_SECONDS = 0.03
_HELD_ELSEWHERE_POLL_SECONDS = 0.5
_DEATHS_BEFORE_GOING_ALONE = 2
_DEATHS_BEFORE_FAILING = 5


async def run_loop(entries: Iterator[Entry], settings: Settings, pool: Pool, progress: Progress, emit: Emit) -> None:
    with open_store(settings, create=True) as store:
        async with open_line(settings, pool, store) as line:
            run = runs.start_run(store)
            try:
                # Leaving this block waits for the transaction in flight, so the run ends after it.
                with ThreadPoolExecutor(1, "parcferme-ledger") as ledger_thread:
                    await _Loop(store, run, ledger_thread, line, progress, emit).work(entries)
            finally:
                runs.end_run(store, run)


@dataclass
class _OpenContainer:
    opened: ContainerOpened
    seq: int
    admitted: int = 0
    repeats: int = 0


class _Loop:
    def __init__(
        self, store: Store, run: str, ledger_thread: ThreadPoolExecutor, line: Line, progress: Progress, emit: Emit
    ) -> None:
        self._store, self._run, self._ledger_thread, self._line = store, run, ledger_thread, line
        self._progress, self._accounts, self._emit = progress, progress.accounts, emit
        self._settings = settings = line.settings
        self._claim = Batcher(partial(claim, store, run), ledger_thread, 0)
        self._commit = Batcher(partial(commit, store, run), ledger_thread, _COMMIT_LINGER_SECONDS)
        self._lanes = Lanes(
            local_width=_LOCAL_INPUTS_PER_WORKER * worker_count(settings),
            host_width=4 if settings.delay >= 0.5 else 16,
            all_hosts_width=settings.concurrency,
        )
        self._tasks = asyncio.TaskGroup()
        self._finished_one = asyncio.Event()
        self._canary_turn = asyncio.Lock()
        self._containers: dict[str, _OpenContainer] = {}

    async def work(self, entries: Iterator[Entry]) -> None:
        try:
            async with self._tasks:
                services = [self._claim.serve(), self._commit.serve(), self._beat()]
                running = [self._tasks.create_task(service) for service in services]
                await self._take_in(entries)
                await self._until_backlog_is(0)
                for task in running:
                    task.cancel()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from group.exceptions[0].__cause__

    async def _in_ledger(self, call: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._ledger_thread, call, self._store, self._run, *arguments
        )

    async def _beat(self) -> NoReturn:
        while True:
            await asyncio.sleep(runs.HEARTBEAT_SECONDS)
            await self._in_ledger(runs.heartbeat)

    async def _until_backlog_is(self, size: int) -> None:
        while self._lanes.size > size:
            self._finished_one.clear()
            await self._finished_one.wait()

    async def _take_in(self, entries: Iterator[Entry]) -> None:
        async with aclosing(batches(entries)) as arriving:
            async for batch in arriving:
                new = [entry for entry in batch if not isinstance(entry, ContainerClosed)]
                admissions = iter(await self._in_ledger(admit, new) if new else ())
                for entry in batch:
                    if isinstance(entry, ContainerClosed):
                        await self._close_container(entry)
                    else:
                        await self._enter(entry, next(admissions))
                self._start_what_fits()
                await self._until_backlog_is(_BACKLOG_INPUTS)

    async def _enter(self, entry: Input | ContainerOpened, admission: Admission) -> None:
        is_repeat = isinstance(admission, Repeat)
        if parent := self._containers.get(entry.container or ""):
            parent.repeats += is_repeat
            parent.admitted += not is_repeat
        if is_repeat:
            self._accounts.repeats += 1
        elif isinstance(entry, ContainerOpened):
            assert isinstance(admission, Waiting)
            self._accounts.containers.admitted += 1
            self._containers[entry.id] = _OpenContainer(entry, admission.seq)
        else:
            self._accounts.articles.admitted += 1
            if isinstance(admission, Waiting):
                self._lanes.add(_lane_of(entry, admission), admission.seq)
            elif isinstance(admission, Record):
                self._accounts.earlier += 1
                await self._report(admission, self._accounts.articles)

    async def _close_container(self, closed: ContainerClosed) -> None:
        container = self._containers.pop(closed.id, None)
        if container is None:
            return  # It was a repeat, and is counted as one.
        failure = None
        if closed.problem:
            job = Job(Input(closed.id, container.opened.name), Step.READ)
            failure = await self._diagnosed(failure_record(job, closed.problem, self._settings))
        outcome = ContainerOutcome(container.admitted, container.repeats, closed.skipped, failure)
        await self._in_ledger(commit_container, container.seq, outcome)
        self._accounts.skipped.update(closed.skipped)
        if failure:
            await self._report(failure, self._accounts.containers)
        else:
            self._accounts.containers.count(Status.OK)

    def _start_what_fits(self) -> None:
        while taken := self._lanes.take():
            self._tasks.create_task(self._see_through(*taken))

    async def _see_through(self, lane: str, seq: int) -> None:
        record = None
        while record is None:
            match await self._claim(seq):
                case Claim() as claimed:
                    outcome = await self._outcome_of(claimed)
                    record = await self._commit((seq, replace(outcome, record=await self._diagnosed(outcome.record))))
                case Record() as finished_elsewhere:
                    record = finished_elsewhere
                case None:
                    await asyncio.sleep(_HELD_ELSEWHERE_POLL_SECONDS)
        await self._report(record, self._accounts.articles)
        self._lanes.done(lane)
        self._finished_one.set()
        self._start_what_fits()

    async def _outcome_of(self, claimed: Claim) -> Outcome:
        if claimed.earlier_claims < _DEATHS_BEFORE_FAILING:
            return await self._line.work_on(claimed.input)
        observed = f"{claimed.earlier_claims} runs died while they had this input in hand."
        problem = Problem(Reason.WORKER_CRASHED, [observed], ["Getting this input may be what kills them."])
        step = Step.FETCH if needs_network(claimed.input) else Step.READ
        return Outcome(failure_record(Job(claimed.input, step), problem, self._settings))

    async def _diagnosed(self, record: Record) -> Record:
        return (await self._canary()).diagnose(record) if _calls_for_canary(record) else record

    async def _canary(self) -> Canary:
        async with self._canary_turn:
            if self._progress.canary is None:
                self._progress.canary = canary = await send_canary(self._settings, self._line.pool)
                log.log(logging.INFO if canary.passed else logging.ERROR, "%s", canary)
            return self._progress.canary

    async def _report(self, record: Record, tally: Tally) -> None:
        if _calls_for_canary(record):
            await self._canary()  # Also for a failure from an earlier run: this run's verdict needs today's canary.
        tally.count(record.status)
        if fault := record.fault:
            self._accounts.faults[record.status, fault.stage, fault.reason] += 1
        why = f" {fault.stage}/{fault.reason}" if fault else ""
        log.log(
            logging.WARNING if fault else logging.INFO, "%s%s %r %s", record.status, why, record.input, record.counts
        )
        await self._emit(record)


def _lane_of(item: Input, waiting: Waiting) -> str:
    if waiting.open_claims >= _DEATHS_BEFORE_GOING_ALONE:
        return ALONE
    return (host_of(item.url) if item.url and needs_network(item) else None) or LOCAL


def _calls_for_canary(record: Record) -> bool:
    return record.status is Status.FAILED or bool(record.fault and record.fault.reason is Reason.INTERNAL_ERROR)
