"""A field is a value with its origin and evidence, or the reason why there is no value."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    NonNegativeInt,
    StringConstraints,
    model_validator,
)

T = TypeVar("T")

Span = tuple[NonNegativeInt, NonNegativeInt]
"""`[start, end)` in code points of the article's text."""
Text = Annotated[str, StringConstraints(pattern=r"\S")]
Share = Annotated[float, Field(ge=0, le=1)]
Origin = Annotated[str, StringConstraints(pattern=r"^(json-ld|meta|page|url|feed|user|(rule|model|llm):\S.*)$")]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        """A later version may write more keys, so the schema of what we write allows them."""
        schema = handler(core_schema)
        if handler.mode == "serialization":
            handler.resolve_ref_schema(schema).pop("additionalProperties", None)
        return schema


Part = TypeVar("Part", bound=Frozen)


def amended(part: Part, **changes: object) -> Part:
    """A changed copy that is validated again, which pydantic's own copy is not."""
    return part.model_validate({name: getattr(part, name) for name in type(part).model_fields} | changes)


class Unknown(StrEnum):
    """The reasons that we give for an indeterminate field."""

    NOT_STATED = "not_stated"
    CONFLICTING = "conflicting"
    AMBIGUOUS = "ambiguous"
    TOO_LITTLE_TEXT = "too_little_text"
    LANGUAGE_NOT_COVERED = "language_not_covered"
    NO_CLEAR_SIGNAL = "no_clear_signal"
    DEPENDS_ON_INDETERMINATE = "depends_on_indeterminate"


class Indeterminate(Frozen):
    state: Literal["INDETERMINATE"] = "INDETERMINATE"
    value: None = None
    reason: Text


class Found(Frozen, Generic[T]):
    """A value that was read (OBSERVED) or worked out by a rule or model (INFERRED)."""

    state: Literal["OBSERVED", "INFERRED"]
    value: T
    origin: Origin
    confidence: Share
    evidence: tuple[Span, ...] = ()

    @model_validator(mode="after")
    def _is_honest(self) -> Self:
        if self.state == "OBSERVED" and ":" in self.origin:
            raise ValueError(f"a value from {self.origin} is inferred, not observed")
        if isinstance(self.value, str) and not self.value.strip():
            raise ValueError("a blank value must be INDETERMINATE")
        return self


ArticleType = Literal[
    "report", "analysis", "opinion", "interview", "review", "live", "how-to", "promotion", "reference"
]
Purpose = Literal["inform", "persuade", "promote", "instruct"]
StanceValue = Literal["neutral", "supportive", "critical", "mixed"]
EntityKind = Literal["person", "organisation", "place", "event", "other"]


class Domain(Found[str]):
    path: tuple[Text, ...]
    """From the top level down to the value itself."""

    @model_validator(mode="after")
    def _path_ends_in_value(self) -> Self:
        if self.path[-1:] != (self.value,):
            raise ValueError(f"the path {list(self.path)} does not end in {self.value!r}")
        return self


class Stance(Found[StanceValue]):
    targets: tuple[Text, ...] = ()


class TimeSensitivity(Found[Literal["breaking", "days", "weeks", "evergreen"]]):
    signals: tuple[Text, ...] = Field(min_length=1)
    as_of: datetime


class SourceQuality(Found[Literal["high", "medium", "low"]]):
    signals: tuple[Text, ...] = Field(min_length=1)


class Entity(Frozen):
    name: Text
    kind: EntityKind
    mentions: tuple[Span, ...] = Field(min_length=1)
    salience: Share | None = None
    """How likely the story is to be about it."""
    confidence: Share | None = None
    """How likely its name and kind are to be right."""


class Point(Frozen):
    """A claim, quote or figure, word for word as it stands at `start:end` of the article's text."""

    text: Text
    start: NonNegativeInt
    end: NonNegativeInt
    kind: Literal["claim", "quote", "figure"]
    speaker: Text | None = None
    salience: Share
    direct: bool | None = None
    """Whether a quote gives the speaker's own words. Null for other kinds."""
    words: tuple[Span, ...] | None = None
    """Where a direct quote's words themselves stand in the article's text, without quotation marks."""
