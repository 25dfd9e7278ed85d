"""Enters inputs in the ledger. From here on each is accounted for, whatever becomes of the run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from secrets import randbits
from typing import Any

from sqlalchemy import Connection, select, update

from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture
from parcferme.model.inputs import UNREAD, ContainerOpened, Input
from parcferme.model.record import Record, Status
from parcferme.store.ledger.rows import (
    IS_RETRYABLE,
    TIERS,
    AnyRow,
    Ticket,
    current_records,
    input_details,
    is_fetched,
    load_record,
    ticket_for,
    tier_of,
)
from parcferme.store.ledger.tables import ARTICLE, SUPERSEDED, WAITING, inputs, outcomes, run_inputs
from parcferme.store.store import Store
from parcferme.store.writes.identity import identify
from parcferme.store.writes.story_queue import Queued, queue_for_stories


@dataclass(frozen=True, slots=True)
class RedoPolicy:
    """Says when to redo an input that has an outcome. A story that its feed says has changed is always redone."""

    refresh: timedelta | None = None
    retry_passing: bool = False
    tier: str | None = None
    """A sheet of a lower tier than this is made again."""


@dataclass(frozen=True, slots=True)
class Admission:
    """With neither a ticket nor `decided`, this run has met the input before."""

    seq: int
    ticket: Ticket | None = None
    """There is work to do."""
    decided: bool = False
    """It has its outcome from an earlier run."""
    record: Record | None = None
    """That outcome, if it was asked for."""
    tier: str | None = None
    """The tier that made its sheet, if it has one."""
    is_new: bool = False
    """The store had never seen it."""


def admit(
    store: Store,
    run: str,
    batch: Sequence[Input | ContainerOpened],
    redo: RedoPolicy = RedoPolicy(),
    with_records: bool = True,
    batch_id: int | None = None,
) -> list[Admission]:
    """The same `batch_id` again gives the same answers, rather than calling every input a repeat."""
    batch_id = new_batch_id() if batch_id is None else batch_id
    store.blobs.put(capture for item in batch if isinstance(item, Input) for capture in _supplied(item))
    now = store.clock()
    fresh = {"admitted_at": now, "state": WAITING, "open_claims": 0, "latest": 0}
    with store.database.writing() as connection:
        identified = identify(store, connection, run, batch_id, batch)
        given: dict[str, dict[str, Any]] = {}
        for item in identified.items:
            given[item.id] = given.get(item.id) or _columns(item)
        enter = store.database.insert_new(inputs).returning(inputs.c.id)
        new = set(connection.scalars(enter, [columns | fresh for columns in given.values()]))
        rows = connection.execute(select(inputs).where(inputs.c.id.in_(given))).all()
        newly_met = _meet(store, connection, run, [row.seq for row in rows], batch_id)
        found: dict[str, Admission] = {}
        for row in rows:
            is_repeat, is_queued = row.seq not in newly_met, row.state == WAITING or row.due_at is not None
            if row.id in identified.changed:
                row = _marked_due(connection, row, given[row.id], now)
            if not is_repeat:
                row = _brought_up_to_date(connection, row, given[row.id])
                found[row.id] = _admission(row, given[row.id], redo, now, is_new=row.id in new)
            elif row.id in identified.changed and not is_queued:  # Another feed listed it first, unchanged.
                found[row.id] = Admission(row.seq, ticket_for(row))
        if with_records and (decided := {each.seq: name for name, each in found.items() if each.decided}):
            for stored in connection.execute(current_records().where(inputs.c.seq.in_(decided))):
                found[decided[stored.seq]] = replace(found[decided[stored.seq]], record=load_record(stored))
        if redo.retry_passing:
            found |= _retryable_failures(connection, [each.seq for each in found.values() if each.decided])
    seqs = {row.id: row.seq for row in rows}
    return [found.pop(item.id, Admission(seqs[item.id])) for item in identified.items]


def _admission(row: AnyRow, given: dict[str, Any], redo: RedoPolicy, now: datetime, *, is_new: bool) -> Admission:
    if (
        row.state == WAITING
        or row.due_at is not None
        or row.kind != ARTICLE  # Containers are read again each time.
        or _has_sheet_of_lost_file(row, given)
        or (redo.refresh is not None and is_fetched(row) and now - row.checked_at >= redo.refresh)
    ):
        return Admission(row.seq, ticket_for(row), is_new=is_new)
    if row.state == Status.FAILED:
        return Admission(row.seq, decided=True)
    if redo.tier and TIERS.index(tier_of(row)) < TIERS.index(redo.tier):
        return Admission(row.seq, replace(ticket_for(row), redo=True))
    return Admission(row.seq, decided=True, tier=tier_of(row))


def _retryable_failures(connection: Connection, seqs: Sequence[int]) -> dict[str, Admission]:
    failed = select(inputs).join(outcomes, outcomes.c.seq == inputs.c.outcome).where(inputs.c.seq.in_(seqs))
    return {row.id: Admission(row.seq, ticket_for(row)) for row in connection.execute(failed.where(IS_RETRYABLE))}


def take_up(store: Store, run: str, tickets: Sequence[Ticket], batch_id: int) -> set[int]:
    """Mark `tickets` as seen by this run, so that a later listing is a repeat. Return those that are new to it."""
    with store.database.writing() as connection:
        return _meet(store, connection, run, [ticket.seq for ticket in tickets], batch_id)


def _meet(store: Store, connection: Connection, run: str, seqs: Sequence[int], batch_id: int) -> set[int]:
    meet = store.database.insert_new(run_inputs).returning(run_inputs.c.input)
    newly_met = set(connection.scalars(meet, [{"run": run, "input": seq, "batch": batch_id} for seq in seqs]))
    if met := [seq for seq in seqs if seq not in newly_met]:
        ours = (run_inputs.c.run == run, run_inputs.c.input.in_(met), run_inputs.c.batch == batch_id)
        newly_met.update(connection.scalars(select(run_inputs.c.input).where(*ours)))
    return newly_met


def new_batch_id() -> int:
    return randbits(63)


def _supplied(item: Input) -> Iterator[Capture]:
    return filter(None, (item.capture, item.listed.full_text if item.listed else None))


def _columns(item: Input | ContainerOpened) -> dict[str, Any]:
    shared = {"id": item.id, "name": item.name, "container": item.container}
    if isinstance(item, ContainerOpened):
        return shared | {"kind": item.kind, "url": None, "source": "", "fingerprint": "", "details": {}}
    return shared | {
        "kind": item.expects or ARTICLE,
        "url": item.url,
        "source": item.site,
        "fingerprint": item.fingerprint,
        "details": input_details(item),
    }


def _was_only_watched(row: AnyRow, given: dict[str, Any]) -> bool:
    """`watch` takes any page for a source of feeds. Given to a run later, all but a home page is an article again."""
    if row.kind not in ("source", "site") or given["kind"] != ARTICLE or "listed" in given["details"]:
        return False
    address = web_address(row.url)
    return address is not None and (address.pathname != "/" or bool(address.search))


def _has_sheet_of_lost_file(row: AnyRow, given: dict[str, Any]) -> bool:
    """A file that can no longer be opened is a failed refetch: it is tried and recorded, and the sheet stands."""
    return row.kind == ARTICLE and row.state in (Status.OK, Status.SUSPECT) and given["fingerprint"] == UNREAD


def _marked_due(connection: Connection, row: AnyRow, given: dict[str, Any], now: datetime) -> AnyRow:
    """Its sheet stands until the new version has been read."""
    changes = {"details": _user_labels(row.details) | given["details"], "due_at": None if row.state == WAITING else now}
    return connection.execute(update(inputs).where(inputs.c.seq == row.seq).values(changes).returning(inputs)).one()


def _user_labels(details: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in details.items() if name in ("extra", "title")}


def _brought_up_to_date(connection: Connection, row: AnyRow, given: dict[str, Any]) -> AnyRow:
    """Reset a changed file to waiting. Otherwise update only the user's name and columns."""
    changes: dict[str, Any] = {}
    if row.fingerprint != given["fingerprint"]:
        # In PostgreSQL, another run may have committed an outcome since the row was read.
        row = connection.execute(select(inputs).where(inputs.c.seq == row.seq).with_for_update(key_share=True)).one()
    if _has_sheet_of_lost_file(row, given):
        changes = {"fingerprint": UNREAD, "details": row.details | given["details"]}
    elif row.fingerprint != given["fingerprint"] or row.state == SUPERSEDED or _was_only_watched(row, given):
        changes = given | {"state": WAITING, "open_claims": 0, "claimed_by": None}
    else:
        # An address that gave a sheet is an article, whatever a list says; a container's outcome would replace it.
        if row.kind == ARTICLE and given["kind"] != ARTICLE and row.state not in (Status.OK, Status.SUSPECT):
            changes["kind"] = given["kind"]
        # A feed's spelling of an address, with its tracking parameters, is not the user's.
        if row.name != given["name"] and "listed" not in given["details"]:
            changes["name"] = given["name"]
        labels, earlier = _user_labels(given["details"]), _user_labels(row.details)
        if labels and labels != earlier:
            changes["details"] = {name: value for name, value in row.details.items() if name not in earlier} | labels
    if not changes:
        return row
    if changes.get("state") and row.outcome:
        connection.execute(update(outcomes).where(outcomes.c.seq == row.outcome).values(current=False))
        changes["outcome"] = None
    if row.outcome and (changes.get("state") or (row.state == Status.FAILED and changes.keys() & {"details", "kind"})):
        queue_for_stories(connection, [Queued(row.seq)])  # A failed input joins a story by its row's title.
    return connection.execute(update(inputs).where(inputs.c.seq == row.seq).values(changes).returning(inputs)).one()
