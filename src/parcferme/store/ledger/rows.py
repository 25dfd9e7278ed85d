"""Turns the model's values into the ledger's rows, and back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from sys import intern
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, Select, or_, select

from parcferme.formats.addresses import host_of
from parcferme.formats.masking import masked_name
from parcferme.formats.times import read_iso
from parcferme.model.capture import Capture, PackedCapture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, Listed
from parcferme.model.problem import Problem
from parcferme.model.reasons import REASONS, Reason
from parcferme.model.record import Counts, Record
from parcferme.store.blobs.base import Blobs
from parcferme.store.ledger.tables import ARTICLE, inputs, outcomes, records

AnyRow = Row[*tuple[Any, ...]]
TIERS = ("default", "models", "llm")
"""Lowest first."""
CAN_BE_RETRIED = or_(inputs.c.kind == ARTICLE, inputs.c.url.is_not(None))
"""False for a folder or a local list, which only a new run can read again."""
IS_RETRYABLE = outcomes.c.reason.in_([reason for reason, info in REASONS.items() if info.retryable])
SUPPLIED_BYTES_LOST = Problem(
    Reason.INVALID_INPUT,
    ["The bytes that were supplied with this input are no longer in the store."],
    advice="Supply them again.",
)


@dataclass(frozen=True, slots=True)
class Ticket:
    """A queued input. The rest stays in the ledger until the input is claimed."""

    seq: int
    latest: int
    """Its newest outcome when it was queued. If that has changed, another run has done the work."""
    open_claims: int
    """How many runs died while they held its claim."""
    host: str | None
    """None if it needs no network."""
    is_container: bool
    redo: bool = False
    """Its stored bytes are to be analysed again, at the run's higher tier."""


def capture_details(capture: Capture) -> dict[str, Any]:
    details = {name: getattr(capture, name) for name in ("step", "url", "requested_url", "http_status", "content_type")}
    return details | {"fetched_at": capture.fetched_at.isoformat(), "headers": dict(capture.headers)}


def load_capture(digest: str, details: Mapping[str, Any], blobs: Blobs) -> Capture | None:
    """Return None if the bytes are no longer kept."""
    if (body := blobs.find(digest)) is None:
        return None
    capture = Capture(body, **_typed(details))
    vars(capture)["sha256"] = digest  # Fills the cached property: `find` has just checked the hash.
    return capture


def _typed(details: Mapping[str, Any]) -> dict[str, Any]:
    return {**details, "step": Step(details["step"]), "fetched_at": datetime.fromisoformat(details["fetched_at"])}


def _packed(reference: Mapping[str, Any], blobs: Blobs) -> PackedCapture | None:
    frame = blobs.find_packed(digest := reference["sha256"])
    return PackedCapture(b"", **_typed(reference["details"]), digest=digest, frame=frame) if frame else None


def input_details(item: Input) -> dict[str, Any]:
    details = {
        "path": item.path,
        "title": item.title,
        "depth": item.depth,
        "extra": dict(item.extra),
        "problem": asdict(item.problem) if item.problem else None,
        "capture": _reference(item.capture),
        "listed": _listed_details(item.listed) if item.listed else None,
    }
    return {name: value for name, value in details.items() if value}


def load_input(row: AnyRow, blobs: Blobs, *, packed: bool = False) -> Input:
    """With `packed`, a supplied page that is due for analysis is left for the worker to unpack and check."""
    details = row.details
    problem = TypeAdapter(Problem).validate_python(details["problem"]) if "problem" in details else None
    goes_to_worker = packed and row.kind == ARTICLE and "capture" in details and not problem
    capture = _packed(details["capture"], blobs) if goes_to_worker else _referred(details.get("capture"), blobs)
    if "capture" in details and capture is None:
        problem = SUPPLIED_BYTES_LOST
    return Input(
        id=row.id,
        name=row.name,
        url=row.url,
        path=details.get("path"),
        capture=capture,
        problem=problem,
        title=details.get("title"),
        extra=details.get("extra", {}),
        fingerprint=row.fingerprint,
        container=row.container,
        listed=_load_listed(details["listed"], blobs) if "listed" in details else None,
        expects=None if row.kind == ARTICLE else row.kind,
        depth=details.get("depth", 0),
    )


def distinct_name(row: AnyRow) -> str:
    """Two addresses that differ only in a secret are shown alike, so such a name is followed by its input's id."""
    name = masked_name(row.name)
    return f"{name} ({row.id})" if row.url and masked_name(row.url) != row.url else name


def is_fetched(row: AnyRow) -> bool:
    return bool(row.url) and row.details.keys().isdisjoint({"path", "capture", "problem"})


def counts_of(outcome: AnyRow) -> Counts:
    return Counts(raw_bytes=outcome.raw_bytes, text_chars=outcome.text_chars, filled_fields=outcome.filled_fields)


def tier_of(row: AnyRow) -> str:
    return str(row.tier or TIERS[0])


def ticket_for(row: AnyRow) -> Ticket:
    host = host_of(row.url) if is_fetched(row) else None
    return Ticket(row.seq, row.latest, row.open_claims, intern(host) if host else None, row.kind != ARTICLE)


def _reference(capture: Capture | None) -> dict[str, Any] | None:
    return {"sha256": capture.sha256, "details": capture_details(capture)} if capture else None


def _referred(reference: Mapping[str, Any] | None, blobs: Blobs) -> Capture | None:
    return load_capture(reference["sha256"], reference["details"], blobs) if reference else None


def _listed_details(listed: Listed) -> dict[str, Any]:
    return {
        "title": listed.title,
        "published": listed.published.isoformat() if listed.published else None,
        "categories": listed.categories,
        "full_text": _reference(listed.full_text),
    }


def _load_listed(details: Mapping[str, Any], blobs: Blobs) -> Listed:
    published = read_iso(details["published"]) if details["published"] else None
    return Listed(details["title"], published, tuple(details["categories"]), _referred(details["full_text"], blobs))


def current_records() -> Select[*tuple[Any, ...]]:
    """Rows for `load_record`, with `inputs` and `outcomes` joined."""
    return (
        select(inputs.c.seq, inputs.c.name, inputs.c.details, records.c.record)
        .select_from(inputs)
        .join(outcomes, outcomes.c.seq == inputs.c.outcome)
        .join(records, records.c.outcome == outcomes.c.seq)
    )


def load_record(row: AnyRow) -> Record:
    """Load a record with the user's latest name and columns, which can change without a new outcome."""
    record = Record.model_validate_json(row.record)
    extra = row.details.get("extra", {})
    return record if (record.input, record.extra) == (row.name, extra) else amended(record, input=row.name, extra=extra)
