"""Sees one ticket through: claims its input, sends it down the line, and commits what comes out."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from parcferme.analyse.records import Job, failure_record
from parcferme.model.capture import Step
from parcferme.model.outcome import Outcome
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import Record, Status
from parcferme.run.batcher import Batcher
from parcferme.run.canary import Canary, send_canary
from parcferme.run.changes import changes_between
from parcferme.run.line import Fetched, Line, needs_network
from parcferme.run.progress import Done
from parcferme.run.tasks import first_error
from parcferme.store.canaries import note_canary
from parcferme.store.claims import Claim, claim, stored
from parcferme.store.commits import commit
from parcferme.store.retention import pruned_at
from parcferme.store.rows import Ticket
from parcferme.store.store import Store

T = TypeVar("T")

log = logging.getLogger("parcferme")

_COMMIT_LINGER_SECONDS = 0.03
_HELD_ELSEWHERE_POLL_SECONDS = 0.5
_DEATHS_BEFORE_FAILING = 5


class Desk:
    def __init__(self, store: Store, run: str, line: Line, ledger_thread: ThreadPoolExecutor) -> None:
        self.store, self.run, self.line, self._ledger_thread = store, run, line, ledger_thread
        self.claims = Batcher(partial(claim, store, run), ledger_thread, 0)
        self.commits = Batcher(partial(commit, store, run), ledger_thread, _COMMIT_LINGER_SECONDS)
        self.canary: Canary | None = None
        self._canary_turn = asyncio.Lock()

    async def in_ledger(self, call: Callable[..., T], *arguments: object) -> T:
        """Call `call(store, *arguments)` on the one thread that writes to the ledger."""
        return await asyncio.get_running_loop().run_in_executor(self._ledger_thread, call, self.store, *arguments)

    async def see_through(self, ticket: Ticket) -> Done | Fetched:
        """A container comes back still claimed, to be read."""
        while True:
            claimed = await self._claimed(ticket)
            if isinstance(claimed, Record):
                return Done(claimed)
            outcome = await self._outcome_of(claimed)
            if isinstance(outcome, Fetched):
                return outcome
            outcome = replace(outcome, record=await self.diagnosed(outcome.record))
            if committed := await self.commits((ticket.seq, outcome)):
                return Done(committed.record, kept=committed.kept)

    async def replay(self, ticket: Ticket, *, dry_run: bool) -> Done | str:
        """Without bytes to replay, the reason for the skip. A record that would not change is left as it is."""
        before = await asyncio.to_thread(stored, self.store, ticket)
        if before is None or not before.pages:
            raw = before.record.raw if before else None
            when = await asyncio.to_thread(pruned_at, self.store, raw.sha256) if raw else None
            return "raw_bytes_pruned" if when else "no_raw_bytes"
        outcome = await self.line.replay(before.input, before.pages)
        changes = changes_between(before.record, outcome.record)
        if not changes:
            return Done(before.record)
        record = await self.diagnosed(outcome.record)
        if not dry_run:
            if isinstance(claimed := await self._claimed(ticket), Record):
                return Done(claimed)  # Another run has just given it a newer outcome than these bytes can.
            committed = await self.commits((ticket.seq, replace(outcome, record=record, replayed=True)))
            if committed is None:
                return await self.replay(ticket, dry_run=dry_run)
            record = committed.record
        return Done(record, changes=changes)

    async def diagnosed(self, record: Record) -> Record:
        """The first failure sends the canary; its result is part of every failure's diagnosis."""
        canary = await self.canary_for(record)
        return canary.diagnose(record) if canary else record

    async def canary_for(self, record: Record) -> Canary | None:
        if record.status is not Status.FAILED and not (record.fault and record.fault.reason is Reason.INTERNAL_ERROR):
            return None
        async with self._canary_turn:
            if self.canary is None:
                self.canary = canary = await send_canary(self.line.settings, self.line.pool)
                log.log(logging.INFO if canary.passed else logging.ERROR, "%s", canary)
                await self.in_ledger(note_canary, canary.passed, canary.stage, str(canary))
            return self.canary

    async def _claimed(self, ticket: Ticket) -> Claim | Record:
        while (answer := await self.claims(ticket)) is None:
            await asyncio.sleep(_HELD_ELSEWHERE_POLL_SECONDS)
        return answer

    async def _outcome_of(self, claimed: Claim) -> Outcome | Fetched:
        if claimed.earlier_claims < _DEATHS_BEFORE_FAILING:
            return await self.line.work_on(claimed.input, claimed.earlier_capture)
        observed = f"{claimed.earlier_claims} runs died while they had this input in hand."
        problem = Problem(Reason.WORKER_CRASHED, [observed], ["Getting this input may be what kills them."])
        step = Step.FETCH if needs_network(claimed.input) else Step.READ
        return Outcome(failure_record(Job(claimed.input, step), problem, self.line.settings))


@asynccontextmanager
async def open_desk(store: Store, run: str, line: Line) -> AsyncIterator[Desk]:
    # Leaving this block waits for the transaction in flight, so that the run can be ended after it.
    with ThreadPoolExecutor(1, "parcferme-ledger") as ledger_thread:
        desk = Desk(store, run, line, ledger_thread)
        async with first_error() as tasks:
            batching = [tasks.create_task(desk.claims.serve()), tasks.create_task(desk.commits.serve())]
            yield desk
            for task in batching:
                task.cancel()
