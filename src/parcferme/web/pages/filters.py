"""The filters in a page's address, which the pages of records, stories, people and the brief share."""

from dataclasses import dataclass, replace
from typing import Any, Self

from fastapi import Request
from starlette.datastructures import QueryParams

from parcferme.formats.masking import masked
from parcferme.store.queries.selection import Selection
from parcferme.watch.choosing import checked
from parcferme.watch.filters import FILTERS, read_filters
from parcferme.web.services import Services

_NAMES = ("entity", "speaker")  # A name may hold a comma, so several are not joined into one value.
_LISTS = [name for name, takes_several in FILTERS.items() if takes_several and name not in _NAMES]
_SINGLE = [name for name, takes_several in FILTERS.items() if not takes_several and name != "search"]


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
        return checked(services.store, selection, services.settings)
