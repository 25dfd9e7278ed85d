"""Stores and reads the canary's results."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import insert, select

from parcferme.store.ledger.tables import canaries
from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class CanaryResult:
    sent_at: datetime
    passed: bool
    stage: str | None
    summary: str


def note_canary(store: Store, passed: bool, stage: str | None, summary: str) -> None:
    store.database.write(insert(canaries).values(sent_at=store.clock(), passed=passed, stage=stage, summary=summary))


def latest_canary(store: Store) -> CanaryResult | None:
    newest = store.database.rows(select(canaries).order_by(canaries.c.seq.desc()).limit(1))
    return next((CanaryResult(row.sent_at, row.passed, row.stage, row.summary) for row in newest), None)
