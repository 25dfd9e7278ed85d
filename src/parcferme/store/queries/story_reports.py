"""What the pages show of stories' reports, besides their records."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import func, select, true

from parcferme.model.record import Record, Status
from parcferme.store.ledger.story_tables import stories, story_members
from parcferme.store.ledger.tables import inputs, outcomes
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import IS_CURRENT, Selection
from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class Placing:
    site: str
    at: datetime
    """The time by which its story orders it."""


def whole_day(day: date) -> tuple[datetime, datetime]:
    start = datetime.combine(day, time(), UTC)
    return start, start + timedelta(days=1)


def day_read(store: Store, selection: Selection, *, earliest: bool = False) -> date | None:
    """The last day, or the first, on which one of the chosen articles got its sheet."""
    when = (func.min if earliest else func.max)(outcomes.c.decided_at)
    sheets = (outcomes.c.is_article == true(), outcomes.c.status != Status.FAILED)
    found = store.database.scalar(selection.query(IS_CURRENT, when).where(*sheets))
    return found.date() if found else None


def headline_reports(store: Store, story_ids: Collection[str]) -> dict[str, str]:
    """For each story that has a title, the id of the earliest report that bears it."""
    bearing = (
        select(story_members.c.story, inputs.c.id)
        .join_from(stories, story_members, story_members.c.story == stories.c.id)
        .join(inputs, inputs.c.seq == story_members.c.input)
        .join(outcomes, outcomes.c.seq == inputs.c.outcome)
        .where(stories.c.id.in_(story_ids), outcomes.c.title == stories.c.title)
        .order_by(story_members.c.at.desc(), story_members.c.input.desc())
    )
    return {row.story: row.id for row in store.database.rows(bearing)}


def records_by_id(store: Store, record_ids: Collection[str]) -> dict[str, Record]:
    found = selected_records(store, Selection(ids=tuple(record_ids))) if record_ids else ()
    return {record.id: record for record in found}


def placings(store: Store, record_ids: Collection[str]) -> dict[str, Placing]:
    placed = (
        select(inputs.c.id, outcomes.c.source, story_members.c.at)
        .join_from(inputs, story_members, story_members.c.input == inputs.c.seq)
        .join(outcomes, outcomes.c.seq == inputs.c.outcome)
        .where(inputs.c.id.in_(record_ids))
    )
    return {name: Placing(site, at) for name, site, at in store.database.rows(placed)}
