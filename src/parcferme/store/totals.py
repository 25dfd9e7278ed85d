"""Totals over the whole ledger, for metrics."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from parcferme.store.store import Store
from parcferme.store.tables import ARTICLE, WAITING, inputs, outcomes


@dataclass(frozen=True, slots=True)
class Total:
    """Of the outcomes that agree in the first six fields."""

    is_article: bool
    current: bool
    replayed: bool
    status: str
    stage: str | None
    reason: str | None
    outcomes: int
    raw_bytes: int
    text_chars: int
    filled_fields: int
    newest: datetime


@dataclass(frozen=True, slots=True)
class Totals:
    decided: list[Total]
    waiting_articles: int
    waiting_containers: int
    waiting_since: datetime | None


def totals(store: Store) -> Totals:
    groups = [outcomes.c[name] for name in ("is_article", "current", "replayed", "status", "stage", "reason")]
    sums = [func.sum(outcomes.c[name]) for name in ("raw_bytes", "text_chars", "filled_fields")]
    decided = select(*groups, func.count(), *sums, func.max(outcomes.c.decided_at)).group_by(*groups)
    waiting = select(func.count(), func.count().filter(inputs.c.kind == ARTICLE), func.min(inputs.c.admitted_at))
    with store.database.reading() as connection:
        count, articles, since = connection.execute(waiting.where(inputs.c.state == WAITING)).one()
        rows = connection.execute(decided).all()
    # PostgreSQL's sums are decimals.
    found = [Total(*row[:7], int(row[7]), int(row[8]), int(row[9]), row[10]) for row in rows]
    return Totals(found, articles, count - articles, since)
