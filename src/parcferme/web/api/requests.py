"""What callers send. A key that is not known is refused."""

import math
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from parcferme.formats.text import storable
from parcferme.model.inputs import Input
from parcferme.settings.schema import Settings
from parcferme.sources.rows.row import row_input, with_extra

_DEEPEST = 32
LONGEST_NAME = 16 * 1024
"""Servers refuse longer addresses."""


class RequestModel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, given: object) -> object:
        _check(given, 0)
        return given


def _check(value: object, depth: int) -> None:
    if depth > _DEEPEST:
        raise ValueError(f"it is nested more than {_DEEPEST} levels deep")
    match value:
        case str() if storable(value) != value:
            raise ValueError("a string holds a NUL or a lone surrogate")
        case int() if abs(value) >= 2**63:
            raise ValueError("a number does not fit in 64 bits")
        case float() if not math.isfinite(value):
            raise ValueError("a number is not finite")
        case dict():
            for part in (*value, *value.values()):
                _check(part, depth + 1)
        case list():
            for part in value:
                _check(part, depth + 1)


class Article(RequestModel):
    """An address to fetch, or a page or text that you already have."""

    url: str | None = Field(None, max_length=LONGEST_NAME, description="Fetched only if there is no html or text.")
    html: str | None = None
    text: str | None = None
    title: str | None = Field(None, max_length=LONGEST_NAME)
    id: str | None = Field(None, max_length=LONGEST_NAME, description="Your own. It becomes the record's `input`.")
    published: str | None = Field(None, max_length=200, description="Used where the page states no date.")
    source: str | None = Field(None, max_length=LONGEST_NAME, description="Used where the page names none.")
    authors: str | list[str] | None = Field(None, description="Used where the page names none.")
    http_status: int | None = Field(None, ge=100, le=999, description="The status that `html` came with.")
    extra: dict[str, JsonValue] = Field(default_factory=dict, description="Carried into the record untouched.")

    @model_validator(mode="after")
    def _is_one_article(self) -> Self:
        if self.url is None and self.html is None and self.text is None:
            raise ValueError("give url, html or text")
        if self.html is not None and self.text is not None:
            raise ValueError("give html or text, not both")
        return self

    def as_input(self, where: str, settings: Settings) -> Input:
        item = row_input(self.model_dump(exclude={"extra"}, exclude_none=True), where, settings)
        return with_extra(item, {**item.extra, **self.extra})


class Articles(RequestModel):
    inputs: list[str | Article] = Field(min_length=1, description="A string is an address, never a path.")
    name: str = Field("batch", min_length=1, max_length=200, description="What `explain` calls this batch.")
