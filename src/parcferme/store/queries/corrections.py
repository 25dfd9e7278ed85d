"""Finds the articles whose publisher changed the text after we had read it."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select

from parcferme.model.record import Record, Status
from parcferme.store.ledger.tables import inputs, outcomes, records
from parcferme.store.store import Store


def corrected_at(store: Store, record_ids: Collection[str]) -> dict[str, datetime]:
    """When a refetch last found another headline or text than an OK record had. A replay changes neither."""
    earlier = outcomes.alias()
    last_ok = select(func.max(earlier.c.seq)).where(
        earlier.c.input == outcomes.c.input, earlier.c.seq < outcomes.c.seq, earlier.c.status == Status.OK
    )
    before, after = records.alias(), records.alias()
    refetches = (
        select(inputs.c.id, outcomes.c.decided_at, before.c.record, after.c.record)
        .join_from(inputs, outcomes, outcomes.c.input == inputs.c.seq)
        .join(after, after.c.outcome == outcomes.c.seq)
        .join(before, before.c.outcome == last_ok.correlate(outcomes).scalar_subquery())
        .where(inputs.c.id.in_(record_ids), outcomes.c.seq <= inputs.c.outcome)
        .where(outcomes.c.status != Status.FAILED, ~outcomes.c.replayed)
        .order_by(outcomes.c.seq)
    )
    return {name: at for name, at, old, new in store.database.rows(refetches) if _differ(old, new)}


def _differ(*stored: str) -> bool:
    versions = [Record.model_validate_json(each) for each in stored]
    wordings = {(each.sheet.title.value, each.article.text) for each in versions if each.sheet and each.article}
    return len(wordings) > 1 and len({each.raw.sha256 for each in versions if each.raw}) > 1
