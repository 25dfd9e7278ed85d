"""Tracks which records an output still needs: the current one of each input that it follows, once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, bindparam, exists, literal, or_, select, true, update

from parcferme.formats.times import utc_now
from parcferme.model.record import Record, Status
from parcferme.store.errors import StoreUnavailable
from parcferme.store.ledger.rows import current_records, load_record
from parcferme.store.ledger.tables import WAITING, deliveries, inputs, outcomes, outputs
from parcferme.store.store import Store
from parcferme.store.writes.runs import is_dead, this_process

_BATCH_INPUTS = 100


@dataclass(frozen=True, slots=True)
class Owed:
    input: int
    outcome: int
    record: Record


class Outbox:
    """Any process may add inputs. The other methods need `take_turn`, which admits one writer at a time."""

    def __init__(self, store: Store, output: str) -> None:
        self._database, self._output, self._writer = store.database, output, uuid4().hex
        self._row, self._followed = outputs.c.id == output, deliveries.c.output == output

    def open(self, sources: str) -> None:
        """A new output starts from now, with whatever the last output of the same `sources` had left unfinished."""
        newest, opened = self._database.settled_seq(outcomes), {"sources": sources, "opened_at": utc_now()}
        last = select(outputs.c.id).where(outputs.c.sources == sources).order_by(outputs.c.opened_at.desc()).limit(1)
        enter = self._database.insert_new(outputs).values(id=self._output, starts_after=newest, read_to=newest)
        with self._database.writing() as connection:
            before = connection.scalar(last)
            if not connection.scalar(enter.values(opened).returning(outputs.c.id)):
                connection.execute(update(outputs).where(self._row).values(opened))
            elif before:
                unfinished = or_(inputs.c.outcome > deliveries.c.written, inputs.c.state.in_([WAITING, Status.FAILED]))
                theirs = (deliveries.c.output == before, deliveries.c.input == inputs.c.seq)
                self._follow(connection, deliveries.c.written, *theirs, unfinished)

    def follow(self, seqs: Sequence[int], *, unless_followed: bool = False) -> None:
        start = select(outputs.c.starts_after).where(self._row).scalar_subquery()
        is_free = ~exists().where(deliveries.c.input == inputs.c.seq) if unless_followed else true()
        with self._database.writing() as connection:
            self._follow(connection, start, inputs.c.seq.in_(seqs), is_free)

    def _follow(self, connection: Connection, written: ColumnElement[int], *which: ColumnElement[bool]) -> None:
        rows = select(inputs.c.seq, literal(self._output), written, true()).where(*which).order_by(inputs.c.seq)
        connection.execute(self._database.insert_new(deliveries).from_select(list(deliveries.c), rows))

    def take_turn(self) -> bool:
        """False while another writer is at work."""
        with self._database.writing() as connection:
            row, now = connection.execute(select(outputs).where(self._row).with_for_update()).one(), utc_now()
            if row.writer not in (None, self._writer) and not is_dead(row, now):
                return False
            connection.execute(
                update(outputs).where(self._row).values(writer=self._writer, seen_at=now, **this_process())
            )
        return True

    def end_turn(self) -> None:
        self._database.write(update(outputs).where(self._row, outputs.c.writer == self._writer).values(writer=None))

    def owed(self) -> list[Owed]:
        """Return the next few unwritten records, or none if all are written."""
        newest = self._database.settled_seq(outcomes)
        changed = select(deliveries.c.input, deliveries.c.written).where(self._followed, deliveries.c.changed == true())
        while True:
            with self._database.writing() as connection:
                self._mark_changed(connection, newest)
                batch = connection.execute(changed.order_by(deliveries.c.input).limit(_BATCH_INPUTS))
                written = {row.input: row.written for row in batch}
                if not written:
                    return []
                current = current_records().add_columns(inputs.c.outcome).where(inputs.c.seq.in_(written))
                rows = [row for row in connection.execute(current) if row.outcome > written[row.seq]]
                unchanged = deliveries.c.input.in_(written.keys() - {row.seq for row in rows})
                connection.execute(update(deliveries).where(self._followed, unchanged).values(changed=False))
            if rows:
                return [Owed(row.seq, row.outcome, load_record(row)) for row in sorted(rows, key=lambda r: r.outcome)]

    def _mark_changed(self, connection: Connection, newest: int) -> None:
        read_to = connection.execute(select(outputs.c.read_to).where(self._row)).scalar_one()
        self._note(connection, read_to=max(read_to, newest))
        decided = select(outcomes.c.input).where(outcomes.c.seq > read_to, outcomes.c.seq <= newest)
        connection.execute(
            update(deliveries).where(self._followed, deliveries.c.input.in_(decided)).values(changed=True)
        )

    def unconfirmed(self) -> Any:
        """What `begin` was last given, unless `confirm` has followed it."""
        return self._database.scalar(select(outputs.c.unconfirmed).where(self._row))

    def begin(self, write: Any) -> None:
        with self._database.writing() as connection:
            self._note(connection, unconfirmed=write)

    def confirm(self, written: Iterable[tuple[int, int]]) -> None:
        """Takes the input and outcome of each record that has reached the output."""
        one = update(deliveries).where(self._followed, deliveries.c.input == bindparam("of"))
        with self._database.writing() as connection:
            self._note(connection, unconfirmed=None)
            if rows := [{"of": seq, "written": outcome} for seq, outcome in written]:
                connection.execute(one, rows)

    def _note(self, connection: Connection, **changes: object) -> None:
        ours = update(outputs).where(self._row, outputs.c.writer == self._writer)
        if not connection.execute(ours.values(seen_at=utc_now(), **changes)).rowcount:
            raise StoreUnavailable("Writing the output took so long that another watch has taken it over.")
