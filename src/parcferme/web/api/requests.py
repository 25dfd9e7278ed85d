"""What callers send. A key that is not known is refused, so that a misspelt filter never widens a selection."""

import math
from dataclasses import replace
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from parcferme.exports.layout import Format, Per
from parcferme.formats.text import storable
from parcferme.model.inputs import Input
from parcferme.settings.schema import Settings
from parcferme.sources.rows.row import row_input
from parcferme.store.queries.listing import PAGE_ROWS
from parcferme.store.queries.selection import Selection
from parcferme.watch.filters import read_filters

_DEEPEST = 32
_LONGEST_NAME = 16 * 1024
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

    url: str | None = Field(None, max_length=_LONGEST_NAME, description="Fetched only if there is no html or text.")
    html: str | None = None
    text: str | None = None
    title: str | None = Field(None, max_length=_LONGEST_NAME)
    id: str | None = Field(None, max_length=_LONGEST_NAME, description="Your own. It becomes the record's `input`.")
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
        return replace(item, extra={**item.extra, **self.extra})


class Articles(RequestModel):
    inputs: list[str | Article] = Field(min_length=1, description="A string is an address, never a path.")
    name: str = Field("batch", min_length=1, max_length=200, description="What `explain` calls this batch.")


class Filters(RequestModel):
    """Each filter that is given must hold; within one, any value may."""

    id: list[str] = Field([], max_length=1000, description="Records' ids.")
    batch: list[str] = Field([], max_length=100, description="Batches' ids.")
    status: list[str] = Field([], description="ok, suspect or failed.")
    stage: list[str] = []
    reason: list[str] = []
    source: list[str] = Field([], description="A registered domain, or `none`.")
    domain: list[str] = Field([], description="A label such as `f1`. It takes in those below it.")
    entity: list[str] = Field([], description="An entity's whole name.")
    search: str = Field("", max_length=2000, description='Words and "phrases", all in the title or the text.')
    since: str = Field("", description="Of the outcome: a date, a time, or an age such as `2d`.")
    until: str = Field("", description="A bare date is included.")
    kind: str = Field("", description="article or container.")
    zero: str = Field("", description="The first count that is zero: raw_bytes, text_chars or filled_fields.")
    duplicate: str = Field("", description="yes or no.")
    indeterminate: str = Field("", description="yes or no: whether the sheet has a field that was not decided.")

    def selection(self) -> Selection:
        typed = self.model_dump(include=set(Filters.model_fields) - {"id", "batch"})
        return replace(read_filters(**typed), ids=tuple(self.id), batches=tuple(self.batch))


class RecordsQuery(Filters):
    waiting: bool = Field(False, description="List the inputs that have no outcome yet instead.")
    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(PAGE_ROWS, ge=1, le=500)


class ExportQuery(Filters):
    format: Format = Format.JSONL
    per: Per = Per.ARTICLE


class ExplainQuery(RequestModel):
    input: str = Field(min_length=1, max_length=_LONGEST_NAME, description="A record's id, your own id or an address.")
    expect: str | None = Field(None, max_length=2000, description="Name the stage at which this phrase was lost.")
