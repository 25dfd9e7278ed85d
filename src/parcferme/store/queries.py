"""Reads records out of the ledger."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, or_

from parcferme.model.record import Record
from parcferme.store.rows import current_records, load_record
from parcferme.store.store import Store
from parcferme.store.tables import inputs

_PAGE_ROWS = 200


def all_records(store: Store) -> Iterator[Record]:
    """Every current record, in order of admission."""
    return _records(store)


def find_records(store: Store, name: str, input_id: str | None) -> Iterator[Record]:
    """The records whose id, input or address is `name`, or whose id is `input_id`."""
    return _records(store, or_(inputs.c.id.in_([name, input_id or name]), inputs.c.name == name, inputs.c.url == name))


def _records(store: Store, *conditions: ColumnElement[bool]) -> Iterator[Record]:
    """Page by page, so that memory stays flat and a slow reader holds no transaction open."""
    after = 0
    while True:
        page = current_records().where(inputs.c.seq > after, *conditions).order_by(inputs.c.seq).limit(_PAGE_ROWS)
        with store.database.reading() as connection:
            rows = connection.execute(page).all()
        yield from map(load_record, rows)
        if len(rows) < _PAGE_ROWS:
            return
        after = rows[-1].seq
