"""Admits what the readers find, and keeps each container's account of its children."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import dataclass, replace

from parcferme.analyse.records import Job, failure_record
from parcferme.engine.intake import batches
from parcferme.engine.processor import Processor
from parcferme.engine.progress import RunOptions
from parcferme.engine.scraper import Fetched
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import ContainerClosed, ContainerOpened, Entry, Input
from parcferme.model.outcome import Accounts, ContainerOutcome
from parcferme.model.record import Record, Status
from parcferme.sources.base.fan_out import FanOut
from parcferme.store.ledger.rows import Ticket
from parcferme.store.writes.admission import Admission, RedoPolicy, admit, new_batch_id, take_up
from parcferme.store.writes.commits import commit_container

_MOST_SKIPPED_LINES = 1000  # Held for a run's accounts. The ledger keeps each container's own.


@dataclass(frozen=True, slots=True)
class Admitted:
    """The result of admitting one batch of entries."""

    tickets: list[Ticket]
    earlier: list[Record]
    """The stored records of articles that need no work."""
    failed_containers: list[Record]


@dataclass
class _Container:
    seq: int
    input: Input
    kind: str
    capture: Capture | None = None
    admitted: int = 0
    new: int = 0
    repeats: int = 0


class Admitter:
    """Admits one stream of entries and updates `accounts`. The caller counts the returned records' statuses."""

    def __init__(self, processor: Processor, accounts: Accounts, options: RunOptions) -> None:
        self._processor, self._accounts, self._options = processor, accounts, options
        settings = processor.settings
        # A watch would pay a failing model for the same article at every poll.
        self._redo = RedoPolicy(settings.refresh, options.retry_passing, None if options.only_new else settings.tier)
        self._open: dict[str, _Container] = {}

    def open_fetched(self, ticket: Ticket, fetched: Fetched, fan_out: FanOut) -> Iterator[Entry]:
        """The entries of a container that came over the network."""
        from parcferme.sources.remote import read_fetched

        if not ticket.is_container:
            self._accounts.articles.admitted -= 1
            self._accounts.containers.admitted += 1
        item = fetched.input
        self._open[item.id] = _Container(ticket.seq, item, fetched.kind, fetched.capture)
        for entry in read_fetched(item, fetched.capture, fetched.kind, self._processor.settings, fan_out):
            if fetched.problem and isinstance(entry, ContainerClosed) and entry.id == item.id:
                entry = replace(entry, problem=fetched.problem)
            yield entry

    async def admit(self, entries: Iterator[Entry | Ticket]) -> AsyncGenerator[Admitted, None]:
        processor = self._processor
        async with aclosing(batches(entries)) as arriving:
            async for batch in arriving:
                new = [entry for entry in batch if isinstance(entry, Input | ContainerOpened)]
                terms = (self._redo, not self._options.only_new, new_batch_id())
                answers = await processor.in_ledger(admit, processor.run, new, *terms) if new else []
                if answers and self._options.admitted:
                    await processor.in_ledger(self._options.admitted, sorted({answer.seq for answer in answers}))
                admissions = iter(answers)
                tickets = [entry for entry in batch if isinstance(entry, Ticket)]
                unmet = await processor.in_ledger(take_up, processor.run, tickets, new_batch_id()) if tickets else set()
                admitted = Admitted([], [], [])
                for entry in batch:
                    if isinstance(entry, Ticket):
                        # Skip a waiting input that this run has already admitted from a container.
                        if entry.seq in unmet or entry.latest:
                            self._queue(entry, admitted)
                    elif isinstance(entry, ContainerClosed):
                        await self._close(entry, admitted)
                    else:
                        self._enter(entry, next(admissions), admitted)
                yield admitted

    def _queue(self, ticket: Ticket, admitted: Admitted) -> None:
        (self._accounts.containers if ticket.is_container else self._accounts.articles).admitted += 1
        admitted.tickets.append(ticket)

    def _enter(self, entry: Input | ContainerOpened, admission: Admission, admitted: Admitted) -> None:
        ticket, is_repeat = admission.ticket, not (admission.ticket or admission.decided)
        if parent := self._open.get(entry.container or ""):
            parent.repeats += is_repeat
            parent.admitted += not is_repeat
            parent.new += admission.is_new
        self._accounts.repeats += is_repeat
        self._accounts.earlier += admission.decided
        self._accounts.other_tier += admission.tier not in (None, self._processor.settings.tier)
        if admission.record:
            self._accounts.articles.admitted += 1
            admitted.earlier.append(admission.record)
        elif ticket and isinstance(entry, ContainerOpened):
            self._accounts.containers.admitted += 1
            self._open[entry.id] = _Container(ticket.seq, Input(entry.id, entry.name), entry.kind)
        elif ticket:
            self._queue(ticket, admitted)

    async def _close(self, closed: ContainerClosed, admitted: Admitted) -> None:
        container, processor = self._open.pop(closed.id, None), self._processor
        if container is None:
            return  # It was a repeat, and is counted as one.
        capture, failure = container.capture, None
        if closed.problem:
            job = Job(container.input, capture.step if capture else Step.READ, (capture,) if capture else ())
            failure = await processor.diagnosed(failure_record(job, closed.problem, processor.settings))
        counts = (container.admitted, container.new, container.repeats, dict(closed.skipped))
        outcome = ContainerOutcome(container.kind, *counts, failure, capture, closed.skipped_lines)
        await processor.in_ledger(commit_container, processor.run, container.seq, outcome)
        self._accounts.skipped.update(closed.skipped)
        self._accounts.skipped_lines += closed.skipped_lines[: _MOST_SKIPPED_LINES - len(self._accounts.skipped_lines)]
        if failure:
            admitted.failed_containers.append(failure)
        else:
            self._accounts.containers.count(Status.OK)
