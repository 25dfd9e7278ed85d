"""Audits a file: its findings one by one, and its totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from parcferme.audit.checks import flaws_in, is_explained_failure, is_our_own, own_flaws, supported
from parcferme.audit.fields import POINTS, Field, NotUnderstood, fields_of, names_field, source_fields
from parcferme.audit.flaws import Flaw, FlawKind
from parcferme.audit.reading import ReadRecord, entries
from parcferme.formats.masking import masked_json
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import shown
from parcferme.sources.base.streams import Stream

MAX_UNRECOGNISED = 10_000
"""The audit gives up if it holds this many findings and has not yet seen a record with a sheet's fields."""
MAX_PENDING = 10_000
"""How many unsupported values of each field are kept, to be reported if a later record supports that field."""
MAX_ROWS_NAMED = 10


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
    not_compared: Counter[str] = field(default_factory=Counter)
    """By cause, the records that were not wholly compared with their source."""
    first_not_compared: dict[str, list[int]] = field(default_factory=dict)
    """The first rows for each of these causes."""
    passed_unchecked: int = 0
    """Those of them with no finding."""

    def count_not_compared(self, cause: str) -> None:
        self.not_compared[cause] += 1
        if self.not_compared[cause] <= MAX_ROWS_NAMED:
            self.first_not_compared.setdefault(cause, []).append(self.records)


@dataclass
class _PendingFindings:
    """Findings that are reported only if a later record shows that the format has origins, evidence or points."""

    totals: AuditTotals
    expected: set[str] = field(default_factory=set)
    waiting: dict[str, list[Finding]] = field(default_factory=dict)
    unflawed: dict[int, tuple[bool, bool]] = field(default_factory=dict)
    """Rows in `waiting` with no finding yet, and whether each is a declared failure, or is unchecked."""

    def keep(self, name: str, finding: Finding, *, flawed: bool, honest: bool, unchecked: bool) -> None:
        self.totals.unchecked[name] += 1
        if len(kept := self.waiting.setdefault(name, [])) < MAX_PENDING:
            kept.append(finding)
            if not flawed:
                self.unflawed[finding.row] = honest, unchecked

    def expect(self, names: set[str]) -> Iterator[Finding]:
        self.expected |= names
        for name in sorted(names & self.waiting.keys()):
            for finding in self.waiting.pop(name):
                self.totals.unchecked[name] -= 1
                self.totals.kinds[finding.kind.value] += 1
                if finding.row in self.unflawed:
                    self.totals.flawed += 1
                    honest, unchecked = self.unflawed.pop(finding.row)
                    self.totals.honest_failures -= honest
                    self.totals.passed_unchecked -= unchecked
                yield finding


def audit(
    read: Iterable[ReadRecord],
    name: str,
    totals: AuditTotals,
    mapping: Mapping[str, str],
    settings: Settings,
    *,
    strict: bool,
) -> Iterator[Finding]:
    """Fills in `totals` as it goes. Raises `NotUnderstood` rather than pass a file that it could not check."""
    held: list[Finding] = []
    understood, first, pending = False, None, _PendingFindings(totals)
    for entry in read:
        first = first or entry
        totals.records += 1
        fields, flaws = _checked(entry, mapping, settings, strict=strict, needs_points=strict or POINTS in totals.keys)
        gaps = [] if strict else [flaw for flaw in flaws if flaw.kind is FlawKind.UNCHECKED]
        for gap in gaps:
            totals.count_not_compared(gap.message)
        held += pending.expect(supported(fields))
        bare = [flaw for flaw in flaws if flaw.if_expected and flaw.if_expected not in pending.expected]
        flaws = [flaw for flaw in flaws if flaw not in bare and flaw not in gaps]
        honest = is_explained_failure(fields)
        understood |= honest or POINTS in fields or "summary" in fields
        totals.keys |= {part: found.key for part, found in fields.items() if part not in totals.keys}
        totals.flawed += bool(flaws)
        totals.honest_failures += honest and not flaws
        totals.passed_unchecked += bool(gaps) and not flaws
        totals.kinds.update(flaw.kind.value for flaw in flaws)
        id = _id_in(fields)
        held += (Finding(totals.records, entry.line, id, f.field, f.kind, f.value, f.message) for f in flaws)
        for flaw in bare:
            finding = Finding(totals.records, entry.line, id, flaw.field, flaw.kind, flaw.value, flaw.message)
            pending.keep(str(flaw.if_expected), finding, flawed=bool(flaws), honest=honest, unchecked=bool(gaps))
        if understood and mapping.keys() <= totals.keys.keys():
            yield from held
            held.clear()
        elif len(held) > MAX_UNRECOGNISED:
            break
    if first is None:
        raise NotUnderstood(f"{name} holds no records.")
    keys = f"Its first record's keys: {shown(', '.join(first.record))}." if isinstance(first.record, dict) else ""
    looked_at = f"{totals.records:,} records read from {name}"
    if missing := [key for part, key in mapping.items() if part not in totals.keys]:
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


def records_in(stream: Stream, mapping: Mapping[str, str]) -> Iterator[ReadRecord]:
    def content_field(value: object) -> str | None:
        if isinstance(value, dict) and is_our_own(value):
            return POINTS
        found = fields_of(value, mapping) if isinstance(value, dict) else {}
        return next((name for name in (POINTS, "summary") if name in found), None)

    try:
        yield from entries(stream, lambda key: names_field(key, mapping), content_field)
    except StageFailed as failure:
        raise NotUnderstood(" ".join([*failure.problem.observed, failure.problem.advice or ""]).strip()) from failure
    except RecursionError as error:
        raise NotUnderstood(f"{stream.name} is nested too deeply.") from error


def _checked(
    entry: ReadRecord, mapping: Mapping[str, str], settings: Settings, *, strict: bool, needs_points: bool
) -> tuple[dict[str, Field], list[Flaw]]:
    if entry.problem or not isinstance(entry.record, dict):
        return {}, [Flaw(FlawKind.UNREADABLE, None, entry.record, entry.problem or "A record must be a JSON object.")]
    try:
        if not mapping and is_our_own(entry.record) and not any(own_flaws(entry.record)):
            return _own_fields(entry.record), []
        fields = fields_of(entry.record, mapping)
        # With `--map summary=text`, that key is no source: the summary would be compared with itself.
        content = {fields[name].key for name in (POINTS, "summary") if name in fields}
        source = source_fields(entry.record).items()
        fields = {name: each for name, each in source if name not in mapping and each.key not in content} | fields
        for name in ("text", "html") if entry.is_table_row else ():
            if name in fields and fields[name].value == "":  # A table cannot tell an empty text from none.
                fields[name] = replace(fields[name], value=None)
        return fields, list(flaws_in(entry.record, fields, settings, strict=strict, needs_points=needs_points))
    except RecursionError:
        return {}, [Flaw(FlawKind.UNREADABLE, None, None, "The record is nested too deeply.")]


def _own_fields(record: Mapping[str, Any]) -> dict[str, Field]:
    """What the totals need of a valid record of ours. Its schema has checked the rest."""
    fields = {"id": Field("input", record["input"], (), ()), "status": Field("status", record["status"], (), ())}
    if record["fault"]:
        fields["reason"] = Field("fault.reason", record["fault"]["reason"], (), ())
    if record["sheet"]:
        fields[POINTS] = Field(f"sheet.{POINTS}", record["sheet"][POINTS], (), ())
    return fields
