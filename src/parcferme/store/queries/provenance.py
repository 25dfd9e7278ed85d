"""All that the ledger knows of one input: who listed it, and each of its outcomes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, Text, cast, func, literal_column, or_, select

from parcferme.formats.masking import Masked, MaskedName
from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Reason
from parcferme.model.record import Attempt, Counts, Fault, Record, Status
from parcferme.store.ledger.rows import AnyRow, counts_of, current_records, is_fetched, load_record
from parcferme.store.ledger.tables import ARTICLE, SUPERSEDED, WAITING, captures, inputs, outcomes, place_of, records
from parcferme.store.store import Store

MOST_OUTCOMES = 100
"""A feed gains an outcome with each poll, so only the newest are listed."""
MOST_MATCHES = 50
_MOST_SPELLINGS = 500

OutcomeKind = Literal["first", "revision", "worse_refetch", "replay", "withdrawal"]


class Children(Frozen):
    admitted: int
    new: int
    repeats: int
    skipped: dict[str, int]
    skipped_lines: tuple[Masked, ...] = ()
    """The first of the skipped entries that held any text, each with its place and reason."""


class Container(Frozen):
    id: str
    name: MaskedName
    kind: str
    status: Status | None
    """None until it has been read to its end."""
    reason: Reason | None
    last_read: datetime | None
    failing_since: datetime | None
    children: Children | None
    """At its last reading."""


class PastOutcome(Frozen):
    decided_at: datetime
    kind: OutcomeKind
    current: bool
    status: Status
    title: str | None
    counts: Counts
    attempts: tuple[Attempt, ...]
    fault: Fault | None
    children: Children | None


class History(Frozen):
    id: str
    name: MaskedName
    url: MaskedName | None
    kind: str
    admitted_at: datetime
    came_from: tuple[Container, ...]
    """The container that first listed it, then the one that listed that. Empty if it was given directly."""
    outcomes: tuple[PastOutcome, ...]
    """The newest `MOST_OUTCOMES`, oldest first."""
    earlier_outcomes: int


@dataclass(frozen=True, slots=True)
class Received:
    seq: int
    sha256: str
    content_type: str | None
    step: str
    size: int


@dataclass(frozen=True, slots=True)
class InputState:
    history: History
    is_waiting: bool
    is_claimed: bool
    is_fetched: bool
    deaths: int
    record: Record | None
    received: tuple[Received, ...]
    """The captures of the current outcome."""
    supplied: str | None
    """The hash of the bytes that came with the input, from which a retry starts."""


def known(store: Store, input_id: str) -> InputState | None:
    with store.database.reading() as connection:
        row = connection.execute(select(inputs).where(inputs.c.id == input_id)).one_or_none()
        if row is None:
            return None
        past, earlier = _outcomes(connection, row)
        current = connection.execute(current_records().where(inputs.c.seq == row.seq)).one_or_none()
        of_current = select(captures).where(captures.c.outcome == (row.outcome or 0)).order_by(captures.c.seq)
        received = connection.execute(of_current).all()
        facts = {name: getattr(row, name) for name in ("id", "name", "url", "kind", "admitted_at")}
        history = History(**facts, came_from=_chain(connection, row), outcomes=past, earlier_outcomes=earlier)
    is_claimed = row.claimed_by is not None
    return InputState(
        history,
        row.state == WAITING,
        is_claimed,
        is_fetched(row),
        row.open_claims - is_claimed,
        load_record(current) if current else None,
        tuple(
            Received(each.seq, each.sha256, each.details["content_type"], each.details["step"], each.size)
            for each in received
        ),
        row.details.get("capture", {}).get("sha256"),
    )


def versions(store: Store, input_id: str) -> Iterator[Record]:
    """The input's records, oldest first, up to the current one. A refetch that failed made no version."""
    with store.database.reading() as connection:
        row = connection.execute(select(inputs).where(inputs.c.id == input_id)).one()
        found = connection.execute(select(outcomes).where(outcomes.c.input == row.seq).order_by(outcomes.c.seq)).all()
    for outcome, kind in zip(found, _kinds(row, found, after_others=False), strict=True):
        if kind != "worse_refetch" or (outcome.status != Status.FAILED and outcome.seq < (row.outcome or 0)):
            stored = store.database.scalar(select(records.c.record).where(records.c.outcome == outcome.seq))
            if stored:
                yield Record.model_validate_json(stored)


def names_of(store: Store, ids: Sequence[str]) -> dict[str, str]:
    """Map each id to its input's name, leaving out unknown and superseded ones."""
    held = select(inputs.c.id, inputs.c.name).where(inputs.c.id.in_(ids), inputs.c.state != SUPERSEDED)
    return {row.id: row.name for row in store.database.rows(held)}


def inputs_ending_at(store: Store, url: str) -> list[tuple[str, str]]:
    """Input ids with the final address that they reached: `url`, or else any that differs from it by its query."""
    # As text: PostgreSQL reads no key of a JSON value that holds a NUL or a stray byte, as a header may.
    spelled = json.dumps(url)
    near = (
        select(inputs.c.id, captures.c.details)
        .select_from(captures.join(outcomes).join(inputs, inputs.c.seq == outcomes.c.input))
        .where(captures.c.place == place_of(url))
        .order_by(captures.c.seq.desc())
        .limit(_MOST_SPELLINGS)
    )
    with store.database.reading() as connection:
        rows = connection.execute(near.where(cast(captures.c.details, Text).contains(spelled, autoescape=True))).all()
        exact = [(found, url) for found, details in rows if details["url"] == url]
        return exact or [(found, details["url"]) for found, details in connection.execute(near)]


def site_containers(store: Store, source: str) -> tuple[Container, ...]:
    """The containers on that site, and those elsewhere that have listed its articles; the newest `MOST_MATCHES`."""
    own = select(inputs.c.id).where(inputs.c.source == source, or_(inputs.c.kind < ARTICLE, inputs.c.kind > ARTICLE))
    listing = select(inputs.c.container).where(inputs.c.source == source, inputs.c.kind == ARTICLE)
    wanted = select(inputs).where(inputs.c.id.in_(own.union(listing))).order_by(inputs.c.seq.desc())
    with store.database.reading() as connection:
        return tuple(_container(connection, row) for row in connection.execute(wanted.limit(MOST_MATCHES)).all())


def failing_feeds(store: Store) -> dict[str, list[Container]]:
    """Fetched containers whose last reading failed, under their own site and each site whose articles they listed."""
    failing = (inputs.c.kind != literal_column(f"'{ARTICLE}'"), inputs.c.state == Status.FAILED, inputs.c.source != "")
    listed = select(inputs.c.source, inputs.c.container).where(inputs.c.kind == ARTICLE).distinct()
    by_site: defaultdict[str, list[Container]] = defaultdict(list)
    with store.database.reading() as connection:
        rows = connection.execute(select(inputs).where(*failing)).all()
        feeds = {row.id: _container(connection, row) for row in rows}
        pairs = {(row.source, row.id) for row in rows}
        if feeds:
            of_failing = inputs.c.container.in_(select(inputs.c.id).where(*failing).correlate(None))
            pairs.update((site, feed) for site, feed in connection.execute(listed.where(of_failing)))
    for site, feed in sorted(pairs):
        by_site[site].append(feeds[feed])
    return dict(by_site)


def _outcomes(connection: Connection, row: AnyRow) -> tuple[tuple[PastOutcome, ...], int]:
    ours = outcomes.c.input == row.seq
    newest = select(outcomes, records.c.record).outerjoin(records).where(ours).order_by(outcomes.c.seq.desc())
    found = connection.execute(newest.limit(MOST_OUTCOMES)).all()[::-1]
    earlier = (connection.scalar(select(func.count()).where(ours)) or 0) - len(found)
    past: list[PastOutcome] = []
    for outcome, kind in zip(found, _kinds(row, found, after_others=earlier > 0), strict=True):
        record = Record.model_validate_json(outcome.record) if outcome.record else None
        past.append(
            PastOutcome(
                **{name: getattr(outcome, name) for name in ("decided_at", "current", "status", "title", "children")},
                kind="withdrawal" if kind == "replay" and record and record.withdrawn else kind,
                counts=counts_of(outcome),
                attempts=record.attempts if record else (),
                fault=record.fault if record else None,
            )
        )
    return tuple(past), earlier


def _kinds(row: AnyRow, oldest_first: Sequence[AnyRow], *, after_others: bool) -> Iterator[OutcomeKind]:
    standing = Status.FAILED
    for place, outcome in enumerate(oldest_first):
        status = Status(outcome.status)
        could_be_worse = outcome.is_article and is_fetched(row) and not outcome.current and not outcome.replayed
        was_set_aside = row.outcome is not None and outcome.seq > row.outcome
        if was_set_aside or (could_be_worse and status.rank < standing.rank):
            yield "worse_refetch"
        else:
            yield "replay" if outcome.replayed else "revision" if place or after_others else "first"
            standing = status


def _chain(connection: Connection, row: AnyRow) -> tuple[Container, ...]:
    chain, met = [], {row.id}
    while row.container and row.container not in met:  # Two sitemaps can list each other.
        met.add(row.container)
        parent = connection.execute(select(inputs).where(inputs.c.id == row.container)).one_or_none()
        if parent is None:
            break
        chain.append(_container(connection, row := parent))
    return tuple(chain)


def _container(connection: Connection, row: AnyRow) -> Container:
    last = connection.execute(select(outcomes).where(outcomes.c.seq == row.latest)).one_or_none()
    failing_since = None
    if last and last.status != Status.OK:
        ours = outcomes.c.input == row.seq
        good = connection.scalar(select(func.max(outcomes.c.seq)).where(ours, outcomes.c.status == Status.OK)) or 0
        first_bad = select(outcomes.c.decided_at).where(ours, outcomes.c.seq > good).order_by(outcomes.c.seq)
        failing_since = connection.scalar(first_bad.limit(1))
    return Container(
        id=row.id,
        name=row.name,
        kind=row.kind,
        status=last.status if last else None,
        reason=last.reason if last else None,
        last_read=last.decided_at if last else None,
        failing_since=failing_since,
        children=last.children if last else None,
    )
