"""Which runs are alive, so that a dead one's claims go back to waiting and a live one's are left alone."""

import os
import platform
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import psutil
from sqlalchemy import Connection, delete, insert, select, update

from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.tables import inputs, run_inputs, runs
from parcferme.store.store import Store

HEARTBEAT_SECONDS = 5
_SILENCE_MEANS_DEATH = timedelta(seconds=12 * HEARTBEAT_SECONDS)


def start_run(store: Store) -> str:
    run, now = uuid4().hex[:16], datetime.now(UTC)
    store.database.write(insert(runs).values(id=run, started_at=now, seen_at=now, **this_process()))
    heartbeat(store, run)
    return run


def heartbeat(store: Store, run: str) -> None:
    """Say that `run` is alive, and end the runs that are not. Their open claims stay counted."""
    now = datetime.now(UTC)
    with store.database.writing() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(seen_at=now, ended_at=None))
        for other in connection.execute(select(runs).where(runs.c.ended_at.is_(None), runs.c.id != run)).all():
            if is_dead(other, now):
                _end(connection, other.id, claims_handed_back=0)
        # A cluster's worker can outlive its run, claim once more, and then die too.
        ended = select(runs.c.id).where(runs.c.id == inputs.c.claimed_by, runs.c.ended_at.is_not(None)).exists()
        connection.execute(update(inputs).where(inputs.c.claimed_by.is_not(None), ended).values(claimed_by=None))


def end_run(store: Store, run: str) -> None:
    """End a run cleanly. Its open claims are released, and do not count as crashes."""
    with store.database.writing() as connection:
        _end(connection, run, claims_handed_back=1)


def _end(connection: Connection, run: str, claims_handed_back: int) -> None:
    connection.execute(
        update(inputs)
        .where(inputs.c.claimed_by == run)
        .values(claimed_by=None, open_claims=inputs.c.open_claims - claims_handed_back)
    )
    connection.execute(delete(run_inputs).where(run_inputs.c.run == run))
    connection.execute(update(runs).where(runs.c.id == run).values(ended_at=datetime.now(UTC)))


def this_process() -> dict[str, object]:
    return {"machine": platform.node(), "pid": os.getpid(), "process_started": psutil.Process().create_time()}


def is_dead(run: AnyRow, now: datetime) -> bool:
    """`run` has the columns of `this_process`, and `seen_at`."""
    if now - run.seen_at > _SILENCE_MEANS_DEATH:
        return True
    if run.machine != platform.node():
        return False
    try:
        process = psutil.Process(run.pid)
        # Process ids are reused; start times drift by a second or so when the clock is set.
        return process.status() == psutil.STATUS_ZOMBIE or bool(abs(process.create_time() - run.process_started) > 2)
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False  # Somebody else's process: only a missed heartbeat can show that it is dead.
