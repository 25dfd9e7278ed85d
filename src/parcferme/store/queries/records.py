"""Reads records, and tickets for more work on them, out of the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from sqlalchemy import Select, func, or_, select

from parcferme.model.record import Record, Status
from parcferme.model.stored import StoredRecord
from parcferme.store.ledger.rows import CAN_BE_RETRIED, AnyRow, Ticket, current_records, load_record, ticket_for
from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import ARTICLE, SUPERSEDED, WAITING, entries, inputs, outcomes, quotations
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.store import Store

_PAGE_ROWS = 200


def selected_records(store: Store, selection: Selection) -> Iterator[Record]:
    """Current records, in order of admission."""
    return map(load_record, paged(store, current_records().where(*selection.conditions())))


def stored_records(store: Store, selection: Selection) -> Iterator[StoredRecord]:
    """`selected_records`, each with its site and story, and narrowed to the quotations of the selection's speakers."""
    for page in _pages(store, placed_records().where(*selection.conditions())):
        spoken: defaultdict[int, set[int]] = defaultdict(set)
        if selection.speakers:
            in_page = quotations.c.outcome.in_([row.outcome for row in page])
            starts = select(quotations.c.outcome, quotations.c.start).where(in_page, selection.spoken())
            for outcome, start in store.database.rows(starts):
                spoken[outcome].add(start)
        for row in page:
            yield load_stored(row, frozenset(spoken[row.outcome]) if selection.speakers else None)


def placed_records() -> Select[*tuple[Any, ...]]:
    """Rows for `load_stored`."""
    rows = current_records().add_columns(inputs.c.outcome, outcomes.c.source, story_members.c.story)
    return rows.outerjoin(story_members, story_members.c.input == inputs.c.seq)


def load_stored(row: AnyRow, quotes: frozenset[int] | None) -> StoredRecord:
    return StoredRecord(load_record(row), row.source or None, row.story, quotes)


def count_undated(store: Store, selection: Selection) -> int:
    """The sheets that `selection` leaves out only because their date of publication is not known."""
    others = replace(selection, published_since=None, published_until=None)
    undated = outcomes.c.published_at.is_(None), outcomes.c.filled_fields > 0, outcomes.c.status != Status.FAILED
    return store.database.count(others.query(IS_CURRENT_UNINDEXED, func.count()).where(*undated))


def ids_named(store: Store, name: str, input_id: str) -> list[str]:
    """The inputs that a person may mean by `name`: an id, a row's own id, an address or a path."""
    is_live = inputs.c.state != SUPERSEDED
    by_id = select(inputs.c.id).where(or_(inputs.c.id == name, is_live & (inputs.c.id == input_id)))
    by_name = select(inputs.c.id).where(is_live, or_(inputs.c.name == name, inputs.c.url == name))
    by_link = select(entries.c.input).where(entries.c.subject == input_id)
    queries = (by_id, by_name, by_link)
    with store.database.reading() as connection:
        return list(dict.fromkeys(found for query in queries for found in connection.scalars(query)))


def selected_tickets(store: Store, selection: Selection, *, articles_only: bool = False) -> Iterator[Ticket]:
    """A folder or local list gets none: it is read again by running it again."""
    wanted = inputs.c.kind == ARTICLE if articles_only else CAN_BE_RETRIED
    chosen = select(inputs).join(outcomes, outcomes.c.seq == inputs.c.outcome).where(wanted, *selection.conditions())
    return map(ticket_for, paged(store, chosen))


def waiting_tickets(store: Store, ids: Sequence[str] = ()) -> Iterator[Ticket]:
    """Inputs with no outcome, then stories that have changed and have not been tried since."""
    for unread in (inputs.c.state == WAITING, inputs.c.due_at.is_not(None) & (inputs.c.due_at > inputs.c.checked_at)):
        waiting = select(inputs).where(unread, CAN_BE_RETRIED)
        yield from map(ticket_for, paged(store, waiting.where(inputs.c.id.in_(ids)) if ids else waiting))


def paged(store: Store, query: Select[*tuple[Any, ...]]) -> Iterator[AnyRow]:
    """By `inputs.seq`, page by page, so that memory stays flat and a slow reader holds no transaction open."""
    return chain.from_iterable(_pages(store, query))


def _pages(store: Store, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[AnyRow]]:
    after = 0
    while True:
        rows = store.database.rows(query.where(inputs.c.seq > after).order_by(inputs.c.seq).limit(_PAGE_ROWS))
        yield rows
        if len(rows) < _PAGE_ROWS:
            return
        after = rows[-1].seq
