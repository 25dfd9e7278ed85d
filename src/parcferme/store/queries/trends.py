"""Articles over time, for charts. Counted from the current outcomes' own columns: no record is read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Date, extract, func, select, true

from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.store.ledger.tables import outcomes
from parcferme.store.queries.selection import IS_CURRENT
from parcferme.store.store import Store

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Timeline:
    """`length` steps, each an hour or a number of whole days, in UTC."""

    start: datetime
    step: timedelta
    length: int

    def at(self, index: int) -> datetime:
        return self.start + index * self.step


@dataclass(frozen=True, slots=True)
class Activity:
    articles: int = 0
    failed: int = 0
    text_chars: int = 0
    """Summed over the articles that did not fail."""

    def __add__(self, other: "Activity") -> "Activity":
        return Activity(self.articles + other.articles, self.failed + other.failed, self.text_chars + other.text_chars)

    @property
    def mean_chars(self) -> float | None:
        return self.text_chars / (self.articles - self.failed) if self.articles > self.failed else None

    @property
    def failed_share(self) -> float | None:
        return self.failed / self.articles if self.articles else None


def timeline_to(last: datetime, step: timedelta, length: int) -> Timeline:
    """It ends with the hour or the day that holds `last`."""
    end = datetime.combine(last.date(), time(last.hour if step == HOUR else 0), UTC) + min(step, DAY)
    return Timeline(end - length * step, step, length)


def decided_between(store: Store) -> tuple[datetime, datetime] | None:
    """The times of the earliest current outcome and of the latest."""
    when = outcomes.c.decided_at
    ((first, last),) = store.database.rows(select(func.min(when), func.max(when)).where(IS_CURRENT))
    return (first, last) if first and last else None


def failures_over(store: Store, timeline: Timeline) -> dict[tuple[Stage, Reason], list[int]]:
    keys = (outcomes.c.stage, outcomes.c.reason, *_time_keys(timeline))
    query = select(func.count(), *keys).where(outcomes.c.status == Status.FAILED, *_within(timeline)).group_by(*keys)
    series: defaultdict[tuple[Stage, Reason], list[int]] = defaultdict(lambda: [0] * timeline.length)
    for total, stage, reason, *when in store.database.rows(query):
        series[Stage(stage), Reason(reason)][_index(timeline, *when)] += total
    return dict(series)


def activity_over(store: Store, timeline: Timeline, sources: Sequence[str]) -> dict[str, list[Activity]]:
    keys = (outcomes.c.source, *_time_keys(timeline))
    failed = outcomes.c.status == Status.FAILED
    sums = (func.count(), func.count().filter(failed), func.sum(outcomes.c.text_chars).filter(~failed))
    query = select(*sums, *keys).where(outcomes.c.source.in_(sources), *_within(timeline)).group_by(*keys)
    series = {source: [Activity()] * timeline.length for source in sources}
    for articles, lost, chars, source, *when in store.database.rows(query):
        series[source][_index(timeline, *when)] += Activity(articles, lost, int(chars or 0))
    return series


def _within(timeline: Timeline) -> tuple[ColumnElement[bool], ...]:
    when = outcomes.c.decided_at
    articles = (IS_CURRENT, outcomes.c.is_article == true())
    return (*articles, when >= timeline.start, when < timeline.at(timeline.length))


def _time_keys(timeline: Timeline) -> tuple[ColumnElement[Any], ...]:
    day = func.date(outcomes.c.decided_at, type_=Date).label("day")
    return (day, extract("hour", outcomes.c.decided_at).label("hour")) if timeline.step == HOUR else (day,)


def _index(timeline: Timeline, day: date, hour: int = 0) -> int:
    return (datetime.combine(day, time(int(hour)), UTC) - timeline.start) // timeline.step
