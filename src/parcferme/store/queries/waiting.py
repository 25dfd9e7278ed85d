"""How many inputs have no outcome yet. Light to import: every run asks at its end."""

from sqlalchemy import func, select

from parcferme.store.ledger.rows import CAN_BE_RETRIED
from parcferme.store.ledger.tables import WAITING, inputs
from parcferme.store.store import Store


def count_waiting(store: Store) -> int:
    waiting = select(func.count()).select_from(inputs).where(inputs.c.state == WAITING, CAN_BE_RETRIED)
    return store.database.count(waiting)
