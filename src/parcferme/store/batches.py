"""Batches in the ledger. A batch only names its inputs, so its counts are always those of their current state."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, delete, func, insert, select, update

from parcferme.formats.masking import masked
from parcferme.model.outcome import Accounts
from parcferme.model.record import Status
from parcferme.store.ledger.rows import AnyRow, Ticket, ticket_for
from parcferme.store.ledger.tables import ARTICLE, WAITING, batch_inputs, batch_parts, batches, inputs, outcomes
from parcferme.store.queries.records import paged
from parcferme.store.queries.reports import Account
from parcferme.store.store import Store

_IS_ARTICLE = inputs.c.kind == ARTICLE
_IS_FETCHED_CONTAINER = ~_IS_ARTICLE & inputs.c.url.is_not(None)
# An input whose retry has not ended yet is waiting, as far as this batch is concerned.
_STATE = case((batch_inputs.c.retry_of == inputs.c.latest, WAITING), else_=inputs.c.state)
_CHILD, _HOLDER = inputs.alias(), batch_inputs.alias()


@dataclass(frozen=True, slots=True)
class Part:
    """One file, pasted text or JSON body of a batch."""

    kind: Literal["file", "pasted", "json"]
    name: str
    body: bytes


@dataclass(frozen=True, slots=True)
class PassedOver:
    """The entries that did not become inputs of their own."""

    repeats: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    skipped_lines: list[str] = field(default_factory=list)

    def plus(self, accounts: Accounts) -> "PassedOver":
        lines = list(dict.fromkeys([*self.skipped_lines, *map(masked, accounts.skipped_lines)]))
        return PassedOver(self.repeats + accounts.repeats, dict(Counter(self.skipped) + accounts.skipped), lines)


@dataclass(frozen=True, slots=True)
class Batch:
    id: str
    name: str
    submitted: int
    """How many inputs were handed in. Feeds among them may bring more."""
    submitted_at: datetime
    finished_at: datetime | None
    articles: Account
    containers: Account
    retryable: int
    """Its failed and waiting inputs, less the uploads, which have to be handed in again."""
    passed_over: PassedOver
    error: str | None = None
    """Why it stopped early. Only the server that ran it knows."""

    @property
    def state(self) -> Literal["running", "finished", "stopped"]:
        return "finished" if self.finished_at else "stopped" if self.error else "running"


def create_batch(
    store: Store, batch: str, name: str, submitted: int, parts: Sequence[Part], retries: Sequence[Ticket]
) -> None:
    row = {"id": batch, "name": name, "submitted": submitted, "passed_over": asdict(PassedOver())}
    with store.database.writing() as connection:
        connection.execute(insert(batches).values(**row, submitted_at=store.clock()))
        if parts:
            rows = [{"batch": batch, "position": position, **asdict(part)} for position, part in enumerate(parts)]
            connection.execute(insert(batch_parts), rows)
        if retries:
            rows = [{"batch": batch, "input": ticket.seq, "retry_of": ticket.latest} for ticket in retries]
            connection.execute(insert(batch_inputs), rows)


def reopen_batch(store: Store, batch: str, retries: Sequence[Ticket]) -> None:
    member = update(batch_inputs).where(batch_inputs.c.batch == batch, batch_inputs.c.input == bindparam("seq"))
    with store.database.writing() as connection:
        connection.execute(update(batches).where(batches.c.id == batch).values(finished_at=None))
        if retries:
            connection.execute(member, [{"seq": ticket.seq, "retry_of": ticket.latest} for ticket in retries])


def add_inputs(store: Store, seqs: Sequence[int], *, batch: str) -> None:
    """The stories of a failed feed that `batch` retries also join the other batches that hold that feed."""
    inherited = (
        _members([batch], _HOLDER.c.batch, _CHILD.c.seq)
        .join(outcomes, outcomes.c.seq == batch_inputs.c.retry_of)
        .join(_CHILD, _CHILD.c.container == inputs.c.id)
        .join(_HOLDER, _HOLDER.c.input == inputs.c.seq)
        .where(_IS_FETCHED_CONTAINER, _CHILD.c.seq.in_(seqs), outcomes.c.status == Status.FAILED)
    )
    with store.database.writing() as connection:
        pairs = {(batch, seq) for seq in seqs} | {(row.batch, row.seq) for row in connection.execute(inherited)}
        if rows := [{"batch": owner, "input": seq} for owner, seq in sorted(pairs)]:
            connection.execute(store.database.insert_new(batch_inputs), rows)


def finish_batch(store: Store, batch: str, accounts: Accounts) -> None:
    """Safe to repeat: only the first call counts."""
    unfinished = (batches.c.id == batch, batches.c.finished_at.is_(None))
    with store.database.writing() as connection:
        if (before := connection.scalar(select(batches.c.passed_over).where(*unfinished))) is not None:
            ending = {"finished_at": store.clock(), "passed_over": asdict(PassedOver(**before).plus(accounts))}
            connection.execute(update(batches).where(*unfinished).values(ending))
            connection.execute(delete(batch_parts).where(batch_parts.c.batch == batch))


def forget_batch(store: Store, batch: str) -> None:
    """Its inputs and their records stay."""
    with store.database.writing() as connection:
        for column in (batch_inputs.c.batch, batch_parts.c.batch, batches.c.id):
            connection.execute(delete(column.table).where(column == batch))


def unfinished_batches(store: Store) -> dict[str, int]:
    """How many inputs each was handed, oldest first."""
    unfinished = select(batches.c.id, batches.c.submitted).where(batches.c.finished_at.is_(None))
    return {row.id: row.submitted for row in store.database.rows(unfinished.order_by(batches.c.seq))}


def parts_of(store: Store, batch: str) -> list[Part]:
    kept = select(batch_parts).where(batch_parts.c.batch == batch).order_by(batch_parts.c.position)
    return [Part(row.kind, row.name, row.body) for row in store.database.rows(kept)]


def tickets_due(store: Store, batch: str) -> Iterator[Ticket]:
    """Containers come last, or a feed could report a story's old failure before that story's own retry."""
    for kind in (_IS_ARTICLE, _IS_FETCHED_CONTAINER):
        yield from map(ticket_for, paged(store, _members([batch], *inputs.c).where(kind, _STATE == WAITING)))


def find_batch(store: Store, batch: str) -> Batch | None:
    with store.database.reading() as connection:
        found = _counted(connection, connection.execute(select(batches).where(batches.c.id == batch)).all())
    return found[0] if found else None


def newest_batches(store: Store, *, before: str | None, limit: int) -> list[Batch]:
    """`before` is the id of a batch."""
    newest = select(batches).order_by(batches.c.seq.desc()).limit(limit)
    if before is not None:
        last_seen = select(batches.c.seq).where(batches.c.id == before).correlate(None)
        newest = newest.where(batches.c.seq < last_seen.scalar_subquery())
    with store.database.reading() as connection:
        return _counted(connection, connection.execute(newest).all())


def record_ids(store: Store, batch: str, limit: int) -> list[str]:
    """In the order in which they were decided. A container that was read whole has no record."""
    has_record = (_STATE != WAITING) & (_IS_ARTICLE | (inputs.c.state != Status.OK))
    ids = _members([batch], inputs.c.id).where(has_record).order_by(inputs.c.outcome).limit(limit)
    return store.database.scalars(ids)


def count_earlier(store: Store, batch: Batch) -> int:
    """Count the batch's articles that were last read before it was submitted."""
    newest = _members([batch.id], func.count()).join(outcomes, outcomes.c.seq == inputs.c.latest)
    earlier = newest.where(_IS_ARTICLE, _STATE != WAITING, outcomes.c.decided_at < batch.submitted_at)
    return store.database.count(earlier)


def _members(ids: Sequence[str], *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    joined = batch_inputs.join(inputs, inputs.c.seq == batch_inputs.c.input)
    return select(*columns).select_from(joined).where(batch_inputs.c.batch.in_(ids))


def _counted(connection: Connection, rows: Sequence[AnyRow]) -> list[Batch]:
    keys = (_IS_ARTICLE.label("is_article"), _IS_FETCHED_CONTAINER.label("is_fetched"), _STATE.label("state"))
    members = _members([row.id for row in rows], batch_inputs.c.batch, *keys).subquery()
    states: defaultdict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    retryable: Counter[str] = Counter()
    for group in connection.execute(select(*members.c, func.count().label("total")).group_by(*members.c)):
        states[group.batch, group.is_article][group.state] += group.total
        if (group.is_article or group.is_fetched) and group.state in (Status.FAILED, WAITING):
            retryable[group.batch] += group.total
    return [
        Batch(
            *(row.id, row.name, row.submitted, row.submitted_at, row.finished_at),
            articles=Account.of(states[row.id, True]),
            containers=Account.of(states[row.id, False]),
            retryable=retryable[row.id],
            passed_over=PassedOver(**row.passed_over),
        )
        for row in rows
    ]
