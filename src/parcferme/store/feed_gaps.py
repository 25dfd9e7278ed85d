"""The replies of each feed that are still to be compared with the one before, and the gaps that were found."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, update

from parcferme.model.capture import Capture
from parcferme.model.inputs import Input
from parcferme.store.ledger.rows import distinct_name, load_capture
from parcferme.store.ledger.tables import ARTICLE, captures, feed_gaps, inputs, outcomes
from parcferme.store.queries.records import paged
from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class FeedReply:
    """A reply that was read whole."""

    outcome: int
    at: datetime
    capture: Capture | None
    """None if its bytes are no longer kept."""


@dataclass(frozen=True, slots=True)
class Polled:
    seq: int
    input: Input
    source: str
    compared_to: int
    """An outcome, or 0."""
    listing: Any


@dataclass(frozen=True, slots=True)
class Gap:
    feed: str
    source: str
    since: datetime
    until: datetime


def feeds_polled(store: Store, since: datetime) -> Iterator[Polled]:
    columns = (inputs.c.seq, inputs.c.id, inputs.c.name, inputs.c.url, inputs.c.source)
    query = (
        select(*columns, feed_gaps.c.compared_to, feed_gaps.c.listing)
        .outerjoin(feed_gaps, feed_gaps.c.input == inputs.c.seq)
        .where(inputs.c.kind != ARTICLE, inputs.c.kind == "feed", inputs.c.checked_at >= since)
        .where(inputs.c.latest > func.coalesce(feed_gaps.c.compared_to, 0), inputs.c.url.is_not(None))
    )
    for row in paged(store, query):
        yield Polled(row.seq, Input(row.id, row.name, row.url), row.source, row.compared_to or 0, row.listing)


def new_replies(store: Store, feed: Polled) -> Iterator[FeedReply]:
    """Oldest first. Of a feed that was never compared, only the last two."""
    query = (
        select(outcomes.c.seq, outcomes.c.decided_at, captures.c.sha256, captures.c.details)
        .join(captures, captures.c.outcome == outcomes.c.seq)
        .where(outcomes.c.input == feed.seq, outcomes.c.seq > feed.compared_to, captures.c.page == 0)
        .order_by(outcomes.c.seq.desc())
    )
    rows = store.database.rows(query if feed.compared_to else query.limit(2))
    return (
        FeedReply(row.seq, row.decided_at, load_capture(row.sha256, row.details, store.blobs)) for row in reversed(rows)
    )


def note_compared(store: Store, feed: Polled, outcome: int, listing: Any, gap: Gap | None) -> bool:
    """False if another watch has just done so."""
    changes = {"compared_to": outcome, "listing": listing}
    changes |= {"missed_from": gap.since, "missed_until": gap.until} if gap else {}
    untouched = update(feed_gaps).where(feed_gaps.c.input == feed.seq, feed_gaps.c.compared_to == feed.compared_to)
    write = untouched if feed.compared_to else store.database.insert_new(feed_gaps).values(input=feed.seq)
    with store.database.writing() as connection:
        return connection.scalar(write.values(changes).returning(feed_gaps.c.input)) is not None


def gaps_since(store: Store, moment: datetime) -> list[Gap]:
    """Return each feed's latest gap, if it ended at or after `moment`."""
    query = select(inputs, feed_gaps.c.missed_from, feed_gaps.c.missed_until)
    recent = query.where(feed_gaps.c.input == inputs.c.seq, feed_gaps.c.missed_until >= moment)
    rows = store.database.rows(recent.order_by(inputs.c.seq))
    return [Gap(distinct_name(row), row.source, row.missed_from, row.missed_until) for row in rows]
