from datetime import timedelta

from sqlalchemy import select

from parcferme.formats.times import utc_now
from parcferme.store.ledger import tables
from parcferme.store.upkeep.idle import KEEP_FOR, forget_idle
from parcferme.store.writes.pacing import hold_host, take_turn
from parcferme.store.writes.runs import end_run, start_run
from tests.support.ledger import Ledger


def test_only_ended_runs_and_idle_hosts_are_forgotten():
    with Ledger().store as store:
        ended, live = start_run(store), start_run(store)
        end_run(store, ended)
        take_turn(store, "idle.example", 1)
        hold_host(store, "held.example", 2 * KEEP_FOR.total_seconds())

        def left(after):
            forget_idle(store, utc_now() + after)
            with store.database.reading() as connection:
                names = {*connection.scalars(select(tables.runs.c.id).union(select(tables.hosts.c.host)))}
            return names & {ended, live, "idle.example", "held.example"}

        assert len(left(KEEP_FOR - timedelta(hours=1))) == 4
        assert left(KEEP_FOR + timedelta(hours=1)) == {live, "held.example"}
