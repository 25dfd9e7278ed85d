"""Prunes old raw bytes. Records and the ledger's rows stay.

The blobs of outcomes that have expired since the last call are queued. A queued blob is removed unless something
still needs it. Each step is committed before the next, so a kill loses nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, and_, delete, exists, func, or_, select, true, update

from parcferme.formats.times import utc_now
from parcferme.model.record import Status
from parcferme.settings.schema import Settings
from parcferme.store.blobs.base import PREFIXES
from parcferme.store.ledger.tables import (
    WAITING,
    captures,
    input_blobs,
    inputs,
    outcomes,
    prune_cursors,
    prune_queue,
    pruned,
    runs,
)
from parcferme.store.queries.records import paged
from parcferme.store.store import Store

_BATCH_ROWS = 500
_SWEPT_BLOBS_PER_CALL = 5000
_COMMIT_GRACE = timedelta(hours=1)  # Far longer than a live run takes from writing bytes to pointing at them.
_IS_GOOD = outcomes.c.status == Status.OK
_IS_DUE = inputs.c.due_at.is_not(None)


def prune(store: Store, settings: Settings) -> int:
    """Returns how many blobs were removed. Without `keep_raw` it does nothing."""
    if settings.keep_raw is None:
        return 0
    began, now = utc_now(), store.clock()
    _index_inputs(store)
    _queue_expired(store, "good", _IS_GOOD, now - settings.keep_raw)
    young = [and_(_IS_GOOD, outcomes.c.decided_at > now - settings.keep_raw)]
    if settings.keep_failed_raw is None:
        young.append(~_IS_GOOD)
    else:
        _queue_expired(store, "failed", ~_IS_GOOD, now - settings.keep_failed_raw)
        young.append(and_(~_IS_GOOD, outcomes.c.decided_at > now - settings.keep_failed_raw))
    _queue_returned(store)
    return _prune_queued(store, or_(*young), began)


def pruned_at(store: Store, digest: str, capture_seq: int | None = None) -> datetime | None:
    """Return when a missing blob was pruned, or None if it was lost. `capture_seq` defaults to the newest."""
    newest = select(func.coalesce(func.max(captures.c.seq), 0)).where(captures.c.sha256 == digest).scalar_subquery()
    covers = pruned.c.through >= (newest if capture_seq is None else capture_seq)
    return store.database.scalar(select(pruned.c.pruned_at).where(pruned.c.sha256 == digest, covers))


def referred_blobs(details: Mapping[str, Any]) -> list[str]:
    """The bytes that came with an input: its own, and a feed's copy of the story."""
    references = (details.get("capture"), details.get("listed", {}).get("full_text"))
    return [reference["sha256"] for reference in references if reference]


def _index_inputs(store: Store) -> None:
    """New inputs, and waiting ones, whose details may have changed."""
    last = store.database.settled_seq(inputs)
    with store.database.reading() as connection:
        after = _cursor(connection, "inputs")
    batch: list[dict[str, Any]] = []
    for wanted in (inputs.c.seq > after, inputs.c.state == WAITING, _IS_DUE):
        for row in paged(store, select(inputs.c.seq, inputs.c.details).where(wanted)):
            batch += [{"sha256": digest, "input": row.seq} for digest in referred_blobs(row.details)]
            if len(batch) >= _BATCH_ROWS:
                store.database.write(store.database.insert_new(input_blobs), batch)
                batch = []
    with store.database.writing() as connection:
        _add(store, connection, input_blobs, batch)
        _move_cursor(store, connection, "inputs", last)


def _queue_expired(store: Store, name: str, kind: ColumnElement[bool], cutoff: datetime) -> None:
    while True:
        with store.database.writing() as connection:
            following = select(outcomes.c.seq, outcomes.c.decided_at).where(outcomes.c.seq > _cursor(connection, name))
            rows = connection.execute(following.order_by(outcomes.c.seq).limit(_BATCH_ROWS)).all()
            old = list(takewhile(lambda row: row.decided_at <= cutoff, rows))
            if not old:
                return
            chosen = and_(outcomes.c.seq.between(old[0].seq, old[-1].seq), kind)
            digests = set(connection.scalars(select(captures.c.sha256).join(outcomes).where(chosen)))
            for details in connection.scalars(select(inputs.c.details).join(outcomes).where(chosen)):
                digests.update(referred_blobs(details))
            _enqueue(store, connection, digests)
            _move_cursor(store, connection, name, old[-1].seq)


def _queue_returned(store: Store) -> None:
    """Reading an archive or feed again puts pruned bytes back with no new outcome. Each call checks a few prefixes."""
    with store.database.reading() as connection:
        if connection.scalar(select(pruned.c.sha256).limit(1)) is None:
            return
        start = turn = _cursor(connection, "shelves")
    seen, stocked = 0, store.blobs.prefixes()
    while seen < _SWEPT_BLOBS_PER_CALL and turn < start + len(PREFIXES):
        prefix = PREFIXES[turn % len(PREFIXES)]
        digests = store.blobs.digests(prefix) if prefix in stocked else []
        seen, turn = seen + len(digests), turn + 1
        for at in range(0, len(digests), _BATCH_ROWS):
            marked = select(pruned.c.sha256).where(pruned.c.sha256.in_(digests[at : at + _BATCH_ROWS]))
            with store.database.writing() as connection:
                _enqueue(store, connection, connection.scalars(marked).all())
    with store.database.writing() as connection:
        _move_cursor(store, connection, "shelves", turn % len(PREFIXES))


def _prune_queued(store: Store, young: ColumnElement[bool], began: datetime) -> int:
    removed, after = 0, ""
    while True:
        with store.database.writing() as connection:
            queued = select(prune_queue.c.sha256).where(prune_queue.c.sha256 > after).order_by(prune_queue.c.sha256)
            digests = connection.scalars(queued.limit(_BATCH_ROWS)).all()
            if not digests:
                return removed
            # A live run may have written bytes that the ledger does not point at yet.
            is_shared = connection.scalar(select(exists().where(runs.c.ended_at.is_(None))))
            # These leave the queue: the younger outcome queues them again when it expires.
            later = _held(connection, digests, young, young)
            in_use = _held(connection, digests, _is_last_good_reply(), (inputs.c.state == WAITING) | _IS_DUE)
            free = set(digests) - later - in_use
            _mark(store, connection, free)
        limit = began - _COMMIT_GRACE if is_shared else began
        gone = {digest for digest in free if store.blobs.remove(digest, written_before=limit)}
        store.database.write(delete(prune_queue).where(prune_queue.c.sha256.in_(gone | later)))
        removed, after = removed + len(gone), digests[-1]


def _held(
    connection: Connection, digests: Sequence[str], by_outcome: ColumnElement[bool], by_input: ColumnElement[bool]
) -> set[str]:
    captured = select(captures.c.sha256).join(outcomes).where(captures.c.sha256.in_(digests), by_outcome)
    referred = (
        select(input_blobs.c.sha256)
        .join(inputs, inputs.c.seq == input_blobs.c.input)
        .outerjoin(outcomes, outcomes.c.seq == inputs.c.outcome)
        .where(input_blobs.c.sha256.in_(digests), by_input)
    )
    return {*connection.scalars(captured.distinct()), *connection.scalars(referred.distinct())}


def _is_last_good_reply() -> ColumnElement[bool]:
    """This reply is reused when the container's server says "not modified"."""
    newer, reply = outcomes.alias(), captures.alias()
    superseded = exists().where(
        newer.c.input == outcomes.c.input,
        newer.c.seq > outcomes.c.seq,
        newer.c.status == Status.OK,
        reply.c.outcome == newer.c.seq,
    )
    return and_(outcomes.c.is_article != true(), _IS_GOOD, ~superseded)


def _mark(store: Store, connection: Connection, digests: set[str]) -> None:
    if digests:
        mark = {"pruned_at": store.clock(), "through": connection.scalar(select(func.max(captures.c.seq))) or 0}
        connection.execute(delete(pruned).where(pruned.c.sha256.in_(digests)))
        _add(store, connection, pruned, [mark | {"sha256": digest} for digest in digests])


def _enqueue(store: Store, connection: Connection, digests: Iterable[str]) -> None:
    _add(store, connection, prune_queue, [{"sha256": digest} for digest in digests])


def _add(store: Store, connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(store.database.insert_new(table), rows)


def _cursor(connection: Connection, name: str) -> int:
    return connection.scalar(select(prune_cursors.c.position).where(prune_cursors.c.name == name)) or 0


def _move_cursor(store: Store, connection: Connection, name: str, position: int) -> None:
    _add(store, connection, prune_cursors, [{"name": name, "position": position}])
    connection.execute(update(prune_cursors).where(prune_cursors.c.name == name).values(position=position))
