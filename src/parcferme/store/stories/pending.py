"""Reads the queue of inputs that have to be grouped."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, select

from parcferme.store.ledger.database import Database
from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.story_tables import story_queue
from parcferme.store.ledger.tables import ARTICLE, WAITING, captures, inputs, outcomes, records
from parcferme.store.store import Store

_LOCK = 0x73746F72  # Any number that all our processes agree on.
_BEFORE_STORIES = 0
"""In place of an outcome, marks the rows that the migration queued."""


@dataclass(frozen=True, slots=True)
class Reach:
    """Which of the queued inputs to take."""

    through: int | None = None
    """The last input's number."""
    backlog: bool = True
    """Whether to take those from before the store had stories."""
    overtaking: bool = True
    """Whether to take those that were admitted after an input that is still waiting."""


@dataclass(slots=True)
class Pending:
    input: int
    record_id: str
    outcome: int | None
    """The current one; None if the input has none, or is not an article."""
    site: str
    profile: bytes | None = None
    rows: tuple[int, ...] = ()
    """Its rows in the queue."""


def last_queued(store: Store) -> int | None:
    return store.database.scalar(select(func.max(story_queue.c.input)))


def take_turn(database: Database, connection: Connection) -> None:
    """One process groups at a time, or two could each start a story for one event. SQLite has one writer anyway."""
    if not database.is_sqlite:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))


def pending(connection: Connection, reach: Reach, most: int) -> list[Pending]:
    """In order of admission."""
    first = select(story_queue.c.input).order_by(story_queue.c.input).limit(most)
    if reach.through is not None:
        first = first.where(story_queue.c.input <= reach.through)
    if not reach.backlog:
        first = first.where(story_queue.c.outcome.is_distinct_from(_BEFORE_STORIES))
    if not reach.overtaking and (waiting := connection.scalar(_FIRST_WAITING)):
        first = first.where(story_queue.c.input < waiting)
    found: dict[int, Pending] = {}
    for row in connection.execute(_QUEUED.where(story_queue.c.input.in_(first))):
        outcome = row.current if row.kind == ARTICLE else None
        each = found.setdefault(row.input, Pending(row.input, row.id, outcome, row.source or ""))
        each.rows += (row.seq,)
        if outcome and row.outcome == outcome:
            each.profile = row.profile
    return list(found.values())


def stored_outcomes(database: Database, connection: Connection, wanted: Collection[int]) -> Sequence[AnyRow]:
    """For each of these outcomes, its `record` and its input's `details`."""
    stored = (
        select(outcomes.c.seq, outcomes.c.decided_at, records.c.record, inputs.c.details)
        .join_from(outcomes, records, records.c.outcome == outcomes.c.seq)
        .join(inputs, inputs.c.seq == outcomes.c.input)
    )
    return connection.execute(stored.where(database.among(outcomes.c.seq, wanted))).all()


def capture_of(connection: Connection, outcome: int, digest: str) -> Any | None:
    """The details of one of an outcome's captures."""
    wanted = select(captures.c.details).where(captures.c.outcome == outcome, captures.c.sha256 == digest)
    return connection.scalar(wanted.limit(1))


def dequeue(database: Database, connection: Connection, done: Sequence[Pending]) -> None:
    rows = [row for each in done for row in each.rows]
    connection.execute(delete(story_queue).where(database.among(story_queue.c.seq, rows)))


_FIRST_WAITING = (
    select(inputs.c.seq).where(inputs.c.state == WAITING, inputs.c.kind == ARTICLE).order_by(inputs.c.seq).limit(1)
)
_QUEUED = (
    select(story_queue, inputs.c.id, inputs.c.kind, inputs.c.outcome.label("current"))
    .add_columns(outcomes.c.source)
    .join_from(story_queue, inputs, inputs.c.seq == story_queue.c.input)
    .outerjoin(outcomes, outcomes.c.seq == inputs.c.outcome)
    .order_by(story_queue.c.input, story_queue.c.seq)
)
