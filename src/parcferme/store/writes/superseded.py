"""Takes out of the accounts the rows that a mended table has replaced. Their outcomes stay as history."""

from sqlalchemy import Connection, delete, exists, select, update

from parcferme.model.record import Status
from parcferme.store.ledger.tables import SUPERSEDED, WAITING, entries, inputs, outcomes, run_inputs
from parcferme.store.writes.story_queue import Queued, queue_for_stories


def supersede_mended(connection: Connection, run: str, table: str) -> None:
    """Call it once `run` has read `table` to its end.

    A row that has only gone keeps its record, because one file may hold each day's links in turn.
    """
    is_met = exists().where(run_inputs.c.run == run, run_inputs.c.input == inputs.c.seq)
    rows = (
        select(inputs.c.seq, inputs.c.id, inputs.c.name, inputs.c.url, entries.c.subject)
        .join_from(entries, inputs, inputs.c.id == entries.c.input)
        .where(entries.c.origin == table)
    )
    unmet = rows.add_columns(inputs.c.details, inputs.c.state).where(~is_met, inputs.c.claimed_by.is_(None))
    gone = connection.execute(unmet).all()
    if not gone:
        return
    present: set[object] = set()
    for row in connection.execute(rows.where(is_met)):
        present |= {row.subject, (row.name, row.url)} if row.url else {row.subject}
    for row in gone:
        is_bad_row = "problem" in row.details and row.state in (WAITING, Status.FAILED)
        if is_bad_row or row.subject in present or (row.name, row.url) in present:
            of_input = (entries.c.subject == row.subject, entries.c.input == row.id)
            connection.execute(delete(entries).where(*of_input, entries.c.origin == table))
            if not connection.scalar(select(exists().where(*of_input))):  # No other table or feed lists it.
                _supersede(connection, row.id)
                queue_for_stories(connection, [Queued(row.seq)])


def _supersede(connection: Connection, name: str) -> None:
    current = select(inputs.c.outcome).where(inputs.c.id == name).scalar_subquery()
    connection.execute(update(outcomes).where(outcomes.c.seq == current).values(current=False))
    connection.execute(update(inputs).where(inputs.c.id == name).values(state=SUPERSEDED, outcome=None, due_at=None))
