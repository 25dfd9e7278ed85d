"""The accounts and coverage, counted from the outcomes' own columns: no record is read."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Date, Select, func, select, true

from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.store.ledger.tables import ARTICLE, inputs, outcomes
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store

_COLUMN_OF = {Status.OK: "ok", Status.SUSPECT: "suspect", Status.FAILED: "failed"}


class Account(Frozen):
    admitted: int
    ok: int
    suspect: int
    failed: int
    waiting: int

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
    """Three times the work, because no index is in the order of days."""
    by_day: defaultdict[date, Counter[str]] = defaultdict(Counter)
    with store.database.reading() as connection:
        whole = _coverage(connection, selection)
        for day, status, total in connection.execute(_by_day(selection)):
            by_day[day][_COLUMN_OF[status]] += total
        for is_article, _, day, total in _waiting(connection, selection):
            if is_article:
                by_day[day]["waiting"] += total
    days = tuple(DayCoverage(day=day, **_with_share(by_day[day])) for day in sorted(by_day, reverse=True))
    return DailyCoverage(**vars(whole), days=days)


def _coverage(connection: Connection, selection: Selection) -> Coverage:
    by_source: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_reason: defaultdict[tuple[Status, Stage, Reason], Counter[bool]] = defaultdict(Counter)
    containers: Counter[str] = Counter()
    for row in connection.execute(_by_source_and_reason(selection)):
        counts = by_source[row.source] if row.is_article else containers
        counts[_COLUMN_OF[row.status]] += row.total
        if row.status == Status.OK:
            counts.update(duplicates=row.duplicates, with_indeterminate=row.with_indeterminate)
        else:
            by_reason[row.status, row.stage, row.reason][row.is_article] += row.total
    for is_article, source, _, total in _waiting(connection, selection):
        (by_source[source] if is_article else containers)["waiting"] += total
    sources = [SourceCoverage(source=source, **_covered(counts)) for source, counts in by_source.items()]
    reasons = [
        ReasonCount(status=status, stage=stage, reason=reason, articles=counts[True], containers=counts[False])
        for (status, stage, reason), counts in sorted(by_reason.items(), key=lambda pair: -pair[1].total())
    ]
    return Coverage(
        articles=Covered(**_covered(sum(by_source.values(), Counter()))),
        containers=Account(**_account(containers)),
        sources=tuple(sorted(sources, key=_worst_first)),
        reasons=tuple(reasons),
    )


def _worst_first(source: SourceCoverage) -> tuple[float, int, str]:
    """Each is credited with two good articles, so that one failure out of one does not lead a site that loses most."""
    return (source.ok + 2) / (source.admitted + 2), -source.admitted, source.source


def _current(selection: Selection, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    query = select(*columns).select_from(outcomes).where(outcomes.c.current == true(), *selection.conditions())
    return query.join(inputs, inputs.c.seq == outcomes.c.input) if selection.ids else query


def _by_source_and_reason(selection: Selection) -> Select[*tuple[Any, ...]]:
    # In the order of the index `outcomes_coverage`, so that nothing is sorted.
    keys = [outcomes.c[name] for name in ("is_article", "source", "status", "stage", "reason")]
    return _current(
        selection,
        *keys,
        func.count().label("total"),
        func.count(outcomes.c.duplicate_of).label("duplicates"),
        func.count().filter(outcomes.c.indeterminate_share > 0).label("with_indeterminate"),
    ).group_by(*keys)


def _by_day(selection: Selection) -> Select[*tuple[Any, ...]]:
    keys = (func.date(outcomes.c.decided_at, type_=Date).label("day"), outcomes.c.status)
    return _current(selection, *keys, func.count()).where(outcomes.c.is_article == true()).group_by(*keys)


def _waiting(connection: Connection, selection: Selection) -> list[tuple[bool, str, date, int]]:
    keys = (inputs.c.kind, inputs.c.source, func.date(inputs.c.admitted_at, type_=Date).label("day"))
    # Asked apart, or SQLite walks every input in the order of the groups instead of using `inputs_waiting`.
    waiting = select(inputs.c.seq).where(*selection.waiting_conditions()).correlate(None)
    query = select(*keys, func.count()).where(inputs.c.seq.in_(waiting)).group_by(*keys)
    return [(kind == ARTICLE, source, day, total) for kind, source, day, total in connection.execute(query)]


def _account(counts: Counter[str]) -> dict[str, Any]:
    parts = {name: counts[name] for name in ("ok", "suspect", "failed", "waiting")}
    return {"admitted": sum(parts.values()), **parts}


def _with_share(counts: Counter[str]) -> dict[str, Any]:
    account = _account(counts)
    return account | {"coverage": account["ok"] / account["admitted"] if account["admitted"] else None}


def _covered(counts: Counter[str]) -> dict[str, Any]:
    return _with_share(counts) | {name: counts[name] for name in ("duplicates", "with_indeterminate")}
