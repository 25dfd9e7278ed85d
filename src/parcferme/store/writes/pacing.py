"""Turns at each host, given out by the ledger so that all runs and workers that share it keep one pace."""

from typing import Any

from sqlalchemy import ColumnElement, Float, case, cast, func, select, update

from parcferme.store.ledger.tables import hosts
from parcferme.store.store import Store

_UNIX_EPOCH_JULIAN_DAY = 2440587.5


def take_turn(store: Store, host: str, gap: float) -> tuple[float, float]:
    """Return (0, 0) if we may send a request now. Otherwise the seconds to wait, and how many the host asked for."""
    now = _seconds_now(store)
    is_due = (hosts.c.last_turn + gap <= now, hosts.c.held_until <= now)
    with store.database.writing() as connection:
        if connection.execute(update(hosts).where(hosts.c.host == host, *is_due).values(last_turn=now)).rowcount:
            return 0, 0
        first = store.database.insert_new(hosts).values(host=host, last_turn=now, held_until=0).returning(hosts.c.host)
        if connection.scalar(first):
            return 0, 0
        left = select(hosts.c.last_turn + gap - now, hosts.c.held_until - now).where(hosts.c.host == host)
        paced, held = connection.execute(left).one()
    return max(paced, held, 0.001), max(held, 0)


def hold_host(store: Store, host: str, seconds: float) -> None:
    until = _seconds_now(store) + seconds
    later = case((hosts.c.held_until > until, hosts.c.held_until), else_=until)
    with store.database.writing() as connection:
        connection.execute(store.database.insert_new(hosts).values(host=host, last_turn=0, held_until=0))
        connection.execute(update(hosts).where(hosts.c.host == host).values(held_until=later))


def _seconds_now(store: Store) -> ColumnElement[Any]:
    """By the database's clock, because the machines' clocks differ."""
    if store.database.is_sqlite:
        return (func.julianday("now", type_=Float) - _UNIX_EPOCH_JULIAN_DAY) * 86400
    return cast(func.extract("epoch", func.clock_timestamp()), Float)
