"""Enters inputs in the ledger. From here on each is accounted for, whatever becomes of the run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from secrets import randbits
from typing import Any

from sqlalchemy import Connection, select, update

from parcferme.model.addresses import source_of, web_address
from parcferme.model.capture import Capture
from parcferme.model.inputs import UNREAD, ContainerOpened, Input
from parcferme.model.record import Record, Status
from parcferme.store.rows import AnyRow, Ticket, current_records, input_details, is_fetched, load_record, ticket_for
from parcferme.store.store import Store
from parcferme.store.tables import ARTICLE, WAITING, inputs, outcomes, run_inputs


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
    is_new: bool = False
    """The store had never seen it."""


def admit(
    store: Store,
    run: str,
    batch: Sequence[Input | ContainerOpened],
    refresh: timedelta | None = None,
    with_records: bool = True,
    batch_id: int | None = None,
) -> list[Admission]:
    """The same `batch_id` again gives the same answers, rather than calling every input a repeat."""
    batch_id = new_batch_id() if batch_id is None else batch_id
    firsts = {item.id: item for item in reversed(batch)}
    store.blobs.put(capture for item in firsts.values() if isinstance(item, Input) for capture in _supplied(item))
    now = store.clock()
    given = {item.id: _columns(item) for item in batch if firsts[item.id] is item}
    fresh = {"admitted_at": now, "state": WAITING, "open_claims": 0, "latest": 0}
    with store.database.writing() as connection:
        enter = store.database.insert_new(inputs).returning(inputs.c.id)
        new = set(connection.scalars(enter, [columns | fresh for columns in given.values()]))
        rows = connection.execute(select(inputs).where(inputs.c.id.in_(given))).all()
        seqs = {row.id: row.seq for row in rows}
        newly_met = _meet(store, connection, run, [row.seq for row in rows], batch_id)
        rows = [_brought_up_to_date(connection, row, given[row.id]) for row in rows if row.seq in newly_met]
        decided = {
            row.seq
            for row in rows
            if row.state != WAITING
            and row.kind == ARTICLE  # Containers are read again each time.
            and not _has_sheet_of_lost_file(row, given[row.id])
            and not (refresh is not None and is_fetched(row) and now - row.checked_at >= refresh)
        }
        wanted = current_records().where(inputs.c.seq.in_(decided))
        stored = connection.execute(wanted).all() if decided and with_records else []
    records = {row.seq: load_record(row) for row in stored}
    found = {
        row.id: Admission(row.seq, decided=True, record=records.get(row.seq))
        if row.seq in decided
        else Admission(row.seq, ticket_for(row), is_new=row.id in new)
        for row in rows
    }
    return [found.pop(item.id, Admission(seqs[item.id])) for item in batch]


def take_up(store: Store, run: str, tickets: Sequence[Ticket], batch_id: int) -> set[int]:
    """Those of `tickets` that this run has not met yet. If a container lists them later, they are repeats."""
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
        "source": source_of(item.url),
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


def _brought_up_to_date(connection: Connection, row: AnyRow, given: dict[str, Any]) -> AnyRow:
    """A changed file starts afresh. Otherwise only the user's labels are renewed."""
    changes: dict[str, Any] = {}
    if row.fingerprint != given["fingerprint"]:
        # In PostgreSQL, another run may have committed an outcome since the row was read.
        row = connection.execute(select(inputs).where(inputs.c.seq == row.seq).with_for_update(key_share=True)).one()
    if _has_sheet_of_lost_file(row, given):
        changes = {"fingerprint": UNREAD, "details": row.details | given["details"]}
    elif row.fingerprint != given["fingerprint"] or _was_only_watched(row, given):
        changes = given | {"state": WAITING, "open_claims": 0, "claimed_by": None}
    else:
        # An address that gave a sheet is an article, whatever a list says; a container's outcome would replace it.
        if row.kind == ARTICLE and given["kind"] != ARTICLE and row.state not in (Status.OK, Status.SUSPECT):
            changes["kind"] = given["kind"]
        # A feed's spelling of an address, with its tracking parameters, is not the user's.
        if row.name != given["name"] and "listed" not in given["details"]:
            changes["name"] = given["name"]
        labels = {name: value for name, value in given["details"].items() if name in ("extra", "title")}
        if (details := row.details | labels) != row.details:
            changes["details"] = details
    if not changes:
        return row
    if changes.get("state") and row.outcome:
        connection.execute(update(outcomes).where(outcomes.c.seq == row.outcome).values(current=False))
        changes["outcome"] = None
    return connection.execute(update(inputs).where(inputs.c.seq == row.seq).values(changes).returning(inputs)).one()
