"""Pages of summaries, newest first. They come from the ledger's own columns: no record is read."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, func, or_, select, true

from parcferme.formats.masking import MaskedName
from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Counts, Status
from parcferme.store.ledger.rows import AnyRow, counts_of
from parcferme.store.ledger.tables import WAITING, inputs, outcomes
from parcferme.store.queries.search import not_indexed
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.store import Store

PAGE_ROWS = 50
_CURSOR = re.compile(r"c([0-9a-f]{1,15})")
_OF_INPUT = (inputs.c.id, inputs.c.name, inputs.c.url, inputs.c.kind, inputs.c.admitted_at)


class BadCursor(ValueError):
    """The cursor did not come from a page of results."""


class Summary(Frozen):
    """One input, and the outline of its record."""

    id: str
    input: MaskedName
    url: MaskedName | None
    """As it was admitted, before any redirect."""
    kind: str
    """`article`, or the kind of container."""
    status: Status | Literal["waiting"]
    source: str
    admitted_at: datetime
    decided_at: datetime | None = None
    stage: Stage | None = None
    reason: Reason | None = None
    title: str | None = None
    domain: tuple[str, ...] | None = None
    """Its path. For a failure, the hint's."""
    language: str | None = None
    published: date | None = None
    counts: Counts | None = None
    duplicate_of: str | None = None


class Page(Frozen):
    items: tuple[Summary, ...]
    total: int
    """Over all pages."""
    next_cursor: str | None
    not_indexed: int
    """In a search: the store's records that it could not look into yet."""


def record_page(store: Store, selection: Selection, *, cursor: str | None = None, limit: int = PAGE_ROWS) -> Page:
    """A container that was read whole has no record, and is listed only if containers are asked for."""
    unseen = not_indexed(store) if selection.searches else 0
    # With "= true", SQLite walks `outcomes_coverage` and sorts it, where it could stop after one page.
    chosen = selection.query(IS_CURRENT_UNINDEXED, outcomes.c.seq)
    if selection.kind is None:
        chosen = chosen.where(or_(outcomes.c.is_article == true(), outcomes.c.status != Status.OK))
    wanted = _from_cursor(chosen, outcomes.c.seq, cursor, limit)
    whole = select(outcomes, *_OF_INPUT).join_from(outcomes, inputs, inputs.c.seq == outcomes.c.input)
    with store.database.reading() as connection:
        seqs = connection.scalars(wanted).all()
        rows = connection.execute(whole.where(outcomes.c.seq.in_(seqs)).order_by(outcomes.c.seq.desc())).all()
        is_all = cursor is None and len(rows) <= limit
        total = len(rows) if is_all else connection.execute(_count(chosen)).scalar_one()
    items = tuple(map(_decided, rows[:limit]))
    return Page(items=items, total=total, next_cursor=_next(rows, limit), not_indexed=unseen)


def waiting_page(store: Store, selection: Selection, *, cursor: str | None = None, limit: int = PAGE_ROWS) -> Page:
    """The inputs that have no outcome yet."""
    chosen = select(inputs.c.seq, inputs.c.source, *_OF_INPUT).where(*selection.waiting_conditions())
    with store.database.reading() as connection:
        rows = connection.execute(_from_cursor(chosen, inputs.c.seq, cursor, limit)).all()
        total = connection.execute(_count(chosen)).scalar_one()
    items = tuple(Summary(**_admitted(row), status=WAITING) for row in rows[:limit])
    return Page(items=items, total=total, next_cursor=_next(rows, limit), not_indexed=0)


def _count(chosen: Select[*tuple[Any, ...]]) -> Select[int]:
    return select(func.count()).select_from(chosen.subquery())


def _from_cursor(
    chosen: Select[*tuple[Any, ...]], seq: ColumnElement[int], cursor: str | None, limit: int
) -> Select[*tuple[Any, ...]]:
    if cursor is not None:
        if not (found := _CURSOR.fullmatch(cursor)):
            raise BadCursor("That cursor is not one that a page gave. Leave it out to start from the newest.")
        chosen = chosen.where(seq < int(found[1], 16))
    return chosen.order_by(seq.desc()).limit(limit + 1)


def _next(rows: Sequence[AnyRow], limit: int) -> str | None:
    return f"c{rows[limit - 1].seq:x}" if len(rows) > limit else None


def _admitted(row: AnyRow) -> dict[str, Any]:
    return {"input": row.name} | {name: getattr(row, name) for name in ("id", "url", "kind", "source", "admitted_at")}


def _decided(row: AnyRow) -> Summary:
    copied = ("status", "decided_at", "stage", "reason", "title", "language", "published", "duplicate_of")
    return Summary(
        **_admitted(row),
        **{name: getattr(row, name) for name in copied},
        domain=row.domain.strip("/").split("/") if row.domain else None,
        counts=counts_of(row),
    )
