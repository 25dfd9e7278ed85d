"""Audits a file: its findings one by one, and its totals."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from parcferme.audit.checks import Flaw, FlawKind, flaws_in, is_explained_failure, supported
from parcferme.audit.fields import POINTS, Field, NotUnderstood, fields_of, names_field
from parcferme.audit.reading import ReadRecord, entries
from parcferme.formats.masking import masked_json
from parcferme.model.problem import StageFailed
from parcferme.sources.base.names import shown
from parcferme.sources.base.streams import Stream

MAX_UNRECOGNISED = 10_000
"""The audit gives up if it holds this many findings and has not yet seen a record with a sheet's fields."""
MAX_PENDING = 10_000
"""How many unsupported values of each field are kept, to be reported if a later record supports that field."""


@dataclass(frozen=True, slots=True)
class Finding:
    row: int
    """The record's place among the file's records, from 1."""
    line: int | None
    id: str | None
    field: str | None
    kind: FlawKind
    value: object
    message: str

    def __post_init__(self) -> None:
        for name in ("id", "value", "message"):  # Another pipeline's id is often the article's address.
            object.__setattr__(self, name, masked_json(getattr(self, name)))


@dataclass
class AuditTotals:
    records: int = 0
    flawed: int = 0
    honest_failures: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    keys: dict[str, str] = field(default_factory=dict)
    """Where each field was first found."""
    unchecked: Counter[str] = field(default_factory=Counter)
    """By field, the labels and verdicts that passed with no support, and the records that passed with no points."""


@dataclass
class _PendingFindings:
    """Findings that are reported only if a later record shows that the format has origins, evidence or points."""

    totals: AuditTotals
    expected: set[str] = field(default_factory=set)
    waiting: dict[str, list[Finding]] = field(default_factory=dict)
    unflawed: dict[int, bool] = field(default_factory=dict)
    """Rows in `waiting` with no finding yet, and whether each is a declared failure."""

    def keep(self, name: str, finding: Finding, *, flawed: bool, honest: bool) -> None:
        self.totals.unchecked[name] += 1
        if len(kept := self.waiting.setdefault(name, [])) < MAX_PENDING:
            kept.append(finding)
            if not flawed:
                self.unflawed[finding.row] = honest

    def expect(self, names: set[str]) -> Iterator[Finding]:
        self.expected |= names
        for name in sorted(names & self.waiting.keys()):
            for finding in self.waiting.pop(name):
                self.totals.unchecked[name] -= 1
                self.totals.kinds[finding.kind.value] += 1
                if finding.row in self.unflawed:
                    self.totals.flawed += 1
                    self.totals.honest_failures -= self.unflawed.pop(finding.row)
                yield finding


def audit(
    stream: Stream, totals: AuditTotals, mapping: Mapping[str, str], *, strict: bool = False
) -> Iterator[Finding]:
    """Fills in `totals` as it goes. Raises `NotUnderstood` rather than pass a file that it could not check."""
    held: list[Finding] = []
    understood, first, pending = False, None, _PendingFindings(totals)
    for entry in _entries(stream, mapping):
        first = first or entry
        totals.records += 1
        fields, flaws = _checked(entry, mapping, strict=strict, needs_points=strict or POINTS in totals.keys)
        held += pending.expect(supported(fields))
        bare = [flaw for flaw in flaws if flaw.if_expected and flaw.if_expected not in pending.expected]
        flaws = [flaw for flaw in flaws if flaw not in bare]
        honest = is_explained_failure(fields)
        understood |= honest or POINTS in fields or "summary" in fields
        totals.keys |= {name: found.key for name, found in fields.items() if name not in totals.keys}
        totals.flawed += bool(flaws)
        totals.honest_failures += honest and not flaws
        totals.kinds.update(flaw.kind.value for flaw in flaws)
        id = _id_in(fields)
        held += (Finding(totals.records, entry.line, id, f.field, f.kind, f.value, f.message) for f in flaws)
        for flaw in bare:
            finding = Finding(totals.records, entry.line, id, flaw.field, flaw.kind, flaw.value, flaw.message)
            pending.keep(str(flaw.if_expected), finding, flawed=bool(flaws), honest=honest)
        if understood and mapping.keys() <= totals.keys.keys():
            yield from held
            held.clear()
        elif len(held) > MAX_UNRECOGNISED:
            break
    if first is None:
        raise NotUnderstood(f"{stream.name} holds no records.")
    keys = f"Its first record's keys: {shown(', '.join(first.record))}." if isinstance(first.record, dict) else ""
    looked_at = f"{totals.records:,} records read from {stream.name}"
    if missing := [key for name, key in mapping.items() if name not in totals.keys]:
        raise NotUnderstood(f"--map: none of the {looked_at} has the key {', '.join(missing)}. {keys}")
    if not understood:
        raise NotUnderstood(
            first.problem
            or f"None of the {looked_at} has a field for information points or a summary; "
            f"name one with --map information_points=KEY. {keys}"
        )


def _id_in(fields: Mapping[str, Field]) -> str | None:
    given = fields["id"].value if "id" in fields else None
    return None if given in (None, "") else shown(str(given))


def _entries(stream: Stream, mapping: Mapping[str, str]) -> Iterator[ReadRecord]:
    def content_field(value: object) -> str | None:
        found = fields_of(value, mapping) if isinstance(value, dict) else {}
        return next((name for name in (POINTS, "summary") if name in found), None)

    try:
        yield from entries(stream, lambda key: names_field(key, mapping), content_field)
    except StageFailed as failure:
        raise NotUnderstood(" ".join([*failure.problem.observed, failure.problem.advice or ""]).strip()) from failure
    except RecursionError as error:
        raise NotUnderstood(f"{stream.name} is nested too deeply.") from error


def _checked(
    entry: ReadRecord, mapping: Mapping[str, str], *, strict: bool, needs_points: bool
) -> tuple[dict[str, Field], list[Flaw]]:
    if entry.problem or not isinstance(entry.record, dict):
        return {}, [Flaw(FlawKind.UNREADABLE, None, entry.record, entry.problem or "A record must be a JSON object.")]
    try:
        fields = fields_of(entry.record, mapping)
        return fields, list(flaws_in(entry.record, fields, strict=strict, needs_points=needs_points))
    except RecursionError:
        return {}, [Flaw(FlawKind.UNREADABLE, None, None, "The record is nested too deeply.")]
