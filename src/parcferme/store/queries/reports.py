"""The accounts and coverage, counted from the outcomes' own columns: no record is read."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any, Self

from sqlalchemy import Connection, Date, Select, func, select, true

from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.store.ledger.tables import ARTICLE, WAITING, inputs, outcomes
from parcferme.store.queries.selection import IS_CURRENT, Selection
from parcferme.store.store import Store


class Account(Frozen):
    admitted: int
    ok: int
    suspect: int
    failed: int
    waiting: int

    @classmethod
    def of(cls, states: Counter[str], **more: object) -> Self:
        """Build it from the number of inputs in each state. `more` holds a subclass's own fields."""
        decided = {status.name.lower(): states[status] for status in Status}
        return cls(admitted=states.total(), waiting=states[WAITING], **decided, **more)

    @property
    def decided(self) -> int:
        return self.admitted - self.waiting

    @property
    def sound_share(self) -> float | None:
        """OK over decided. Unlike coverage, it does not fall while inputs wait."""
        return self.ok / self.decided if self.decided else None

    def __str__(self) -> str:
        return (
            f"{self.admitted} admitted = {self.ok} OK + {self.suspect} suspect"
            f" + {self.failed} failed + {self.waiting} waiting"
        )


class Covered(Account):
    coverage: float | None
    """OK over admitted; None if nothing was admitted."""
    duplicates: int
    """OK records that are copies of another."""
    with_indeterminate: int
    """OK records with a field that could not be decided."""


class SourceCoverage(Covered):
    source: str
    """Empty for inputs without an address."""


class DayCoverage(Account):
    day: date
    """In UTC: of the outcome, or of admission for a waiting input."""
    coverage: float | None


class ReasonCount(Frozen):
    status: Status
    stage: Stage
    reason: Reason
    articles: int
    containers: int


class Coverage(Frozen):
    articles: Covered
    containers: Account
    sources: tuple[SourceCoverage, ...]
    """Articles only, worst first."""
    reasons: tuple[ReasonCount, ...]


class DailyCoverage(Coverage):
    days: tuple[DayCoverage, ...]
    """Articles only, newest first."""


def coverage(store: Store, selection: Selection) -> Coverage:
    with store.database.reading() as connection:
        return _coverage(connection, selection)


def daily_coverage(store: Store, selection: Selection) -> DailyCoverage:
    """Costs three times as much as `coverage`, because no index is in the order of days."""
    by_day: defaultdict[date, Counter[str]] = defaultdict(Counter)
    with store.database.reading() as connection:
        whole = _coverage(connection, selection)
        for day, status, total in connection.execute(_by_day(selection)):
            by_day[day][status] += total
        for is_article, _, day, total in _waiting(connection, selection):
            if is_article:
                by_day[day][WAITING] += total
    days = tuple(DayCoverage.of(each, day=day, coverage=_share_ok(each)) for day, each in sorted(by_day.items())[::-1])
    return DailyCoverage(**vars(whole), days=days)


def _coverage(connection: Connection, selection: Selection) -> Coverage:
    by_source: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_reason: defaultdict[tuple[Status, Stage, Reason], Counter[bool]] = defaultdict(Counter)
    containers: Counter[str] = Counter()
    of_ok: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in connection.execute(_by_source_and_reason(selection)):
        (by_source[row.source] if row.is_article else containers)[row.status] += row.total
        if row.status != Status.OK:
            by_reason[row.status, row.stage, row.reason][row.is_article] += row.total
        elif row.is_article:
            of_ok[row.source].update(duplicates=row.duplicates, with_indeterminate=row.with_indeterminate)
    for is_article, source, _, total in _waiting(connection, selection):
        (by_source[source] if is_article else containers)[WAITING] += total
    sources = [SourceCoverage.of(each, source=name, **_covered(each, of_ok[name])) for name, each in by_source.items()]
    reasons = [
        ReasonCount(status=status, stage=stage, reason=reason, articles=counts[True], containers=counts[False])
        for (status, stage, reason), counts in sorted(by_reason.items(), key=lambda pair: -pair[1].total())
    ]
    articles = sum(by_source.values(), Counter())
    return Coverage(
        articles=Covered.of(articles, **_covered(articles, sum(of_ok.values(), Counter()))),
        containers=Account.of(containers),
        sources=tuple(sorted(sources, key=_worst_first)),
        reasons=tuple(reasons),
    )


def _worst_first(source: SourceCoverage) -> tuple[float, int, str]:
    """Add two OK articles to each source, so that a single failure does not rank above a site that loses most."""
    return (source.ok + 2) / (source.decided + 2), -source.admitted, source.source


def _by_source_and_reason(selection: Selection) -> Select[*tuple[Any, ...]]:
    # In the order of the index `outcomes_coverage`, so that nothing is sorted.
    keys = [outcomes.c[name] for name in ("is_article", "source", "status", "stage", "reason")]
    return selection.query(
        IS_CURRENT,
        *keys,
        func.count().label("total"),
        func.count(outcomes.c.duplicate_of).label("duplicates"),
        func.count().filter(outcomes.c.indeterminate_share > 0).label("with_indeterminate"),
    ).group_by(*keys)


def _by_day(selection: Selection) -> Select[*tuple[Any, ...]]:
    keys = (func.date(outcomes.c.decided_at, type_=Date).label("day"), outcomes.c.status)
    return selection.query(IS_CURRENT, *keys, func.count()).where(outcomes.c.is_article == true()).group_by(*keys)


def _waiting(connection: Connection, selection: Selection) -> list[tuple[bool, str, date, int]]:
    keys = (inputs.c.kind, inputs.c.source, func.date(inputs.c.admitted_at, type_=Date).label("day"))
    # Asked apart, or SQLite walks every input in the order of the groups instead of using `inputs_waiting`.
    waiting = select(inputs.c.seq).where(*selection.waiting_conditions()).correlate(None)
    query = select(*keys, func.count()).where(inputs.c.seq.in_(waiting)).group_by(*keys)
    return [(kind == ARTICLE, source, day, total) for kind, source, day, total in connection.execute(query)]


def _share_ok(states: Counter[str]) -> float | None:
    return states[Status.OK] / states.total() if states.total() else None


def _covered(states: Counter[str], of_ok: Counter[str]) -> dict[str, Any]:
    return {"coverage": _share_ok(states)} | {name: of_ok[name] for name in ("duplicates", "with_indeterminate")}
