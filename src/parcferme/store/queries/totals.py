"""Totals over the whole ledger, for metrics."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import false, func, select, true

from parcferme.store.ledger.tables import ARTICLE, WAITING, inputs, outcomes
from parcferme.store.store import Store

_KEYS = ("is_article", "status", "stage", "reason")
_COUNTS = ("raw_bytes", "text_chars", "filled_fields")


@dataclass(frozen=True, slots=True)
class Total:
    """Totals of the outcomes that share the first four fields."""

    is_article: bool
    status: str
    stage: str | None
    reason: str | None
    current: int
    outcomes: int
    """This and the three counts leave replays out."""
    raw_bytes: int
    text_chars: int
    filled_fields: int


@dataclass(frozen=True, slots=True)
class Totals:
    decided: list[Total]
    waiting_articles: int
    waiting_containers: int
    waiting_since: datetime | None
    polled_at: datetime | None
    """When a container was last read."""


def totals(store: Store) -> Totals:
    fresh = outcomes.c.replayed == false()
    # First in the order of the index `outcomes_coverage`, so that only these groups are sorted, not every outcome.
    order = [outcomes.c[name] for name in ("current", "is_article", "source", "status", "stage", "reason")]
    sums = [func.sum(outcomes.c[name]).filter(fresh).label(name) for name in _COUNTS]
    counted = select(*order, func.count().label("total"), func.count().filter(fresh).label("fresh"), *sums)
    groups = counted.group_by(*order).subquery().c
    keys = [groups[name] for name in _KEYS]
    current = func.sum(groups.total).filter(groups.current == true())
    decided = select(*keys, current, *(func.sum(groups[name]) for name in ("fresh", *_COUNTS))).group_by(*keys)
    waiting = select(func.count(), func.count().filter(inputs.c.kind == ARTICLE), func.min(inputs.c.admitted_at))
    with store.database.reading() as connection:
        count, articles, since = connection.execute(waiting.where(inputs.c.state == WAITING)).one()
        polled_at = connection.scalar(select(func.max(inputs.c.checked_at)).where(inputs.c.kind != ARTICLE))
        rows = connection.execute(decided).all()
    # A sum of no rows is null, and PostgreSQL's sums are decimals.
    found = [Total(*row[: len(_KEYS)], *(int(part or 0) for part in row[len(_KEYS) :])) for row in rows]
    return Totals(found, articles, count - articles, since, polled_at)
