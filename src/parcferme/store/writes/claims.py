"""Claims inputs. Only one run at a time holds an input, and each claim is counted when it is made."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import case, exists, insert, or_, select, tuple_, update

from parcferme.model.capture import Capture
from parcferme.model.inputs import Input
from parcferme.model.record import Record
from parcferme.store.ledger.rows import AnyRow, Ticket, current_records, load_capture, load_input, load_record, tier_of
from parcferme.store.ledger.tables import ARTICLE, captures, claims, inputs, runs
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


def claim(store: Store, run: str, tickets: Sequence[Ticket]) -> list[Claim | Record | None]:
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
            .where(inputs.c.seq.in_(seen), free, alive, or_(undecided, inputs.c.outcome.is_(None)))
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
    for row in rows:
        earlier = next(iter(_pages(store, row)), None) if row.kind != ARTICLE else None
        found[row.seq] = Claim(load_input(row, store.blobs), row.open_claims - 1, earlier)
    return [found.get(ticket.seq) for ticket in tickets]


def stored(store: Store, ticket: Ticket) -> Stored | None:
    """What a replay starts from; None if the input is waiting again."""
    with store.database.reading() as connection:
        row = connection.execute(select(inputs).where(inputs.c.seq == ticket.seq)).one()
        current = connection.execute(current_records().where(inputs.c.seq == ticket.seq)).one_or_none()
    if current is None:
        return None
    return Stored(load_input(row, store.blobs), load_record(current), _pages(store, row), tier_of(row))


def _pages(store: Store, row: AnyRow) -> tuple[Capture, ...]:
    of_outcome = select(captures).where(captures.c.outcome == row.outcome, captures.c.page.is_not(None))
    pages = store.database.rows(of_outcome.order_by(captures.c.page))
    kept = tuple(filter(None, (load_capture(page.sha256, page.details, store.blobs) for page in pages)))
    return kept if len(kept) == len(pages) else ()
