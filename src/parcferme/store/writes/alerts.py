"""Alerts, and their notices, queued for the webhook."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, insert, or_, select, update

from parcferme.formats.masking import masked
from parcferme.store.ledger.tables import alerts, notices
from parcferme.store.store import Store


class Kind(StrEnum):
    CANARY = "canary"
    INTERNAL_ERROR = "internal_error"
    NETWORK = "network"
    WAITING = "waiting"
    FEED_FAILING = "feed_failing"
    FEED_SILENT = "feed_silent"
    FEED_GAP = "feed_gap"
    FAULTS = "faults"
    TEXT_LENGTH = "text_length"
    INDETERMINATE = "indeterminate"


@dataclass(frozen=True, slots=True)
class Baseline:
    """What a source was like before an incident. It is kept with the alert, so that it cannot drift."""

    mark: str
    """A reason, or a measure and the side of `limit` that counts."""
    limit: float
    usual_share: float
    incident_share: float


@dataclass(frozen=True, slots=True)
class Symptom:
    kind: Kind
    source: str
    """Empty if it is not one source's."""
    stage: str
    since: datetime
    summary: str
    examples: tuple[str, ...]
    """Names of inputs. Like the summary, they hold fetched text."""
    feed: str = ""
    baseline: Baseline | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "examples", tuple(map(masked, self.examples)))
        for name in ("summary", "feed"):
            object.__setattr__(self, name, masked(getattr(self, name)))

    @property
    def key(self) -> str:
        return f"{self.kind} {self.source} {self.feed}"


@dataclass(frozen=True, slots=True)
class Alert:
    """One incident. Its first symptom raised it."""

    id: int
    source: str
    since: datetime
    opened_at: datetime
    closed_at: datetime | None
    symptoms: tuple[Symptom, ...]

    @property
    def kind(self) -> Kind:
        return self.symptoms[0].kind

    @property
    def stage(self) -> str:
        return self.symptoms[0].stage

    @property
    def summary(self) -> str:
        return " ".join(symptom.summary for symptom in self.symptoms)

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for symptom in self.symptoms for name in symptom.examples))


@dataclass(frozen=True, slots=True)
class Notice:
    id: int
    alert: int
    text: str
    written_at: datetime
    tries: int
    next_try_at: datetime
    error: str | None
    """Why the last try failed."""


_SYMPTOMS = TypeAdapter(tuple[Symptom, ...])


def open_alerts(store: Store) -> list[Alert]:
    """Oldest first."""
    return _alerts(store, alerts.c.open_key.is_not(None))


def alerts_since(store: Store, moment: datetime) -> list[Alert]:
    """Those that are open, or were at any time from `moment` on."""
    return _alerts(store, or_(alerts.c.closed_at.is_(None), alerts.c.closed_at >= moment))


def _alerts(store: Store, condition: ColumnElement[bool]) -> list[Alert]:
    rows = store.database.rows(select(alerts).where(condition).order_by(alerts.c.seq))
    return [
        Alert(row.seq, row.source, row.since, row.opened_at, row.closed_at, _SYMPTOMS.validate_python(row.symptoms))
        for row in rows
    ]


def raise_alert(store: Store, symptom: Symptom, notice: str | None) -> Alert | None:
    """None if another watch has just raised it."""
    now = store.clock()
    row = {"open_key": symptom.key, "source": symptom.source, "since": symptom.since, "opened_at": now}
    enter = store.database.insert_new(alerts).values(**row, symptoms=_SYMPTOMS.dump_python((symptom,), mode="json"))
    with store.database.writing() as connection:
        seq = connection.scalar(enter.returning(alerts.c.seq))
        if seq is None:
            return None
        _queue_notice(connection, seq, notice, now)
    return Alert(seq, symptom.source, symptom.since, now, None, (symptom,))


def set_symptoms(store: Store, alert: Alert, symptoms: Sequence[Symptom]) -> None:
    changes = {"symptoms": _SYMPTOMS.dump_python(tuple(symptoms), mode="json")}
    still_open = update(alerts).where(alerts.c.seq == alert.id, alerts.c.closed_at.is_(None))
    store.database.write(still_open.values(**changes, since=min(alert.since, *(each.since for each in symptoms))))


def close_alert(store: Store, alert: Alert, notice: str | None) -> bool:
    """False if another watch has just closed it."""
    now = store.clock()
    still_open = update(alerts).where(alerts.c.seq == alert.id, alerts.c.closed_at.is_(None))
    with store.database.writing() as connection:
        closed = connection.execute(still_open.values(open_key=None, closed_at=now)).rowcount == 1
        _queue_notice(connection, alert.id, notice if closed else None, now)
    return closed


def _queue_notice(connection: Connection, alert: int, text: str | None, now: datetime) -> None:
    if text:
        connection.execute(insert(notices).values(alert=alert, text=text, written_at=now, tries=0, next_try_at=now))


def undelivered_notices(store: Store) -> list[Notice]:
    """Oldest first."""
    rows = store.database.rows(select(notices).where(notices.c.delivered_at.is_(None)).order_by(notices.c.seq))
    return [Notice(n.seq, n.alert, masked(n.text), n.written_at, n.tries, n.next_try_at, n.error) for n in rows]


def claim_notice(store: Store, notice: Notice, next_try_at: datetime) -> bool:
    """Counts a try before it is made. False if another watch has done so first."""
    untouched = update(notices).where(notices.c.seq == notice.id, notices.c.tries == notice.tries)
    return store.database.write(untouched.values(tries=notice.tries + 1, next_try_at=next_try_at)) == 1


def note_delivery(store: Store, notice: Notice, error: str | None) -> None:
    result = {"error": error, "delivered_at": None if error else store.clock()}
    store.database.write(update(notices).where(notices.c.seq == notice.id).values(result))
