"""A record as the rows of a table. CSV and Parquet share these columns."""

from datetime import date
from typing import Any

from parcferme.exports.layout import ExportPlan, Per
from parcferme.formats.times import in_utc
from parcferme.model.evidence import Found, Indeterminate
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord

Row = dict[str, Any]
Field = Found[Any] | Indeterminate

_OF_SHEET = ("title", "source", "type", "summary", "stance", "purpose", "domain")
_OF_ARTICLE = ("language", "authors", "published", "modified")
_OF_ASSESSMENT = ("entities", "time_sensitivity", "source_quality")
FIELDS = (*_OF_SHEET, *_OF_ARTICLE, *_OF_ASSESSMENT)
POINT_PARTS = ("kind", "speaker", "salience", "start", "end", "direct")

_LEADING = ("status", "id", "input", "url", "site", "stage", "reason", "advice")
_TRAILING = (
    *FIELDS,
    *("published_utc", "domain_path", "stance_targets", "notes", "indeterminate_fields", "inferred_fields"),
    *("fault_observed", "fault_inferred", "retryable", "domain_hint", "duplicate_of", "withdrawn", "reservations"),
    *("raw_bytes", "text_chars", "filled_fields", "http_status", "fetched_at", "raw_sha256"),
)
COLUMNS = {
    Per.ARTICLE: (*_LEADING, *_TRAILING, "information_points", "text"),
    Per.POINT: (*_LEADING, "point_rank", "point", *(f"point_{part}" for part in POINT_PARTS), *_TRAILING),
}


def columns_of(layout: ExportPlan) -> list[str]:
    names = list(COLUMNS[layout.per])
    if layout.from_store:
        names.insert(names.index("site") + 1, "story")
    return names


def stored_rows(stored: StoredRecord, per: Per) -> list[Row]:
    """Per point, only the quotations that were asked for, if any were."""
    rows = rows_of(stored.record, per)
    if per is Per.POINT and stored.quotes is not None:
        rows = [row for row in rows if row["point_kind"] == "quote" and row["point_start"] in stored.quotes]
    return [row | {"site": stored.site, "story": stored.story} for row in rows]


def fields_of(record: Record) -> dict[str, Field]:
    """The record's fields by name. A failure has none, so that its row cannot be mistaken for a sheet."""
    if record.sheet is None:
        return {}
    parts = ((record.sheet, _OF_SHEET), (record.article, _OF_ARTICLE), (record.assessment, _OF_ASSESSMENT))
    return {name: getattr(part, name) for part, names in parts if part for name in names}


def rows_of(record: Record, per: Per) -> list[Row]:
    """One row or more. Columns that do not apply are left out; `basis` holds each field's state and origin."""
    row = _outcome(record) | _findings(record)
    if not (record.sheet and record.article):
        return [row]
    points = record.sheet.information_points
    if per is Per.ARTICLE:
        return [row | {"information_points": [dict(point) for point in points], "text": record.article.text}]
    return [
        row | {"point_rank": rank, "point": point.text} | {f"point_{of}": getattr(point, of) for of in POINT_PARTS}
        for rank, point in enumerate(points, 1)
    ]


def plain_value(name: str, field: Field) -> Any:
    if isinstance(field, Indeterminate):
        return None
    if name == "entities":
        return [{"name": entity.name, "kind": entity.kind} for entity in field.value]
    return field.value.isoformat() if isinstance(field.value, date) else field.value


def _outcome(record: Record) -> Row:
    row: Row = {"status": record.status.value, "id": record.id, "input": record.input, "url": record.url}
    row |= {"duplicate_of": record.duplicate_of, **dict(record.counts)}
    if record.withdrawn:
        row["withdrawn"] = record.withdrawn.noticed_at
    if record.reservations is not None:
        row["reservations"] = list(dict.fromkeys(each.signal for each in record.reservations))
    if raw := record.raw:
        row |= {"http_status": raw.http_status, "fetched_at": raw.fetched_at, "raw_sha256": raw.sha256}
    if fault := record.fault:
        row |= {"stage": fault.stage.value, "reason": fault.reason.value, "advice": fault.advice}
        row |= {"fault_observed": fault.observed, "fault_inferred": fault.inferred, "retryable": fault.retryable}
        row["domain_hint"] = fault.domain_hint.value
    return row


def _findings(record: Record) -> Row:
    if record.sheet is None:
        return {}
    fields = fields_of(record)
    return {name: plain_value(name, field) for name, field in fields.items()} | {
        "published_utc": in_utc(record.article.published.value) if record.article else None,
        "domain_path": getattr(record.sheet.domain, "path", None),
        "stance_targets": getattr(record.sheet.stance, "targets", None),
        "notes": record.sheet.notes,
        "indeterminate_fields": [name for name, field in fields.items() if field.state == "INDETERMINATE"],
        "inferred_fields": [name for name, field in fields.items() if field.state == "INFERRED"],
        "basis": {name: _basis(field) for name, field in fields.items()},
    }


def _basis(field: Field) -> Row:
    if isinstance(field, Indeterminate):
        return {"state": field.state, "reason": field.reason}
    return {"state": field.state, "origin": field.origin, "confidence": field.confidence}
