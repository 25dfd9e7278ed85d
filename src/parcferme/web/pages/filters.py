"""The filters in a page's address, which the pages of records, stories, people and the brief share."""

from dataclasses import dataclass, replace
from typing import Any, Self

from fastapi import Request
from starlette.datastructures import QueryParams

from parcferme.formats.masking import masked
from parcferme.store.queries.records import count_undated
from parcferme.store.queries.selection import Selection
from parcferme.watch.filters import identified, read_filters
from parcferme.web.pages.wording import counted
from parcferme.web.services import Services

_LISTS = ("status", "stage", "reason", "source", "domain", "language", "story")
_NAMES = ("entity", "speaker")  # A name may hold a comma.
_SINGLE = ("since", "until", "published_since", "published_until", "kind", "zero", "duplicate", "indeterminate")


@dataclass(frozen=True, slots=True)
class Asked:
    """Masked, because a page repeats what was asked, and that may be a pasted address with a secret in it."""

    q: str
    filters: dict[str, Any]

    @classmethod
    def of(cls, request: Request) -> Self:
        query = QueryParams([(name, masked(value)) for name, value in request.query_params.multi_items()])
        lists = {name: ",".join(filter(None, query.getlist(name))) for name in _LISTS}
        names = {name: [value for value in query.getlist(name) if value.strip()] for name in _NAMES}
        return cls(
            query.get("q", ""), {**lists, **names, **{name: query.get(name, "") for name in (*_SINGLE, "batch")}}
        )

    @property
    def given(self) -> dict[str, Any]:
        """For a link to another page."""
        return {name: value for name, value in {"q": self.q, **self.filters}.items() if value}

    @property
    def for_api(self) -> dict[str, Any]:
        return self.filters | {"search": self.q}

    def selection(self, services: Services, **changes: str) -> tuple[Selection, list[str]]:
        """With what the reader should be told about it."""
        typed = self.filters | changes
        typed |= {name: [typed[name]] for name in _LISTS}
        batch = typed.pop("batch")
        selection = replace(read_filters(**typed, search=self.q), batches=(batch,) if batch else ())
        selection, notices = identified(services.store, selection, services.settings)
        is_dated = selection.published_since or selection.published_until
        if is_dated and (undated := count_undated(services.store, selection)):
            notices.append(f"Left out for want of a date of publication: {counted(undated, 'article')}.")
        return selection, notices
