"""Copies a store whole, between any two kinds, while runs go on in it.

Blobs go first and the ledger follows in one transaction, so an interrupted copy leaves the destination's ledger as
it was, and the next one keeps the blobs that have arrived.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from sqlalchemy import Connection, Table, delete, func, insert, null, select, text

from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import Frozen
from parcferme.settings.loading import SettingsError
from parcferme.store.ledger.tables import SEARCH_TABLES, claims, facts, inputs, metadata, outcomes, runs
from parcferme.store.store import Store, remembered_blobs
from parcferme.store.upkeep.verify import Verification, verify
from parcferme.store.writes.runs import end_run

_BATCH_ROWS = 200
_BLOBS_AT_ONCE = 8  # Mostly waits for a disk or the network.


class Copied(Frozen):
    rows: int
    blobs: int
    """Those sent this time."""
    verification: Verification
    """Of the copy. Damage in the source shows here."""


def copy_store(source: Store, target: Store) -> Copied:
    """`target` must be empty, or hold nothing but an earlier state of `source`, which is replaced."""
    if source.database.name == target.database.name:
        raise SettingsError(f"{source.database.name} cannot be copied onto itself.")
    with target.database.reading() as theirs, source.database.reading() as ours:
        _refuse_other_work(ours, theirs, target)
    if (remembered := remembered_blobs(target.database)) not in (None, target.blobs.location):
        raise SettingsError(f"{target.database.name} keeps its raw bytes in {remembered}, not {target.blobs.location}.")
    sent = _copy_blobs(source, target, check_present=True)
    with target.database.writing() as theirs:
        if not target.database.is_sqlite:
            theirs.execute(text(f"LOCK TABLE {', '.join(metadata.tables)} IN EXCLUSIVE MODE"))
        with source.database.reading() as ours:
            _refuse_other_work(ours, theirs, target)
            _empty(theirs)
            tables = (table for table in metadata.sorted_tables if table not in SEARCH_TABLES)
            rows = sum(_copy_rows(table, ours, theirs) for table in tables)
        sent += _copy_blobs(source, target, check_present=False)  # Those written during the first pass.
        unfinished = theirs.scalars(select(runs.c.id).where(runs.c.ended_at.is_(None))).all()
    for run in unfinished:
        end_run(target, run)  # It works on the source, so here its inputs are waiting.
    return Copied(rows=rows, blobs=sent, verification=verify(target))


def _refuse_other_work(ours: Connection, theirs: Connection, target: Store) -> None:
    if _work_in(theirs) - _work_in(ours) or not _has_newest_input_of(ours, theirs):
        raise SettingsError(
            f"{target.database.name} already holds another store, or work that this one lacks."
            " Copy to a new folder or an empty database."
        )


def _work_in(connection: Connection) -> Counter[str]:
    """Counts by run, which only grow. Runs have random ids, so two stores share one only through a copy."""
    work: Counter[str] = Counter()
    for table in (claims, outcomes):  # Not `runs`, whose old rows a watch deletes.
        for run, rows in connection.execute(select(table.c.run, func.count()).group_by(table.c.run)):
            work[run] += rows
    return work


def _has_newest_input_of(ours: Connection, theirs: Connection) -> bool:
    admitted = select(inputs.c.id, inputs.c.admitted_at)
    newest = theirs.execute(admitted.order_by(inputs.c.seq.desc()).limit(1)).first()
    return newest is None or ours.execute(admitted.where(inputs.c.id == newest.id)).first() == newest


def _empty(connection: Connection) -> None:
    for table in reversed(metadata.sorted_tables):
        connection.execute(delete(table).where(facts.c.name != "blobs") if table is facts else delete(table))
    if connection.dialect.name == "sqlite":
        connection.execute(text("INSERT INTO search_words (search_words) VALUES ('delete-all')"))
    else:
        connection.execute(text("DELETE FROM search_words"))


def _copy_rows(table: Table, ours: Connection, theirs: Connection) -> int:
    # Each database has its own kind of search index, so every record is queued for it again.
    columns = [null().label(column.name) if column is outcomes.c.indexed_at else column for column in table.c]
    query = select(*columns).order_by(*table.primary_key).execution_options(yield_per=_BATCH_ROWS)
    copied = 0
    with ours.execute(query.where(facts.c.name != "blobs") if table is facts else query) as rows:
        for batch in rows.mappings().partitions():
            theirs.execute(insert(table), [dict(row) for row in batch])
            copied += len(batch)
    if theirs.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        theirs.execute(select(func.setval(sequence, func.max(serial))))
    return copied


def _copy_blobs(source: Store, target: Store, *, check_present: bool) -> int:
    sent, pool = 0, ThreadPoolExecutor(_BLOBS_AT_ONCE, "parcferme-copy")
    try:
        for prefix in source.blobs.prefixes():
            if digests := source.blobs.digests(prefix):
                present = set(target.blobs.digests(prefix))
                if check_present:
                    present -= set(pool.map(partial(_if_damaged, target), present.intersection(digests)))
                sent += sum(pool.map(partial(_send, source, target), set(digests) - present))
    finally:
        pool.shutdown(cancel_futures=True)
    return sent


def _if_damaged(store: Store, digest: str) -> str | None:
    return digest if store.blobs.find(digest) is None else None


def _send(source: Store, target: Store, digest: str) -> bool:
    if (body := source.blobs.find(digest)) is None:
        return False  # Just pruned, or lost. If the ledger needs it, the copy's verification names it.
    target.blobs.put([Capture(body, Step.READ, source.clock())])
    return True
