"""The inputs that have no outcome yet, and so no record."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from parcferme.store.store import Store
from parcferme.store.tables import WAITING, inputs


@dataclass(frozen=True, slots=True)
class Waiting:
    seq: int
    id: str
    name: str
    kind: str
    admitted_at: datetime
    in_hand: bool


def waiting_inputs(store: Store, *, source: str | None, after: int, limit: int) -> list[Waiting]:
    """Oldest first."""
    columns = (inputs.c[name] for name in ("seq", "id", "name", "kind", "admitted_at"))
    query = select(*columns, inputs.c.claimed_by.is_not(None)).where(inputs.c.state == WAITING, inputs.c.seq > after)
    if source is not None:
        query = query.where(inputs.c.source == source)
    with store.database.reading() as connection:
        return [Waiting(*row) for row in connection.execute(query.order_by(inputs.c.seq).limit(limit))]
