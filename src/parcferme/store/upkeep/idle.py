"""Forgets the runs and hosts that a long watch would pile up. Neither is part of the accounts."""

from datetime import datetime, timedelta

from sqlalchemy import delete, exists

from parcferme.store.ledger.tables import hosts, inputs, runs
from parcferme.store.store import Store

KEEP_FOR = timedelta(days=7)
"""Far longer than any pause between requests, or than a worker outlives its run."""


def forget_idle(store: Store, now: datetime) -> None:
    cutoff = now - KEEP_FOR
    has_claims = exists().where(inputs.c.claimed_by == runs.c.id)
    with store.database.writing() as connection:
        connection.execute(delete(runs).where(runs.c.ended_at < cutoff, ~has_claims))
        seconds = cutoff.timestamp()
        connection.execute(delete(hosts).where(hosts.c.last_turn < seconds, hosts.c.held_until < seconds))
