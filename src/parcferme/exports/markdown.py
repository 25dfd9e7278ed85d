"""Markdown for a person to read: a section for each record, and the count of each status at the end."""

from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from parcferme.exports.rows import Field, fields_of, plain_value
from parcferme.exports.user_columns import as_text
from parcferme.formats.markdown import as_lines, escaped
from parcferme.formats.text import on_one_line
from parcferme.model.evidence import Indeterminate, Point
from parcferme.model.record import Fault, Record, Status

_SHOWN_POINTS = 8


class MarkdownRecords:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._counts: Counter[Status] = Counter()
        file.write(b"# News brief\n")

    def add(self, record: Record) -> None:
        self._file.write("".join(f"\n{block}\n" for block in _blocks(record)).encode())
        self._counts[record.status] += 1

    def finish(self) -> list[str]:
        ok, suspect, failed = (self._counts[each] for each in (Status.OK, Status.SUSPECT, Status.FAILED))
        self._file.write(f"\n---\n\nIn this brief: {ok:,} OK, {suspect:,} suspect, {failed:,} failed.\n".encode())
        return []


def _blocks(record: Record) -> Iterator[str]:
    flag = "" if record.status is Status.OK else f"{record.status}: "
    flag += "WITHDRAWN: " if record.withdrawn else ""
    title = record.sheet.title.value if record.sheet else None
    yield f"## {flag}" + inline(title or record.input).replace("#", "\\#")
    if record.withdrawn:
        yield _listed([("Withdrawn", str(record.withdrawn))])
    if record.fault:
        yield _listed(_fault(record.fault))
    fields = fields_of(record)
    if record.sheet:
        yield f"**Summary:** {inline(_shown('summary', fields.pop('summary')))}"
        points = record.sheet.information_points
        yield "\n".join(f"{rank}. {_point(point)}" for rank, point in enumerate(points[:_SHOWN_POINTS], 1))
        if len(points) > _SHOWN_POINTS:
            yield f"And {len(points) - _SHOWN_POINTS:,} more: `parcferme show {record.id}`"
    facts = [(name.replace("_", " ").capitalize(), _shown(name, field)) for name, field in fields.items()]
    facts += [("Note", note) for note in (record.sheet.notes if record.sheet else ())]
    facts += [("Input", record.input), ("Address", record.url if record.url != record.input and record.url else "")]
    facts += [("Record", record.id), ("Duplicate of", record.duplicate_of or "")]
    yield _listed(facts)
    if own := _listed([(name, as_text(value) or "") for name, value in record.extra.items()]):
        yield "Your columns:"
        yield own


def _fault(fault: Fault) -> list[tuple[str, str]]:
    return [
        ("Stage", fault.stage),
        ("Reason", fault.reason),
        *(("Observed", each) for each in fault.observed),
        *(("Inferred", each) for each in fault.inferred),
        ("Advice", fault.advice),
    ]


def _shown(name: str, field: Field) -> str:
    if isinstance(field, Indeterminate):
        return f"INDETERMINATE ({field.reason})"
    value = plain_value(name, field)
    if not isinstance(value, str):
        value = "; ".join(each["name"] if name == "entities" else each for each in value) or "none found"
    return f"{value} (inferred)" if field.state == "INFERRED" else str(value)


def _point(point: Point) -> str:
    about = f"{point.kind}, {inline(point.speaker)}" if point.speaker else point.kind
    return f"{as_lines(inline(point.text))} *({about})*"


def _listed(facts: list[tuple[str, str]]) -> str:
    return "\n".join(f"- {as_lines(inline(label))}: {inline(value)}" for label, value in facts if value)


def inline(text: str) -> str:
    return escaped(on_one_line(text).strip())
