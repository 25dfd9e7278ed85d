"""Claims inputs. Only one run at a time holds an input, and each claim is counted when it is made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import case, exists, insert, or_, select, tuple_, update

from parcferme.model.capture import Capture
from parcferme.model.inputs import Input
from parcferme.model.record import Record
from parcferme.store.ledger.rows import (
    AnyRow,
    Ticket,
    capture_details,
    current_records,
    load_capture,
    load_input,
    load_record,
    tier_of,
)
from parcferme.store.ledger.tables import ARTICLE, captures, claims, inputs, records, runs
from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class Claim:
    input: Input
    earlier_claims: int
    """Made by runs that died before they committed."""
    earlier_capture: Capture | None = None
    """A container's last reply, for a conditional request."""


@dataclass(frozen=True, slots=True)
class Stored:
    input: Input
    record: Record
    pages: tuple[Capture, ...]
    """Empty if no whole page was received, or its bytes are no longer kept."""
    tier: str


def claim(store: Store, run: str, tickets: Sequence[Ticket], *, packed: bool = False) -> list[Claim | Record | None]:
    """For each input: our claim; its record, if another run has decided it since; or None while one holds it."""
    seen = {ticket.seq: ticket.latest for ticket in tickets}
    # Every run reads a container for itself: it needs the children for its own output.
    undecided = or_(tuple_(inputs.c.seq, inputs.c.latest).in_(list(seen.items())), inputs.c.kind != ARTICLE)
    # A run may repeat its own claim, after its worker has died or the reply was lost.
    free = or_(inputs.c.claimed_by.is_(None), inputs.c.claimed_by == run)
    # A repeated claim is not counted, or an outage of the bucket would use up the input's tries.
    counted = inputs.c.open_claims + case((inputs.c.claimed_by == run, 0), else_=1)
    # A cluster's worker can outlive its run.
    alive = ~exists().where(runs.c.id == run, runs.c.ended_at.is_not(None))
    with store.database.writing() as connection:
        rows = connection.execute(
            update(inputs)
            .where(store.database.among(inputs.c.seq, seen), free, alive, or_(undecided, inputs.c.outcome.is_(None)))
            .values(claimed_by=run, open_claims=counted)
            .returning(inputs)
        ).all()
        if rows:
            now = store.clock()
            connection.execute(insert(claims), [{"input": row.seq, "run": run, "claimed_at": now} for row in rows])
        found: dict[int, Claim | Record] = {}
        if others := seen.keys() - {row.seq for row in rows}:
            finished = current_records().where(inputs.c.seq.in_(others), ~undecided)
            found |= {row.seq: load_record(row) for row in connection.execute(finished)}
    replies = _page_rows(store, [row for row in rows if row.kind != ARTICLE])
    for row in rows:
        earlier = next(iter(_pages(store, replies[row.outcome])), None)
        found[row.seq] = Claim(load_input(row, store.blobs, packed=packed), row.open_claims - 1, earlier)
    return [found.get(ticket.seq) for ticket in tickets]


def stored(store: Store, tickets: Sequence[Ticket]) -> list[Stored | None]:
    """What each replay starts from; None if the input is waiting again."""
    chosen = store.database.among(inputs.c.seq, [ticket.seq for ticket in tickets])
    with store.database.reading() as connection:
        rows = connection.execute(
            select(inputs, records.c.record).join(records, records.c.outcome == inputs.c.outcome).where(chosen)
        ).all()
    pages = _page_rows(store, rows)
    found = {}
    for row in rows:
        item = load_input(row, store.blobs)
        found[row.seq] = Stored(item, load_record(row), _pages(store, pages[row.outcome], item.capture), tier_of(row))
    return [found.get(ticket.seq) for ticket in tickets]


def _page_rows(store: Store, held: Sequence[AnyRow]) -> defaultdict[int, list[AnyRow]]:
    """The captures that each input's current record was made from, by outcome."""
    pages = defaultdict(list)
    if wanted := [row.outcome for row in held if row.outcome]:
        chosen = select(captures).where(store.database.among(captures.c.outcome, wanted), captures.c.page.is_not(None))
        for page in store.database.rows(chosen.order_by(captures.c.page)):
            pages[page.outcome].append(page)
    return pages


def _pages(store: Store, rows: Sequence[AnyRow], loaded: Capture | None = None) -> tuple[Capture, ...]:
    """Empty unless all are still kept. A capture that is `loaded` already is not read again."""
    if loaded and [(row.sha256, row.details) for row in rows] == [(loaded.sha256, capture_details(loaded))]:
        return (loaded,)
    kept = tuple(filter(None, (load_capture(row.sha256, row.details, store.blobs) for row in rows)))
    return kept if len(kept) == len(rows) else ()
