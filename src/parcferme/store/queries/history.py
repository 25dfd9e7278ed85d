"""The recent past of sources, feeds and the pipeline, as alerts and polls need it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import exists, func, or_, select

from parcferme.model.reasons import Reason
from parcferme.model.record import Status
from parcferme.store.ledger.rows import CAN_BE_RETRIED, IS_RETRYABLE, Ticket, distinct_name, is_fetched, ticket_for
from parcferme.store.ledger.tables import ARTICLE, WAITING, deliveries, inputs, outcomes
from parcferme.store.queries.records import paged
from parcferme.store.store import Store

Interval = tuple[datetime, datetime]


@dataclass(frozen=True, slots=True)
class Observation:
    """One article, or one poll of a feed."""

    name: str
    source: str
    at: datetime
    stage: str | None
    reason: str | None
    text_chars: int = 0
    indeterminate_share: float | None = None
    """None if there is no sheet."""


@dataclass(frozen=True, slots=True)
class Feed:
    """Any container that is polled."""

    seq: int
    name: str
    source: str
    kind: str
    polled_at: datetime


@dataclass(frozen=True, slots=True)
class Retry:
    ticket: Ticket
    id: str
    is_last: bool


def sources_after(store: Store, after: int, since: datetime) -> tuple[int, set[str]]:
    """The newest outcome's number, and the sources with an article decided after outcome `after` and since `since`."""
    news = (outcomes.c.seq > after, outcomes.c.decided_at >= since, outcomes.c.is_article, ~outcomes.c.replayed)
    newest = store.database.settled_seq(outcomes)
    return newest, set(store.database.scalars(select(outcomes.c.source).where(*news))) - {""}


def recent_articles(store: Store, source: str, limit: int, outside: Sequence[Interval] = ()) -> list[Observation]:
    """Oldest first. Each counts once, at its first outcome, with the result of its last fetch; replays do not count."""
    first, other, last = outcomes.alias("first_try"), outcomes.alias("other_try"), outcomes.alias("last_try")
    same_input = other.c.input == first.c.input
    last_seq = select(func.max(other.c.seq)).where(same_input, ~other.c.replayed).correlate(first).scalar_subquery()
    result = (last.c.stage, last.c.reason, last.c.text_chars, last.c.indeterminate_share)
    query = (
        select(inputs.c.name, first.c.source, first.c.decided_at, *result)
        .select_from(first)
        .join(inputs, inputs.c.seq == first.c.input)
        .join(last, last.c.seq == last_seq)
        .where(first.c.source == source, first.c.is_article, ~exists().where(same_input, other.c.seq < first.c.seq))
        .where(*(~first.c.decided_at.between(*span) for span in outside))
    )
    return [Observation(*row) for row in store.database.rows(query.order_by(first.c.seq.desc()).limit(limit))][::-1]


def internal_errors(store: Store, after: int, since: datetime, limit: int) -> list[Observation]:
    """Return the first internal errors after outcome `after` that are still current."""
    query = (
        select(inputs.c.name, outcomes.c.source, outcomes.c.decided_at, outcomes.c.stage, outcomes.c.reason)
        .join(inputs, inputs.c.seq == outcomes.c.input)
        .where(outcomes.c.seq > after, outcomes.c.decided_at >= since)
        .where(outcomes.c.reason == Reason.INTERNAL_ERROR, outcomes.c.current)
    )
    return [Observation(*row) for row in store.database.rows(query.order_by(outcomes.c.seq).limit(limit))]


def waiting_from_before(store: Store, moment: datetime, limit: int) -> tuple[int, list[Observation]]:
    """How many inputs that a poll can take up were admitted before `moment` and still wait, and the first of them."""
    late = (inputs.c.state == WAITING, inputs.c.admitted_at < moment, CAN_BE_RETRIED)
    first = select(inputs.c.name, inputs.c.source, inputs.c.admitted_at).where(*late).order_by(inputs.c.seq)
    with store.database.reading() as connection:
        count = connection.execute(select(func.count()).where(*late)).scalar_one()
        return count, [
            Observation(name, source, at, None, None) for name, source, at in connection.execute(first.limit(limit))
        ]


def followed_feeds(store: Store, within: timedelta) -> list[Feed]:
    """Return the feeds read `within` this long of the latest poll. Of two with one name, keep the later."""
    read = select(inputs).where(inputs.c.kind != ARTICLE, inputs.c.checked_at.is_not(None))
    rows = store.database.rows(read.order_by(inputs.c.checked_at, inputs.c.latest))
    feeds = [Feed(row.seq, distinct_name(row), row.source, row.kind, row.checked_at) for row in rows]
    return list({feed.name: feed for feed in feeds if feeds[-1].polled_at - feed.polled_at <= within}.values())


def recent_polls(store: Store, feed: Feed, limit: int) -> list[Observation]:
    """Newest first."""
    query = select(outcomes.c.decided_at, outcomes.c.stage, outcomes.c.reason).where(outcomes.c.input == feed.seq)
    rows = store.database.rows(query.order_by(outcomes.c.seq.desc()).limit(limit))
    return [Observation(feed.name, feed.source, *row) for row in rows]


def arrivals(store: Store, feeds: Sequence[Feed], limit: int) -> list[tuple[datetime, int]]:
    """When polls of `feeds` brought something new, and how much; newest first."""
    new = outcomes.c.children["new"].as_integer()
    query = select(outcomes.c.decided_at, new).where(outcomes.c.input.in_([feed.seq for feed in feeds]), new > 0)
    return [(at, count) for at, count in store.database.rows(query.order_by(outcomes.c.seq.desc()).limit(limit))]


def tickets_due_again(store: Store, waits: Sequence[timedelta], admitted_since: datetime) -> Iterator[Retry]:
    """Yield fetched articles that are due a retry. The nth failure in a row is retried after the nth of `waits`.

    Those that no watch follows are taken only if they were admitted since `admitted_since`.
    """
    other, good, parent = outcomes.alias("other_try"), outcomes.alias("good_try"), inputs.alias("parent")
    last_good = select(func.max(good.c.seq)).where(good.c.input == inputs.c.seq, good.c.status != Status.FAILED)
    in_a_row = other.c.seq > func.coalesce(last_good.where(~good.c.replayed).correlate(inputs).scalar_subquery(), 0)
    tries = select(func.count()).where(other.c.input == inputs.c.seq, ~other.c.replayed, in_a_row).scalar_subquery()
    is_watched = or_(
        exists().where(deliveries.c.input == inputs.c.seq),
        exists().where(parent.c.id == inputs.c.container, deliveries.c.input == parent.c.seq),
    )
    failed = (
        select(inputs, tries.label("tries"))
        .join(outcomes, outcomes.c.seq == inputs.c.latest)
        .where(or_(inputs.c.state == Status.FAILED, inputs.c.latest != inputs.c.outcome), inputs.c.kind == ARTICLE)
        .where(outcomes.c.status == Status.FAILED, IS_RETRYABLE)
        .where(or_(inputs.c.admitted_at >= admitted_since, is_watched))
    )
    now = store.clock()
    for row in paged(store, failed):
        if is_fetched(row) and 0 < row.tries <= len(waits) and now - row.checked_at >= waits[row.tries - 1]:
            yield Retry(ticket_for(row), row.id, is_last=row.tries == len(waits))
