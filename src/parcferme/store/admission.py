"""Enters inputs in the ledger. From here on each is accounted for, whatever becomes of the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select, update

from parcferme.model.inputs import ContainerOpened, Input
from parcferme.model.record import Record
from parcferme.store.rows import AnyRow, current_records, input_details, load_record
from parcferme.store.store import Store
from parcferme.store.tables import ARTICLE, WAITING, inputs, run_inputs


@dataclass(frozen=True, slots=True)
class Waiting:
    seq: int
    open_claims: int
    """How many runs died while they had it in hand."""


@dataclass(frozen=True, slots=True)
class Repeat:
    """This run has met the input before."""


Admission = Waiting | Repeat | Record


def admit(store: Store, run: str, batch: Sequence[Input | ContainerOpened]) -> list[Admission]:
    """For each input, in order: that it waits, that it repeats, or the record that it already has."""
    firsts = {item.id: item for item in reversed(batch)}
    store.blobs.put(item.capture for item in firsts.values() if isinstance(item, Input) and item.capture)
    now = datetime.now(UTC)
    given = {item.id: _columns(item) for item in batch if firsts[item.id] is item}
    with store.database.writing() as connection:
        fresh = {"admitted_at": now, "state": WAITING, "open_claims": 0}
        connection.execute(store.database.insert_new(inputs), [columns | fresh for columns in given.values()])
        rows = connection.execute(select(inputs).where(inputs.c.id.in_(given))).all()
        meet = store.database.insert_new(run_inputs).returning(run_inputs.c.input)
        newly_met = set(connection.scalars(meet, [{"run": run, "input": row.seq} for row in rows]))
        rows = [_brought_up_to_date(connection, row, given[row.id]) for row in rows if row.seq in newly_met]
        decided = [row.seq for row in rows if row.state != WAITING]
        stored = connection.execute(current_records().where(inputs.c.seq.in_(decided))).all() if decided else []
    records = {row.seq: load_record(row) for row in stored}
    found: dict[str, Admission] = {row.id: records.get(row.seq) or Waiting(row.seq, row.open_claims) for row in rows}
    return [found.pop(item.id, Repeat()) for item in batch]


def _columns(item: Input | ContainerOpened) -> dict[str, Any]:
    shared = {"id": item.id, "name": item.name, "container": item.container}
    if isinstance(item, ContainerOpened):
        return shared | {"kind": item.kind, "url": None, "fingerprint": "", "details": {}}
    return shared | {"kind": ARTICLE, "url": item.url, "fingerprint": item.fingerprint, "details": input_details(item)}


def _brought_up_to_date(connection: Connection, row: AnyRow, given: dict[str, Any]) -> AnyRow:
    """Containers are read again each time, and changed files too. Otherwise only the user's labels are renewed."""
    changes: dict[str, Any] = {}
    if row.fingerprint != given["fingerprint"] or row.kind != given["kind"]:
        changes = given | {"state": WAITING, "outcome": None, "open_claims": 0, "claimed_by": None}
    elif row.kind != ARTICLE:
        changes = {"state": WAITING} if row.state != WAITING else {}
    else:
        if row.name != given["name"]:
            changes["name"] = given["name"]
        if (extra := given["details"].get("extra")) and extra != row.details.get("extra"):
            changes["details"] = row.details | {"extra": extra}
    if not changes:
        return row
    return connection.execute(update(inputs).where(inputs.c.seq == row.seq).values(changes).returning(inputs)).one()
