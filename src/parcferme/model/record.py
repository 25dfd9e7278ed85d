"""The record: one per input. Validation refuses a success with no information points, and masks secrets."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    StringConstraints,
    model_validator,
)

from parcferme.formats.addresses import site_named, source_of
from parcferme.formats.markdown import ParagraphKind, as_blocks, escaped
from parcferme.formats.masking import MaskedName, masked, masked_json
from parcferme.formats.text import on_one_line
from parcferme.formats.times import minute, read_iso
from parcferme.model.capture import Step
from parcferme.model.evidence import (
    ArticleType,
    Domain,
    Entity,
    Found,
    Frozen,
    Indeterminate,
    Point,
    Purpose,
    SourceQuality,
    Span,
    Stance,
    Text,
    TimeSensitivity,
)
from parcferme.model.reasons import REASONS, Reason, Stage
from parcferme.model.reservations import Reservation


def _keep_precision(value: object) -> object:
    """Left alone, pydantic reads a midnight as a bare date, or a bare date as a midnight."""
    return read_iso(value) if isinstance(value, str) else value


Moment = Annotated[datetime | date, BeforeValidator(_keep_precision)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Remark = Annotated[Text, AfterValidator(masked)]
"""A message that we wrote. Any address in it is masked."""
Names = Annotated[tuple[Text, ...], Field(min_length=1)]

# Build fields from these: pydantic validates a plain `Found(...)` a second time when it meets the record.
FoundText = Found[str]
FoundNames = Found[Names]
FoundMoment = Found[Moment]
FoundType = Found[ArticleType]
FoundPurpose = Found[Purpose]
FoundEntities = Found[tuple[Entity, ...]]
# pickle finds a class by this name, and would split pydantic's own at its dots.
for _name in ("FoundNames", "FoundMoment", "FoundEntities"):
    globals()[_name].__qualname__ = _name

_BY_STATE = Field(discriminator="state")


class Status(StrEnum):
    OK = "OK"
    SUSPECT = "SUSPECT"
    FAILED = "DECONSTRUCTION_FAILED"

    @property
    def rank(self) -> int:
        """Higher is better."""
        return (Status.FAILED, Status.SUSPECT, Status.OK).index(self)


class Counts(Frozen):
    raw_bytes: NonNegativeInt
    text_chars: NonNegativeInt
    filled_fields: int = Field(ge=0, le=7)

    def __str__(self) -> str:
        return f"raw_bytes={self.raw_bytes} text_chars={self.text_chars} filled_fields={self.filled_fields}"


class Raw(Frozen):
    sha256: Sha256
    http_status: int | None
    content_type: str | None
    fetched_at: datetime


class Attempt(Frozen):
    step: Step
    outcome: Literal["ok"] | Reason
    counts: Counts
    seconds: NonNegativeFloat
    sha256: Sha256 | None = None
    """The bytes that this attempt received or read."""


class ArticleFields(Frozen):
    text: Text
    language: Annotated[FoundText | Indeterminate, _BY_STATE]
    authors: Annotated[FoundNames | Indeterminate, _BY_STATE]
    published: Annotated[FoundMoment | Indeterminate, _BY_STATE]
    modified: Annotated[FoundMoment | Indeterminate, _BY_STATE]
    layout: tuple[tuple[NonNegativeInt, NonNegativeInt, ParagraphKind], ...] | None = None
    """The start, end and kind of each paragraph that is not prose."""

    def paragraphs(self) -> Iterator[tuple[str, ParagraphKind]]:
        done = 0
        for start, end, kind in (*(self.layout or ()), (len(self.text), len(self.text), "prose")):
            yield from ((prose, "prose") for prose in self.text[done:start].split("\n\n") if prose.strip())
            if start < end:
                yield self.text[start:end], kind
            done = end


class Draft(Frozen):
    """A sheet that has not yet been checked, and so may hold no points."""

    title: Annotated[FoundText | Indeterminate, _BY_STATE]
    source: Annotated[FoundText | Indeterminate, _BY_STATE]
    type: Annotated[FoundType | Indeterminate, _BY_STATE]
    summary: Annotated[FoundText | Indeterminate, _BY_STATE]
    stance: Annotated[Stance | Indeterminate, _BY_STATE]
    purpose: Annotated[FoundPurpose | Indeterminate, _BY_STATE]
    information_points: tuple[Point, ...]
    domain: Annotated[Domain | Indeterminate, _BY_STATE]
    notes: tuple[Remark, ...] = ()

    @property
    def filled_fields(self) -> int:
        fields = (self.title, self.source, self.type, self.summary, self.stance, self.purpose)
        return sum(isinstance(field, Found) for field in fields) + bool(self.information_points)


class Sheet(Draft):
    """The nine fields. A sheet without an information point cannot be built."""

    information_points: tuple[Point, ...] = Field(min_length=1)


class Assessment(Frozen):
    entities: Annotated[FoundEntities | Indeterminate, _BY_STATE]
    time_sensitivity: Annotated[TimeSensitivity | Indeterminate, _BY_STATE]
    source_quality: Annotated[SourceQuality | Indeterminate, _BY_STATE]


class Fault(Frozen):
    stage: Stage
    reason: Reason
    observed: tuple[Remark, ...] = Field(min_length=1)
    inferred: tuple[Remark, ...]
    retryable: bool
    advice: Remark
    domain_hint: Annotated[Domain | Indeterminate, _BY_STATE]

    @model_validator(mode="after")
    def _reason_fits_stage(self) -> Self:
        if self.stage not in REASONS[self.reason].stages:
            raise ValueError(f"{self.reason} does not arise at stage {self.stage}")
        return self


class Withdrawn(Frozen):
    """The story's address has answered 404 or 410 since its sheet was made."""

    noticed_at: datetime
    http_status: int

    def __str__(self) -> str:
        return f"HTTP {self.http_status}, noticed {minute(self.noticed_at)}"


class Versions(Frozen):
    code: Text
    models: dict[str, str]
    settings: Text


def _when(status: Status, **types: str) -> JsonValue:
    then: JsonValue = {"properties": {name: {"type": kind} for name, kind in types.items()}}
    return {"if": {"properties": {"status": {"const": status.value}}}, "then": then}


# The part of the validator that JSON Schema can say, for readers in other languages.
_GATE_IN_SCHEMA: dict[str, JsonValue] = {
    "allOf": [
        _when(Status.OK, sheet="object", article="object", assessment="object", raw="object", fault="null"),
        _when(Status.SUSPECT, sheet="object", article="object", raw="object", fault="object"),
        _when(Status.FAILED, sheet="null", assessment="null", fault="object"),
    ]
}


class Record(Frozen):
    """What became of one input: a sheet, or a failure that says where, why and on which bytes."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True, json_schema_extra=_GATE_IN_SCHEMA)

    schema_version: Literal[1] = Field(default=1, alias="schema")
    status: Status
    id: Text
    input: MaskedName
    url: MaskedName | None
    canonical_url: MaskedName | None = None
    """The address that the page gives as its own. It is kept only for a page that came without one."""
    duplicate_of: str | None = None
    withdrawn: Withdrawn | None = None
    reservations: tuple[Reservation, ...] | None = None
    """Null if no page or reply was there to look at."""
    extra: Annotated[dict[str, JsonValue], AfterValidator(masked_json)] = Field(default_factory=dict)
    counts: Counts
    raw: Raw | None
    attempts: tuple[Attempt, ...] = Field(min_length=1)
    article: ArticleFields | None
    sheet: Sheet | None
    assessment: Assessment | None
    fault: Fault | None
    versions: Versions

    @property
    def declared_site(self) -> str:
        """For a page that came without an address: its canonical address's site, else its source's name, else ""."""
        named = self.sheet.source.value if self.sheet else None
        return source_of(self.canonical_url) or site_named(named or "")

    def to_dict(self) -> dict[str, Any]:
        """The record as plain JSON values."""
        return self.model_dump(mode="json")

    def to_markdown(self) -> str:
        """The story under its title, source and date. Raises `ValueError` if the record failed, and so has none."""
        if not (self.sheet and self.article):
            assert self.fault
            raise ValueError(f"{self.input} has no story: it failed as {self.fault.reason}. {self.fault.advice}")
        article, published = self.article, self.article.published.value
        facts = {
            "Source": self.sheet.source.value,
            "Authors": ", ".join(article.authors.value or ()),
            "Published": published and published.isoformat(),
            "Address": self.url or self.canonical_url,
            "Suspect": self.fault and f"{self.fault.reason}. {self.fault.observed[0]}",
            "Withdrawn": self.withdrawn,
        }
        lines = [f"- {label}: {escaped(on_one_line(str(value)))}" for label, value in facts.items() if value]
        title = self.sheet.title.value
        parts = (title and f"# {escaped(on_one_line(title))}", "\n".join(lines), *as_blocks(article.paragraphs()))
        return "\n\n".join(filter(None, parts)) + "\n"

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Read a record back. Raises `ValueError` if it breaks any rule of the schema."""
        return cls.model_validate(row)

    @model_validator(mode="after")
    def _obeys_the_rules(self) -> Self:
        broken = [*self._status_errors(), *self._count_errors(), *self._span_errors()]
        if broken:
            raise ValueError("; ".join(broken))
        return self

    def _status_errors(self) -> Iterator[str]:
        if (self.fault is None) != (self.status is Status.OK):
            yield "a record has a fault unless it is OK, and none if it is"
        if self.status is Status.FAILED:
            if self.sheet or self.assessment:
                yield "a failed record has no sheet and no assessment"
            if self.article and self.fault and self.fault.reason in NO_ARTICLE_DELIVERED:
                yield f"the words of a page that failed as {self.fault.reason} are not an article's text"
            return
        if not (self.sheet and self.article and self.raw):
            yield f"a record that is {self.status} needs a sheet, an article and its raw bytes"
        elif self.status is Status.OK and isinstance(self.sheet.title, Indeterminate):
            yield "an OK record needs a title"
        if (self.assessment is None) != bool(self.fault and self.fault.stage is Stage.ASSESS):
            yield "a sheet has an assessment unless the fault is at stage assess, and none if it is"

    def _count_errors(self) -> Iterator[str]:
        if self.counts.raw_bytes and self.raw is None:
            yield "bytes were counted, but raw does not point at them"
        if self.article and self.counts.text_chars != len(self.article.text):
            yield f"text_chars is {self.counts.text_chars}, but the text has {len(self.article.text)} characters"
        if self.article and not self.counts.raw_bytes:
            yield "a text cannot come from 0 raw bytes"
        if self.sheet and self.counts.filled_fields != self.sheet.filled_fields:
            yield f"filled_fields is {self.counts.filled_fields}, but the sheet has {self.sheet.filled_fields}"

    def _span_errors(self) -> Iterator[str]:
        text = self.article.text if self.article else ""
        for point in self.sheet.information_points if self.sheet else ():
            if point.end > len(text) or text[point.start : point.end] != point.text:
                yield f"the point at [{point.start}, {point.end}] is not the article's text there"
        for start, end in self._spans():
            if not start < end <= len(text):
                yield f"the span [{start}, {end}] is empty or outside the text of {len(text)} characters"

    def _spans(self) -> Iterator[Span]:
        for part in (self.article, self.sheet, self.assessment, self.fault):
            for field in vars(part).values() if part else ():
                if isinstance(field, Found):
                    yield from field.evidence
        for entity in (self.assessment.entities.value or ()) if self.assessment else ():
            yield from entity.mentions
        for point in self.sheet.information_points if self.sheet else ():
            yield from point.words or ()
        for start, end, _ in (self.article.layout or ()) if self.article else ():
            yield start, end


NO_ARTICLE_DELIVERED = frozenset(
    {Reason.PAYWALL, Reason.CONSENT_WALL, Reason.BOT_CHALLENGE, Reason.ACCESS_DENIED, Reason.NOT_FOUND, Reason.JS_SHELL}
)
