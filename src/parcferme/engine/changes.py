"""What differs between two records of the same bytes."""

from collections.abc import Iterator
from hashlib import sha256

from parcferme.formats.plurals import counted
from parcferme.model.evidence import Found, Indeterminate
from parcferme.model.record import Record

_SHOWN_CHARS = 70


def changes_between(before: Record, after: Record) -> tuple[str, ...]:
    """A line for each finding that changed. Attempts, times and versions are not findings."""
    if _verdict(before) != _verdict(after):
        return (f"{_verdict(before)} -> {_verdict(after)} ({before.counts} -> {after.counts})",)
    old, new = dict(_findings(before)), dict(_findings(after))
    changed = (name for name in old | new if old.get(name) != new.get(name))
    return tuple(_line(name, _shown(old.get(name)), _shown(new.get(name))) for name in changed)


def findings_digest(record: Record) -> bytes:
    """Two records with the same digest have no changes between them."""
    findings = record.model_dump_json(include={"article", "sheet", "assessment"})
    return sha256(f"{_verdict(record)}{findings}".encode()).digest()


def _verdict(record: Record) -> str:
    return f"{record.status} {record.fault.stage}/{record.fault.reason}" if record.fault else record.status


def _findings(record: Record) -> Iterator[tuple[str, object]]:
    for part in (record.article, record.sheet, record.assessment):
        yield from vars(part).items() if part else ()


def _line(name: str, before: str, after: str) -> str:
    return f"{name}: {before} -> {after}" if before != after else f"{name}: changed in its details"


def _shown(finding: object) -> str:
    match finding:
        case Found(value=tuple() as values) if not all(isinstance(value, str) for value in values):
            return counted(len(values), "item")
        case Found(value=value):
            return f"{value!s:.{_SHOWN_CHARS}}"
        case Indeterminate():
            return "INDETERMINATE"
        case str():
            return counted(len(finding), "character")
        case tuple():
            return counted(len(finding), "item")
        case _:
            return "nothing"
