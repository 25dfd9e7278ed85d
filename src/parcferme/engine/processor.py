"""Processes one ticket: claims its input, scrapes it, and commits the outcome."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from parcferme.analyse.records import Job, failure_record
from parcferme.engine.batcher import Batcher
from parcferme.engine.canary import Canary, send_canary
from parcferme.engine.changes import changes_between, findings_digest
from parcferme.engine.outages import notify, retrying
from parcferme.engine.pool import worker_count
from parcferme.engine.progress import Done, RunOptions
from parcferme.engine.scraper import Fetched, Scraper, needs_network
from parcferme.model.capture import DamagedCapture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Entry, Given
from parcferme.model.outcome import Outcome
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import Record, Status
from parcferme.sources.read import read_inputs
from parcferme.store.ledger.rows import SUPPLIED_BYTES_LOST, TIERS, Ticket
from parcferme.store.store import Store
from parcferme.store.writes.canaries import note_canary
from parcferme.store.writes.claims import Claim, Stored, claim, stored
from parcferme.store.writes.commits import Committed, commit

T = TypeVar("T")

log = logging.getLogger("parcferme")

_LOCAL_INPUTS_PER_WORKER = 48
_LINGER_SECONDS = 0.03
_HELD_ELSEWHERE_POLL_SECONDS = 0.5
_DEATHS_BEFORE_FAILING = 5


class Processor:
    def __init__(self, store: Store, run: str, scraper: Scraper) -> None:
        self.store, self.run, self.scraper, self.settings = store, run, scraper, scraper.settings
        self._ledger_thread = ThreadPoolExecutor(1, "parcferme-ledger")
        self.claims: Batcher[Ticket, Claim | Record | None] = Batcher(
            partial(self.in_ledger, partial(claim, packed=True), run), 0
        )
        self.commits: Batcher[tuple[int, Outcome], Committed | None] = Batcher(
            partial(self.in_ledger, commit, run), _LINGER_SECONDS, needed=scraper.pool.short_of_work
        )
        self._stored: Batcher[Ticket, Stored | None] = Batcher(
            partial(self.in_ledger, stored), _LINGER_SECONDS, needed=scraper.pool.short_of_work
        )
        self._batchers: list[Batcher[Any, Any]] = [self.claims, self.commits, self._stored]
        self.canary: Canary | None = None
        self._canary_turn = asyncio.Lock()

    @property
    def local_width(self) -> int:
        """How many local inputs to run at once: enough to keep the workers busy during a commit."""
        return _LOCAL_INPUTS_PER_WORKER * worker_count(self.settings)

    def read(self, inputs: Iterable[Given]) -> Iterator[Entry]:
        return read_inputs(inputs, self.settings)

    def close(self) -> None:
        for batcher in self._batchers:
            batcher.cancel()
        self._ledger_thread.shutdown()  # Waits for the transaction in flight, so the run can be ended after it.

    async def in_ledger(self, call: Callable[..., T], *arguments: object) -> T:
        """Call `call(store, *arguments)` on the thread that writes to the ledger, retrying during an outage."""
        return await retrying(partial(call, self.store, *arguments), self.settings.patience, self._ledger_thread)

    async def work_on(self, ticket: Ticket, options: RunOptions) -> Done | Fetched | str:
        if options.replay:
            return await self.replay(ticket, options)
        if ticket.redo and isinstance(redone := await self.replay(ticket, options), Done):
            return redone
        return await self.process(ticket)

    async def process(self, ticket: Ticket, problem: Problem | None = None) -> Done | Fetched:
        """A container is returned still claimed, for the caller to read. With a `problem`, the input just fails."""
        while True:
            claimed = await self._claimed(ticket)
            if isinstance(claimed, Record):
                return Done(claimed)
            if problem:
                claimed = replace(claimed, input=replace(claimed.input, problem=problem))
            try:
                outcome = await self._outcome_of(claimed)
            except DamagedCapture:
                lost = replace(claimed.input, capture=None, problem=problem or SUPPLIED_BYTES_LOST)
                outcome = await self._outcome_of(replace(claimed, input=lost))
            if isinstance(outcome, Fetched):
                return outcome
            record, was_supplied = await self.diagnosed(outcome.record), claimed.input.capture is not None
            outcome = replace(outcome, record=record, tier=self.settings.tier, from_store=was_supplied)
            if committed := await self.commits((ticket.seq, outcome)):
                return Done(committed.record, kept=committed.kept)

    async def replay(self, ticket: Ticket, options: RunOptions) -> Done | str:
        """Analyse the stored bytes again; if there are none, return why. A record that would not change is left."""
        settings = self.settings
        before = await self._stored(ticket)
        if before is None or not before.pages:
            from parcferme.store.upkeep.retention import pruned_at

            raw = before.record.raw if before else None
            when = await asyncio.to_thread(pruned_at, self.store, raw.sha256) if raw else None
            return "raw_bytes_pruned" if when else "no_raw_bytes"
        if before.record.sheet and TIERS.index(before.tier) > TIERS.index(settings.tier) and not options.may_lower_tier:
            return f"made_by_tier_{before.tier}"
        known = findings_digest(before.record) if before.tier == settings.tier else None
        outcome = await self.scraper.replay(before.input, before.pages, offline=options.replay, known=known)
        if outcome is None:
            return Done(before.record)
        if before.record.sheet and (why := _model_failure(outcome.record)):
            notify(f"The {settings.tier} tier gave no sheet, so the stored one stands: {why}")
            return Done(before.record, kept=True)
        changes = changes_between(before.record, outcome.record)
        if not changes and before.tier == settings.tier:
            return Done(before.record)
        record = amended(await self.diagnosed(outcome.record), withdrawn=before.record.withdrawn)
        if not options.dry_run:
            if isinstance(claimed := await self._claimed(ticket), Record):
                return Done(claimed)  # Another run has just given it a newer outcome.
            outcome = replace(outcome, record=record, replayed=True, tier=settings.tier, from_store=True)
            if (committed := await self.commits((ticket.seq, outcome))) is None:
                return await self.replay(ticket, options)
            record = committed.record
        return Done(record, changes=changes)

    async def diagnosed(self, record: Record) -> Record:
        """The first failure sends the canary; its result is part of every failure's diagnosis."""
        canary = await self.canary_for(record)
        return canary.diagnose(record) if canary else record

    async def canary_for(self, record: Record) -> Canary | None:
        if record.status is not Status.FAILED and not (record.fault and record.fault.reason is Reason.INTERNAL_ERROR):
            return None
        return await self.sent_canary()

    async def sent_canary(self) -> Canary:
        async with self._canary_turn:
            if self.canary is None:
                self.canary = canary = await self._send_canary()
                log.log(logging.INFO if canary.passed else logging.ERROR, "%s", canary)
            return self.canary

    async def _send_canary(self) -> Canary:
        canary = await send_canary(self.settings, self.scraper.pool)
        await self.in_ledger(note_canary, canary.passed, canary.stage, str(canary))
        return canary

    async def _claimed(self, ticket: Ticket) -> Claim | Record:
        while (answer := await self.claims(ticket)) is None:
            await asyncio.sleep(_HELD_ELSEWHERE_POLL_SECONDS)
        return answer

    async def _outcome_of(self, claimed: Claim) -> Outcome | Fetched:
        if claimed.earlier_claims < _DEATHS_BEFORE_FAILING:
            return await self.scraper.work_on(claimed.input, claimed.earlier_capture)
        observed = f"{claimed.earlier_claims} runs died while they had this input in hand."
        problem = Problem(Reason.WORKER_CRASHED, [observed], ["Getting this input may be what kills them."])
        step = Step.FETCH if needs_network(claimed.input) else Step.READ
        return Outcome(failure_record(Job(claimed.input, step), problem, self.settings))


def _model_failure(record: Record) -> str | None:
    """What was observed, if the encoder or the language model gave no usable answer."""
    last = record.attempts[-1]
    has_failed = last.outcome in (Reason.MODEL_ERROR, Reason.SCHEMA_MISMATCH)
    return " ".join(record.fault.observed) if has_failed and record.fault else None
