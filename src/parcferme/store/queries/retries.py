"""What a retry takes up."""

from collections.abc import Iterator
from dataclasses import replace

from parcferme.model.record import Status
from parcferme.store.ledger.rows import Ticket
from parcferme.store.queries.records import selected_tickets, waiting_tickets
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store


def tickets_to_retry(store: Store, selection: Selection) -> Iterator[Ticket]:
    """Failures, unless the selection names others. With no filter, also the inputs that are still waiting."""
    containers = []
    for ticket in _chosen(store, selection):
        if ticket.is_container:
            containers.append(ticket)
        else:
            yield ticket
    # Last, or a feed could report a story's old failure before that story's own retry.
    yield from containers


def _chosen(store: Store, selection: Selection) -> Iterator[Ticket]:
    names_its_own = selection.ids or selection.statuses or selection.reasons or selection.stages
    yield from selected_tickets(store, selection if names_its_own else replace(selection, statuses=(Status.FAILED,)))
    if selection == Selection(ids=selection.ids):
        yield from waiting_tickets(store, selection.ids)
