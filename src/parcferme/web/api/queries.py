"""The parameters of the routes that choose records. A misspelt filter is refused, so it never widens a selection."""

from dataclasses import replace
from typing import Literal
from urllib.parse import quote

from pydantic import Field

from parcferme.briefing.compose import WORDS
from parcferme.exports.layout import Format, Per
from parcferme.store.queries.listing import PAGE_ROWS
from parcferme.store.queries.search import not_indexed
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import Order, not_grouped
from parcferme.watch.choosing import checked
from parcferme.watch.filters import read_filters
from parcferme.web.api.requests import LONGEST_NAME, RequestModel
from parcferme.web.services import Services

_NOTICE_CHARS = 300  # Percent-encoded, they still fit the 4 KB of headers that a proxy may allow.


class Filters(RequestModel):
    """Each filter that is given must hold; within one, any value may."""

    id: list[str] = Field([], max_length=1000, description="Records' ids.")
    batch: list[str] = Field([], max_length=100, description="Batches' ids.")
    status: list[str] = Field([], description="ok, suspect or failed.")
    stage: list[str] = Field([], description="Of a fault.")
    reason: list[str] = Field([], description="Of a fault.")
    source: list[str] = Field([], description="A registered domain, or `none`.")
    domain: list[str] = Field([], description="A label such as `f1`. It takes in those below it.")
    entity: list[str] = Field([], description="Any of an entity's names.")
    speaker: list[str] = Field([], description="Any name of a person or organisation that is quoted.")
    story: list[str] = Field([], description="Stories' ids: their articles and lost reports.")
    language: list[str] = Field([], description="A code such as `hi`.")
    reserved: list[str] = Field([], description="none, any, or a publisher's signal such as `tdm` or `ai-train`.")
    search: str = Field("", max_length=2000, description='Words and "phrases", all in the text; or an address or id.')
    since: str = Field("", description="Of the outcome: a date, a time, or an age such as `2d`.")
    until: str = Field("", description="A bare date is included.")
    published_since: str = Field("", description="Of publication. It leaves out articles without a date.")
    published_until: str = Field("", description="A bare date is included.")
    kind: str = Field("", description="article or container.")
    zero: str = Field("", description="The first count that is zero: raw_bytes, text_chars or filled_fields.")
    duplicate: str = Field("", description="yes or no.")
    indeterminate: str = Field("", description="yes or no: whether the sheet has a field that was not decided.")

    def selection(self, services: Services) -> tuple[Selection, dict[str, str]]:
        """With the headers that tell the caller what it cannot find."""
        typed = self.model_dump(include=set(Filters.model_fields) - {"id", "batch"})
        selection = replace(read_filters(**typed), ids=tuple(self.id), batches=tuple(self.batch))
        selection, notices = checked(services.store, selection, services.settings)
        headers = {"Parcferme-Notice": quote(" ".join(notices)[:_NOTICE_CHARS], safe=" ',.?")} if notices else {}
        if selection.searches:
            headers["Parcferme-Not-Indexed"] = str(not_indexed(services.store))
        if selection.stories:
            headers["Parcferme-Not-Grouped"] = str(not_grouped(services.store))
        return selection, headers


class RecordsQuery(Filters):
    waiting: bool = Field(False, description="List the inputs that have no outcome yet instead.")
    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(PAGE_ROWS, ge=1, le=500)


class ExportQuery(Filters):
    format: Format = Format.JSONL
    per: Per = Per.ARTICLE


class PagedQuery(Filters):
    limit: int = Field(PAGE_ROWS, ge=1, le=500)
    offset: int = Field(0, ge=0, le=2**31)


class StoriesQuery(PagedQuery):
    order: Order = Field("sources", description="The most independent sources first, or the latest report.")


class PeopleQuery(Filters):
    limit: int = Field(PAGE_ROWS, ge=1, le=500)
    name: str = Field("", max_length=1000, description="List only those whom this name could mean.")


class QuotationsQuery(PagedQuery):
    name: str = Field(min_length=1, max_length=1000, description="Any of the speaker's names.")


class QuotationsExportQuery(Filters):
    name: str = Field(min_length=1, max_length=1000, description="Any of the speaker's names.")
    format: Format = Format.JSONL


class BriefQuery(Filters):
    format: Literal["markdown", "html", "text"] = "markdown"
    words: int = Field(WORDS, description="About how long it is.")


class ExplainQuery(RequestModel):
    input: str = Field(min_length=1, max_length=LONGEST_NAME, description="A record's id, your own id or an address.")
    expect: str | None = Field(None, max_length=2000, description="Name the stage at which this phrase was lost.")
