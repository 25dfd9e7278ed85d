"""Claims waiting inputs and commits their outcomes. Only the holder of a claim can commit, and only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, insert, update

from parcferme.model.inputs import Input
from parcferme.model.outcome import ContainerOutcome, Outcome
from parcferme.model.record import Record, Status
from parcferme.store.rows import capture_details, current_records, load_input, load_record
from parcferme.store.store import Store
from parcferme.store.tables import WAITING, captures, claims, inputs, outcomes


@dataclass(frozen=True, slots=True)
class Claim:
    input: Input
    earlier_claims: int
    """Made by runs that died before they committed."""


def claim(store: Store, run: str, seqs: Sequence[int]) -> list[Claim | Record | None]:
    """For each input: our claim; the record, if another run has finished it; or None while another run holds it."""
    with store.database.writing() as connection:
        rows = connection.execute(
            update(inputs)
            .where(inputs.c.seq.in_(seqs), inputs.c.state == WAITING, inputs.c.claimed_by.is_(None))
            .values(claimed_by=run, open_claims=inputs.c.open_claims + 1)
            .returning(inputs)
        ).all()
        if rows:
            now = datetime.now(UTC)
            connection.execute(insert(claims), [{"input": row.seq, "run": run, "claimed_at": now} for row in rows])
        found: dict[int, Claim | Record] = {}
        if others := set(seqs) - {row.seq for row in rows}:
            finished = current_records().where(inputs.c.seq.in_(others), inputs.c.state != WAITING)
            found |= {row.seq: load_record(row) for row in connection.execute(finished)}
    found |= {row.seq: Claim(load_input(row, store.blobs), row.open_claims - 1) for row in rows}
    return [found.get(seq) for seq in seqs]


def commit(store: Store, run: str, batch: Sequence[tuple[int, Outcome]]) -> list[Record | None]:
    """For each input: its current record, or None if the claim was no longer ours."""
    store.blobs.put(capture for _, outcome in batch for capture in outcome.captures)
    rows = {seq: _outcome_row(seq, run, outcome.record) for seq, outcome in batch}
    with store.database.writing() as connection:
        held = set(
            connection.scalars(
                update(inputs)
                .where(inputs.c.seq.in_(rows), inputs.c.claimed_by == run)
                .values(claimed_by=None, open_claims=0)
                .returning(inputs.c.seq)
            )
        )
        if held:
            added = _add_current(connection, [rows[seq] for seq in held])
            received = [row for seq, outcome in batch if seq in held for row in _capture_rows(added[seq], outcome)]
            if received:
                connection.execute(insert(captures), received)
    return [outcome.record if seq in held else None for seq, outcome in batch]


def commit_container(store: Store, run: str, seq: int, outcome: ContainerOutcome) -> None:
    children = {"admitted": outcome.admitted, "repeats": outcome.repeats, "skipped": dict(outcome.skipped)}
    with store.database.writing() as connection:
        _add_current(connection, [_outcome_row(seq, run, outcome.failure) | {"children": children}])


def _add_current(connection: Connection, rows: Sequence[dict[str, Any]]) -> dict[int, int]:
    """Returns the new outcomes' numbers by input."""
    added = connection.execute(insert(outcomes).returning(outcomes.c.input, outcomes.c.seq, outcomes.c.status), rows)
    pointers = [{"of": row.input, "outcome": row.seq, "state": row.status} for row in added]
    connection.execute(update(inputs).where(inputs.c.seq == bindparam("of")), pointers)
    return {pointer["of"]: pointer["outcome"] for pointer in pointers}


def _outcome_row(seq: int, run: str, record: Record | None) -> dict[str, Any]:
    fault = record.fault if record else None
    return {
        "input": seq,
        "run": run,
        "decided_at": datetime.now(UTC),
        "status": record.status if record else Status.OK,
        "stage": fault.stage if fault else None,
        "reason": fault.reason if fault else None,
        "record": record.model_dump_json() if record else None,
    }


def _capture_rows(outcome_seq: int, outcome: Outcome) -> list[dict[str, Any]]:
    pages = {id(capture): page for page, capture in enumerate(outcome.pages)}
    return [
        {
            "outcome": outcome_seq,
            "page": pages.get(id(capture)),
            "sha256": capture.sha256,
            "size": len(capture.body),
            "details": capture_details(capture),
        }
        for capture in outcome.captures
    ]
