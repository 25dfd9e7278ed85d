"""Turns the model's values into the ledger's rows, and back."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, Select, select

from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input
from parcferme.model.problem import Problem
from parcferme.model.record import Record
from parcferme.store.blobs import Blobs
from parcferme.store.tables import inputs, outcomes

AnyRow = Row[*tuple[Any, ...]]


def capture_details(capture: Capture) -> dict[str, Any]:
    details = {name: getattr(capture, name) for name in ("step", "url", "requested_url", "http_status", "content_type")}
    return details | {"fetched_at": capture.fetched_at.isoformat(), "headers": dict(capture.headers)}


def load_capture(digest: str, details: Mapping[str, Any], blobs: Blobs) -> Capture:
    typed = {"step": Step(details["step"]), "fetched_at": datetime.fromisoformat(details["fetched_at"])}
    return Capture(blobs.get(digest), **{**details, **typed})


def input_details(item: Input) -> dict[str, Any]:
    details = {
        "path": item.path,
        "title": item.title,
        "extra": dict(item.extra),
        "problem": asdict(item.problem) if item.problem else None,
        "sha256": item.capture.sha256 if item.capture else None,
        "capture": capture_details(item.capture) if item.capture else None,
    }
    return {name: value for name, value in details.items() if value}


def load_input(row: AnyRow, blobs: Blobs) -> Input:
    details = row.details
    return Input(
        id=row.id,
        name=row.name,
        url=row.url,
        path=details.get("path"),
        capture=load_capture(details["sha256"], details["capture"], blobs) if "capture" in details else None,
        problem=TypeAdapter(Problem).validate_python(details["problem"]) if "problem" in details else None,
        title=details.get("title"),
        extra=details.get("extra", {}),
        fingerprint=row.fingerprint,
        container=row.container,
    )


def current_records() -> Select[*tuple[Any, ...]]:
    """Rows for `load_record`."""
    return (
        select(inputs.c.seq, inputs.c.name, inputs.c.details, outcomes.c.record)
        .join(outcomes, outcomes.c.seq == inputs.c.outcome)
        .where(outcomes.c.record.is_not(None))
    )


def load_record(row: AnyRow) -> Record:
    """The name and columns are the user's latest; they can change without the article being read again."""
    record = Record.model_validate_json(row.record)
    extra = row.details.get("extra", {})
    return record if (record.input, record.extra) == (row.name, extra) else amended(record, input=row.name, extra=extra)
