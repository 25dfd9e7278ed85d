"""Lets one of a store's watches do a daily job, once. A fact holds the time before which nobody may start it."""

from datetime import UTC, datetime

from sqlalchemy import update

from parcferme.store.ledger.tables import facts
from parcferme.store.store import Store


def claim_job(store: Store, job: str, hold_until: datetime) -> bool:
    """False while the job is held, by a try that has just been made or by the day's success."""
    is_free = facts.c.value <= _sortable(store.clock())
    with store.database.writing() as connection:
        connection.execute(store.database.insert_new(facts), {"name": job, "value": ""})
        claim = update(facts).where(facts.c.name == job, is_free).values(value=_sortable(hold_until))
        return connection.execute(claim).rowcount == 1


def hold_job(store: Store, job: str, until: datetime) -> None:
    store.database.write(update(facts).where(facts.c.name == job).values(value=_sortable(until)))


def _sortable(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%d%H%M%S}"
