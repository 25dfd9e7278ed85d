"""Commits outcomes. Only the holder of an input's claim can commit, and only once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from parcferme.formats.addresses import source_of
from parcferme.formats.times import in_utc
from parcferme.model.capture import Capture
from parcferme.model.evidence import Domain, Indeterminate, amended
from parcferme.model.inputs import TABLE_KINDS
from parcferme.model.outcome import ContainerOutcome, Outcome
from parcferme.model.record import Record, Status, Withdrawn
from parcferme.store.ledger.rows import AnyRow, capture_details, current_records, load_record
from parcferme.store.ledger.tables import ARTICLE, WAITING, captures, inputs, outcomes, pruned, records
from parcferme.store.store import Store
from parcferme.store.writes.duplicates import find_originals
from parcferme.store.writes.story_queue import Queued, queue_for_stories
from parcferme.store.writes.superseded import supersede_mended


@dataclass(frozen=True, slots=True)
class Committed:
    record: Record
    """The input's current record."""
    kept: bool = False
    """The new outcome was worse than this earlier one, so it is history only."""


@dataclass(frozen=True, slots=True)
class _NewOutcome:
    held: AnyRow
    record: Record | None
    captures: Sequence[Capture]
    pages: Sequence[Capture]
    current: bool = True
    replayed: bool = False
    children: dict[str, Any] | None = None
    tier: str | None = None
    profile: bytes | None = None


def commit(store: Store, run: str, batch: Sequence[tuple[int, Outcome]]) -> list[Committed | None]:
    """None for an input whose claim was no longer ours."""
    store.blobs.put(capture for _, outcome in batch if not outcome.from_store for capture in outcome.captures)
    store.blobs.renew(capture for _, outcome in batch if outcome.from_store for capture in outcome.captures)
    given = dict(batch)
    with store.database.writing() as connection:
        ours = update(inputs).where(inputs.c.seq.in_(given), inputs.c.claimed_by == run)
        held = connection.execute(ours.values(claimed_by=None, open_claims=0).returning(inputs)).all()
        if not held:
            return [None] * len(batch)
        kept = {row.seq for row in held if _is_worse(given[row.seq], row)}
        articles = {row.seq: (row.id, given[row.seq].signature) for row in held if row.seq not in kept}
        originals = find_originals(store.database, connection, articles)
        entries, results = [], {}
        for row in held:
            outcome = given[row.seq]
            original = originals.get(row.seq)
            record = amended(outcome.record, duplicate_of=original) if original else outcome.record
            entry = _NewOutcome(
                row,
                record,
                outcome.captures,
                outcome.pages,
                replayed=outcome.replayed,
                tier=outcome.tier,
                profile=outcome.profile,
            )
            entries.append(replace(entry, current=False, tier=row.tier) if row.seq in kept else entry)
            results[row.seq] = Committed(record)
        _append(connection, run, store.clock(), entries)
        if kept:
            standing = connection.execute(current_records().where(inputs.c.seq.in_(kept)))
            results |= {row.seq: Committed(load_record(row), kept=True) for row in standing}
        for row in held:
            if row.seq in kept and (withdrawn := _withdrawal(given[row.seq].record, results[row.seq].record)):
                _replace_record(connection, run, store.clock(), row, withdrawn)
                results[row.seq] = Committed(withdrawn)
    return [results.get(seq) for seq, _ in batch]


def commit_container(store: Store, run: str, seq: int, outcome: ContainerOutcome) -> None:
    """No claim is needed: reading a container twice admits nothing twice."""
    received = (outcome.capture,) if outcome.capture else ()
    store.blobs.put(received)
    children = {name: getattr(outcome, name) for name in ("admitted", "new", "repeats", "skipped")}
    children |= {"skipped_lines": outcome.skipped_lines} if outcome.skipped_lines else {}
    with store.database.writing() as connection:
        release = update(inputs).where(inputs.c.seq == seq).values(kind=outcome.kind, claimed_by=None, open_claims=0)
        row = connection.execute(release.returning(inputs)).one()
        # Only a reply that was read whole may stand in for a later "not modified".
        entry = _NewOutcome(row, outcome.failure, received, () if outcome.failure else received, children=children)
        _append(connection, run, store.clock(), [entry])
        if outcome.kind in TABLE_KINDS and not outcome.failure:
            supersede_mended(connection, run, row.id)


def _is_worse(outcome: Outcome, row: AnyRow) -> bool:
    """A failed refetch never replaces a good sheet. A replay does: it says what the same bytes give today."""
    if outcome.replayed or row.kind != ARTICLE or row.state == WAITING:
        return False
    if row.due_at and outcome.record.sheet:
        return False  # The earlier sheet is known to be out of date.
    return outcome.record.status.rank < Status(row.state).rank


def _withdrawal(failure: Record, standing: Record) -> Record | None:
    """Mark `standing` as withdrawn, if this failure is the first to show that the story was taken down."""
    if standing.withdrawn or not (failure.raw and failure.raw.http_status in (404, 410)):
        return None
    withdrawn = Withdrawn(noticed_at=failure.raw.fetched_at, http_status=failure.raw.http_status)
    return amended(standing, withdrawn=withdrawn)


def _replace_record(connection: Connection, run: str, now: datetime, held: AnyRow, record: Record) -> None:
    """A new outcome from the current one's bytes, so that readers of the ledger learn of the change."""
    row = connection.execute(select(inputs).where(inputs.c.seq == held.seq)).one()
    _append(connection, run, now, [_NewOutcome(row, record, (), (), replayed=True, tier=row.tier)])
    outcome = connection.scalar(select(inputs.c.outcome).where(inputs.c.seq == row.seq))
    earlier = select(captures).where(captures.c.outcome == row.outcome).order_by(captures.c.seq)
    for capture in connection.execute(earlier).all():
        columns = {name: getattr(capture, name) for name in ("page", "sha256", "size", "details")}
        seq = connection.scalar(insert(captures).values(outcome=outcome, **columns).returning(captures.c.seq))
        was_pruned = (pruned.c.sha256 == capture.sha256, pruned.c.through >= capture.seq)
        connection.execute(update(pruned).where(*was_pruned).values(through=seq))


def _append(connection: Connection, run: str, now: datetime, entries: Sequence[_NewOutcome]) -> None:
    if replaced := [entry.held.outcome for entry in entries if entry.current and entry.held.outcome]:
        connection.execute(update(outcomes).where(outcomes.c.seq.in_(replaced)).values(current=False))
    rows = [_outcome_row(entry) | {"run": run, "decided_at": now} for entry in entries]
    inserted = connection.execute(insert(outcomes).returning(outcomes.c.input, outcomes.c.seq), rows)
    added = {row.input: row.seq for row in inserted}
    pointers, bodies, received = [], [], []
    for entry, row in zip(entries, rows, strict=True):
        held, seq = entry.held, added[entry.held.seq]
        outcome, state = (seq, row["status"]) if entry.current else (held.outcome, held.state)
        checked_at = held.checked_at if entry.replayed else now
        pointer = {"of": held.seq, "latest": seq, "outcome": outcome, "state": state, "checked_at": checked_at}
        pointers.append(pointer | {"tier": entry.tier, "due_at": held.due_at if _is_still_due(entry) else None})
        bodies += [{"outcome": seq, "record": entry.record.model_dump_json()}] if entry.record else []
        received += _capture_rows(seq, entry)
    connection.execute(update(inputs).where(inputs.c.seq == bindparam("of")), pointers)
    for table, table_rows in ((records, bodies), (captures, received)):
        if table_rows:
            connection.execute(insert(table), table_rows)
    # An input that has turned out to be a container may have failed as an article before.
    changed = (entry for entry in entries if entry.current and (entry.held.kind == ARTICLE or _had_failed(entry)))
    queue_for_stories(connection, (Queued(entry.held.seq, added[entry.held.seq], entry.profile) for entry in changed))


def _had_failed(entry: _NewOutcome) -> bool:
    return bool(entry.held.state == Status.FAILED)


def _is_still_due(entry: _NewOutcome) -> bool:
    """A replay has not read the changed story, and a retryable failure leaves it to be tried again."""
    fault = entry.record.fault if entry.record else None
    return entry.replayed or bool(not entry.current and fault and fault.retryable)


def _outcome_row(entry: _NewOutcome) -> dict[str, Any]:
    record = entry.record
    fault, sheet, article = (record.fault, record.sheet, record.article) if record else (None, None, None)
    domain = sheet.domain if sheet else fault.domain_hint if fault else None
    reserved = record.reservations if record else None
    published = article.published.value if article else None
    # A lost story often ends on another site's login or consent page, which is not its source.
    source = (source_of(record.url) if record and sheet else "") or entry.held.source
    parts = (article, sheet, record.assessment) if record and sheet else ()
    fields = [field for part in parts if part for field in vars(part).values() if hasattr(field, "state")]
    return {
        "input": entry.held.seq,
        "current": entry.current,
        "replayed": entry.replayed,
        "is_article": entry.held.kind == ARTICLE,
        "status": record.status if record else Status.OK,
        "stage": fault.stage if fault else None,
        "reason": fault.reason if fault else None,
        "source": source or (record.declared_site if record else ""),
        "raw_bytes": record.counts.raw_bytes if record else sum(capture.size for capture in entry.captures),
        "text_chars": record.counts.text_chars if record else 0,
        "filled_fields": record.counts.filled_fields if record else 0,
        "indeterminate_share": sum(isinstance(field, Indeterminate) for field in fields) / len(fields)
        if fields
        else None,
        "title": sheet.title.value if sheet else None,
        "domain": f"/{'/'.join(domain.path)}/" if isinstance(domain, Domain) else None,
        "language": article.language.value if article else None,
        "published": published.date() if isinstance(published, datetime) else published,
        "reserved": None if reserved is None else "".join(f"/{each.signal}" for each in reserved) + "/",
        "published_at": in_utc(published),
        "duplicate_of": record.duplicate_of if record else None,
        "children": entry.children,
    }


def _capture_rows(outcome_seq: int, entry: _NewOutcome) -> list[dict[str, Any]]:
    pages = {id(capture): page for page, capture in enumerate(entry.pages)}
    return [
        {
            "outcome": outcome_seq,
            "page": pages.get(id(capture)),
            "sha256": capture.sha256,
            "size": capture.size,
            "details": capture_details(capture),
        }
        for capture in entry.captures
    ]
