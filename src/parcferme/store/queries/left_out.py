"""What a selection does not show."""

from dataclasses import dataclass

from sqlalchemy import func, select

from parcferme.model.record import Status
from parcferme.store.ledger.tables import WAITING, inputs, outcomes
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class LeftOut:
    failed: int
    suspect: int
    waiting: int


def left_out(store: Store, selection: Selection) -> LeftOut:
    """The failures and suspects outside the selection, and the inputs that have no record yet."""
    by_state = select(inputs.c.state, func.count()).group_by(inputs.c.state)
    chosen = by_state.join_from(inputs, outcomes, outcomes.c.seq == inputs.c.outcome).where(*selection.conditions())
    with store.database.reading() as connection:
        whole: dict[str, int] = dict(connection.execute(by_state).all())
        inside: dict[str, int] = dict(connection.execute(chosen).all())
    failed, suspect = (whole.get(each, 0) - inside.get(each, 0) for each in (Status.FAILED, Status.SUSPECT))
    return LeftOut(failed, suspect, whole.get(WAITING, 0))
