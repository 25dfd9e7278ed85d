"""Checks the accounts, the ledger's invariants and every blob's hash, a page at a time, beside any run."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Literal

from pydantic import ValidationError
from sqlalchemy import Connection, func, select, true

from parcferme.formats.text import storable
from parcferme.model.evidence import Frozen
from parcferme.model.record import Record, Status
from parcferme.store.blobs.base import BlobDamaged, BlobMissing
from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.tables import ARTICLE, SUPERSEDED, WAITING, captures, inputs, outcomes, records
from parcferme.store.queries.reports import Account
from parcferme.store.store import Store
from parcferme.store.upkeep.retention import pruned_at, referred_blobs
from parcferme.store.upkeep.story_faults import story_faults

MOST_FAULTS_LISTED = 1000
_PAGE_ROWS = 200
_NEVER_PRUNED = 2**62  # In place of a capture's number, for bytes that a waiting input needs.
_IS_COUNTED = inputs.c.state != SUPERSEDED

Check = Literal["accounts", "outcome", "record", "duplicate", "story", "blob"]


class StoreFault(Frozen):
    check: Check
    input: str | None
    """The id of an input that it touches."""
    message: str


class Verification(Frozen):
    clean: bool
    articles: Account
    containers: Account
    records: int
    blobs: int
    """Those that the ledger refers to, and that match their hash."""
    pruned_blobs: int
    stray_blobs: int
    """Referred to by nothing, as after a kill. They do no harm."""
    fault_count: int
    faults: tuple[StoreFault, ...]
    """The first `MOST_FAULTS_LISTED`."""


def verify(store: Store, on_fault: Callable[[StoreFault], None] | None = None) -> Verification:
    """`on_fault` is called with every fault as it is found."""
    listed: list[StoreFault] = []
    count = 0
    with closing(sqlite3.connect("")) as scratch:  # A temporary file, so that memory does not grow with the blobs.
        checker = _Checker(store, scratch)
        for fault in checker.faults():
            count += 1
            if count <= MOST_FAULTS_LISTED:
                listed.append(fault)
            if on_fault:
                on_fault(fault)
        strays = checker.strays()
    articles, containers = _accounts(store)
    return Verification(
        clean=not count,
        articles=articles,
        containers=containers,
        records=checker.records,
        blobs=checker.blobs,
        pruned_blobs=checker.pruned,
        stray_blobs=strays,
        fault_count=count,
        faults=tuple(listed),
    )


class _Checker:
    def __init__(self, store: Store, scratch: sqlite3.Connection) -> None:
        self._store, self._scratch = store, scratch
        self.records = self.blobs = self.pruned = 0
        scratch.execute("CREATE TABLE wanted (sha256 TEXT PRIMARY KEY, newest INTEGER, input TEXT) WITHOUT ROWID")

    def faults(self) -> Iterator[StoreFault]:
        yield from _balance_faults(self._store)
        for check_page in (self._inputs_after, self._outcomes_after):
            after: int | None = 0
            while after is not None:
                with self._store.database.reading() as connection:
                    faults, after = check_page(connection, after)
                yield from faults
        for input_id, message in story_faults(self._store):
            yield StoreFault(check="story", input=input_id, message=message)
        yield from self._blob_faults()

    def strays(self) -> int:
        return sum(
            not self._scratch.execute("SELECT 1 FROM wanted WHERE sha256 = ?", (digest,)).fetchone()
            for prefix in self._store.blobs.prefixes()
            for digest in self._store.blobs.digests(prefix)
        )

    def _inputs_after(self, connection: Connection, after: int) -> tuple[list[StoreFault], int | None]:
        page = select(inputs).where(inputs.c.seq > after).order_by(inputs.c.seq).limit(_PAGE_ROWS)
        rows = connection.execute(page).all()
        if not rows:
            return [], None
        theirs = select(outcomes.c.input, outcomes.c.seq, outcomes.c.status, outcomes.c.current)
        current, newest = defaultdict(list), {}
        for outcome in connection.execute(
            theirs.where(outcomes.c.input.between(rows[0].seq, rows[-1].seq)).order_by(outcomes.c.seq)
        ):
            newest[outcome.input] = outcome.seq
            if outcome.current:
                current[outcome.input].append(outcome)
        faults = []
        for row in rows:
            for message in _state_errors(row, current[row.seq], newest.get(row.seq, 0)):
                faults.append(StoreFault(check="outcome", input=row.id, message=message))
            for digest in referred_blobs(row.details):
                self._want(digest, _NEVER_PRUNED if row.state == WAITING else 0, row.id)
        return faults, rows[-1].seq

    def _outcomes_after(self, connection: Connection, after: int) -> tuple[list[StoreFault], int | None]:
        original = inputs.alias()
        rows = connection.execute(
            select(outcomes, records.c.record, inputs.c.id, original.c.id.label("original"))
            .select_from(outcomes.outerjoin(records).outerjoin(inputs, inputs.c.seq == outcomes.c.input))
            .outerjoin(original, original.c.id == outcomes.c.duplicate_of)
            .where(outcomes.c.seq > after)
            .order_by(outcomes.c.seq)
            .limit(_PAGE_ROWS)
        ).all()
        if not rows:
            return [], None
        received: defaultdict[int, dict[str, int]] = defaultdict(dict)
        theirs = select(captures.c.outcome, captures.c.sha256, captures.c.seq).order_by(captures.c.seq)
        for outcome, digest, seq in connection.execute(
            theirs.where(captures.c.outcome.between(rows[0].seq, rows[-1].seq))
        ):
            received[outcome][digest] = seq
        faults = []
        for row in rows:
            self.records += row.record is not None
            for check, message in _outcome_errors(row, received[row.seq]):
                faults.append(StoreFault(check=check, input=row.id, message=f"Outcome {row.seq} {message}"))
            for digest, seq in received[row.seq].items():
                self._want(digest, seq, row.id)
        return faults, rows[-1].seq

    def _want(self, digest: str, capture_seq: int, input_id: str | None) -> None:
        self._scratch.execute(
            "INSERT INTO wanted VALUES (?, ?, ?) ON CONFLICT (sha256) DO UPDATE"
            " SET newest = excluded.newest, input = excluded.input WHERE excluded.newest > newest",
            (digest, capture_seq, input_id),
        )

    def _blob_faults(self) -> Iterator[StoreFault]:
        for digest, newest, input_id in self._scratch.execute("SELECT * FROM wanted"):
            try:
                self._store.blobs.get(digest)
            except BlobDamaged as error:
                if isinstance(error, BlobMissing) and pruned_at(self._store, digest, newest):
                    self.pruned += 1
                else:
                    advice = f"Supply the same bytes again, or fetch them: parcferme retry {input_id}"
                    yield StoreFault(check="blob", input=input_id, message=f"{error} {advice}")
            else:
                self.blobs += 1


def _accounts(store: Store) -> tuple[Account, Account]:
    """From the inputs' states, which can be counted even where an outcome's row makes no sense."""
    tallies: defaultdict[bool, Counter[str]] = defaultdict(Counter)
    keys = (inputs.c.kind, inputs.c.state)
    for kind, state, total in store.database.rows(select(*keys, func.count()).where(_IS_COUNTED).group_by(*keys)):
        tallies[kind == ARTICLE][state] += total
    return Account.of(tallies[True]), Account.of(tallies[False])


def _balance_faults(store: Store) -> Iterator[StoreFault]:
    with store.database.reading() as connection:
        admitted, waiting = connection.execute(
            select(func.count(), func.count().filter(inputs.c.state == WAITING)).where(_IS_COUNTED)
        ).one()
        decided = connection.execute(
            select(func.count()).where(outcomes.c.current == true(), outcomes.c.status.in_(list(Status)))
        ).scalar_one()
    if admitted != decided + waiting:
        message = f"{admitted} inputs were admitted, but there are {decided} current outcomes and {waiting} waiting."
        yield StoreFault(check="accounts", input=None, message=message)


def _state_errors(row: AnyRow, current: list[AnyRow], newest: int) -> Iterator[str]:
    if len(current) > 1:
        yield f"It has {len(current)} current outcomes."
    elif row.outcome != (current[0].seq if current else None):
        yield f"It points at outcome {row.outcome}, but its current one is {current[0].seq if current else None}."
    elif row.state != (expected := current[0].status if current else WAITING) and (current or row.state != SUPERSEDED):
        yield f"Its state is {row.state}, but its outcomes say {expected}."
    if row.latest != newest:
        yield f"It names {row.latest} as its newest outcome, which is {newest}."


def _outcome_errors(row: AnyRow, received: dict[str, int]) -> Iterator[tuple[Check, str]]:
    if row.id is None:
        yield "outcome", "belongs to no input."
    if row.duplicate_of is not None and row.original in (None, row.id):
        yield "duplicate", f"is a copy of {row.duplicate_of}, which is no other input of this store."
    if row.record is None:
        if row.is_article or row.status != Status.OK:
            yield "record", "has no record."
        return
    try:
        record = Record.model_validate_json(row.record)
    except ValidationError as error:
        first = error.errors()[0]
        yield "record", f"has a record that is not valid: {' '.join(map(str, (*first['loc'], first['msg'])))}."
        return
    title = record.sheet.title.value if record.sheet else None
    said = {
        "id": record.id,
        "status": record.status,
        "stage": record.fault.stage if record.fault else None,
        "reason": record.fault.reason if record.fault else None,
        "title": title and storable(title),
        "duplicate_of": record.duplicate_of,
        **vars(record.counts),
    }
    for name, value in said.items():
        if getattr(row, name) != value:
            yield "record", f"has {name} {getattr(row, name)}, but its record has {value}."
    if record.raw and record.raw.sha256 not in received:
        yield "record", f"has no capture of the bytes {record.raw.sha256} that its record names."
