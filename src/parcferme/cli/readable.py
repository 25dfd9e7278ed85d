"""A record, laid out for a person."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from parcferme.cli.terminal import inert
from parcferme.formats.times import minute
from parcferme.model.evidence import Domain, Entity, Found, Indeterminate, Point, Stance
from parcferme.model.record import Fault, Record, Status

_STATUS_STYLES = {Status.OK: "bold green", Status.SUSPECT: "bold yellow", Status.FAILED: "bold red"}
_BRIEF_POINTS = 5
_BRIEF_ENTITIES = 8

Row = tuple[str, Text]


def readable(record: Record, *, brief: bool) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", no_wrap=True, min_width=16)
    table.add_column(overflow="fold")
    for name, value in _rows(record, brief):
        table.add_row(f"  {name}", value)
    heading = Text.assemble((record.status, _STATUS_STYLES[record.status]), "  ", (inert(record.input), "bold"))
    return Group(heading, table, Text())


def _rows(record: Record, brief: bool) -> Iterator[Row]:
    if record.withdrawn:
        yield "withdrawn", Text(str(record.withdrawn), "bold red")
    if record.fault:
        yield from _fault_rows(record.fault)
    if (sheet := record.sheet) and (article := record.article):
        yield from ((name, _field(getattr(sheet, name))) for name in ("title", "source"))
        yield from ((name, _field(getattr(article, name))) for name in ("authors", "published", "language"))
        yield from ((name, _field(getattr(sheet, name))) for name in ("domain", "type", "purpose", "stance", "summary"))
        shown = sheet.information_points[:_BRIEF_POINTS] if brief else sheet.information_points
        yield from ((point.kind, _point(point)) for point in shown)
        if hidden := len(sheet.information_points) - len(shown):
            yield "", Text(f"and {hidden} more: parcferme show {record.id}", "dim")
        yield from (("note", _plain(note)) for note in sheet.notes)
    if assessment := record.assessment:
        yield from ((name.replace("_", " "), _field(field, brief)) for name, field in vars(assessment).items())
    if len(record.attempts) > 1:
        yield from (("attempt", _plain(f"{each.step}: {each.outcome}  {each.counts}")) for each in record.attempts)
    yield "counts", _plain(str(record.counts))
    if record.raw and not brief:
        yield "received", _plain(minute(record.raw.fetched_at))
    if record.raw and (record.fault or not brief):
        yield "raw bytes", _plain(f"parcferme show --raw {record.id}")


def _fault_rows(fault: Fault) -> Iterator[Row]:
    yield "fault", Text(f"{fault.reason} at stage {fault.stage}" + (", retryable" if fault.retryable else ""), "bold")
    yield from (("observed", _plain(line)) for line in fault.observed)
    yield from (("inferred", _plain(line)) for line in fault.inferred)
    if isinstance(fault.domain_hint, Domain):
        yield "domain hint", _field(fault.domain_hint)
    yield "advice", _plain(fault.advice)


def _field(field: Found[Any] | Indeterminate, brief: bool = False) -> Text:
    if isinstance(field, Indeterminate):
        return Text(inert(f"INDETERMINATE: {field.reason}"), "dim italic")
    how = field.origin if field.state == "OBSERVED" else f"inferred by {field.origin}, {field.confidence:.2f}"
    return Text.assemble(inert(_value(field, brief)), (inert(f"  ({how})"), "dim"))


def _value(field: Found[Any], brief: bool) -> str:
    value = field.value
    if isinstance(field, Domain):
        return " > ".join(field.path)
    if isinstance(field, Stance) and field.targets:
        return f"{value}, towards {', '.join(field.targets)}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, tuple):
        names = [f"{each.name} [{each.kind}]" if isinstance(each, Entity) else each for each in value]
        shown = names[:_BRIEF_ENTITIES] if brief else names
        return (", ".join(shown) or "none") + (f" and {len(names) - len(shown)} more" if shown != names else "")
    return str(value)


def _point(point: Point) -> Text:
    return Text.assemble(inert(point.text), (inert(f"  — {point.speaker}") if point.speaker else "", "italic"))


def _plain(text: str) -> Text:
    return Text(inert(text))
