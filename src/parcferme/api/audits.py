"""The audit of one sheet, as the caller's own model wrote it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic_core import PydanticSerializationError, to_jsonable_python

from parcferme.api.replies import page_capture
from parcferme.audit.checks import is_our_own
from parcferme.audit.fields import POINTS, NotUnderstood, fields_of, read_mapping, source_fields
from parcferme.audit.flaws import FlawKind
from parcferme.audit.reading import ReadRecord
from parcferme.audit.report import AuditTotals, Finding, audit
from parcferme.audit.vocabulary import unpacked
from parcferme.settings.loading import current_settings
from parcferme.sources.base.names import shown

_FENCED = re.compile(r"```[a-z]*[ \t]*\r?\n?(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_JSON_START = re.compile(r"\{\s*\"|\[\s*[\"{]")


@dataclass(frozen=True, slots=True)
class Audit:
    findings: tuple[Finding, ...]
    unchecked: tuple[str, ...]
    """What could not be compared with the source, and why."""

    @property
    def passed(self) -> bool:
        """Whether nothing was found, and all of a source that was given could be checked."""
        return not (self.findings or self.unchecked)

    def __bool__(self) -> bool:
        raise TypeError("An Audit is neither true nor false: test its `passed` or its `findings`.")


def audit_sheet(
    sheet: object,
    *,
    text: str | None = None,
    html: bytes | str | None = None,
    url: str | None = None,
    status: int | None = None,
    fields: Mapping[str, str] | None = None,
    strict: bool = False,
) -> Audit:
    """Check a summary, a list of points or a whole sheet; against its source, if `text` or `html` gives it."""
    if not isinstance(text, str | None):
        raise TypeError(f"text must be a str or None, not {type(text).__name__}")
    if not isinstance(strict, bool):
        raise TypeError(f"strict must be True or False, not {type(strict).__name__}")
    reply = page_capture("" if html is None else html, url, status, None)
    page = html if isinstance(html, str | None) else reply.body
    given = {"text": text, "html": page, "url": reply.url, "http_status": reply.http_status}
    source = {name: value for name, value in given.items() if value is not None}
    mapping, totals = _mapping(fields), AuditTotals()
    if isinstance(sheet, str):
        sheet = unpacked(_without_fence(sheet))
    if isinstance(sheet, str) and _JSON_START.match(sheet):
        message = "It begins as JSON, but is broken or cut off."
        return Audit((Finding(1, None, None, None, FlawKind.UNREADABLE, shown(sheet), message),), ())
    row = _row(sheet)
    if source and is_our_own(row):
        raise ValueError(f"sheet is a parcferme record, which holds its own source; leave out {', '.join(source)}")
    if clashes := [name for name, key in mapping.items() if key in source and key != name]:
        raise ValueError(f"fields: {clashes[0]} is kept under a key that an argument also fills; rename that key")
    if text is not None or html is not None:  # What a sheet says of its source cannot stand in for the real one.
        own = {each.key for name, each in source_fields(row).items() if name in ("text", "html")}
        row = {key: value for key, value in row.items() if key not in own or key in mapping.values()}
    try:
        records = [ReadRecord(None, row | source)]
        findings = tuple(audit(records, "sheet", totals, mapping, current_settings(), strict=strict))
    except NotUnderstood as error:
        wanted = f"the key {' and '.join(mapping.values())}" if mapping else "a key for information points or a summary"
        raise ValueError(
            f"sheet lacks {wanted}; its keys are {list(row)!r:.200}. Name yours as in fields={{'summary': KEY}}"
        ) from error
    return Audit(findings, tuple(totals.not_compared))


def _without_fence(reply: str) -> str:
    """Models often put their JSON in a code fence, with a remark before or after it."""
    reply = reply.strip()
    fenced = None if _JSON_START.match(reply) else _FENCED.search(reply)
    is_sheet = fenced and (fenced[0] == reply or _JSON_START.match(fenced[1].lstrip()))
    return fenced[1].strip() if fenced and is_sheet else reply


def _row(sheet: object) -> dict[str, object]:
    if isinstance(sheet, str):
        return {"summary": sheet}
    try:
        value = to_jsonable_python(dict(sheet) if isinstance(sheet, Mapping) else sheet, fallback=str)
    except (PydanticSerializationError, ValueError) as error:
        raise ValueError(f"sheet holds a value that JSON cannot: {error}") from error
    if isinstance(value, list):
        if any(map(_is_whole_sheet, value)):
            raise ValueError("sheet is a list of sheets, not of points; audit each one by itself")
        return {POINTS: value}
    if not isinstance(value, dict):
        raise TypeError(f"sheet must be a str, a list of points, a mapping or a model, not {type(sheet).__name__}")
    return value


def _is_whole_sheet(item: object) -> bool:
    fields = fields_of(item, {}) if isinstance(item, dict) else {}
    return isinstance(fields[POINTS].value, list) if POINTS in fields else "summary" in fields


def _mapping(fields: Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(fields, Mapping | None):
        raise TypeError(f"fields must be a mapping of our fields to your keys, not {type(fields).__name__}")
    try:
        return read_mapping([f"{name}={key}" for name, key in (fields or {}).items()])
    except NotUnderstood as error:
        raise ValueError(
            str(error).replace("--map", "fields:").replace("write FIELD=KEY", "give {FIELD: KEY}")
        ) from error
