"""Lists of records: search, filters, and the links that export the same selection."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec

from fastapi import Request, Response
from starlette.datastructures import QueryParams

from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.formats.masking import masked
from parcferme.model.reasons import Reason, Stage
from parcferme.store.ledger.tables import WAITING
from parcferme.store.queries.listing import BadCursor, Summary, record_page, waiting_page
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store
from parcferme.watch.filters import BadFilter, read_filters
from parcferme.web.pages.matches import snippet
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.services import InjectedServices

RECORDS_PER_PAGE = 25
_LISTS = ("status", "stage", "reason", "source", "domain")
_SINGLE = ("since", "until", "kind", "zero", "duplicate", "indeterminate")
_FORMATS = {"csv": "CSV", "jsonl": "JSON Lines", "markdown": "Markdown"}

router = page_router()


@router.get("/records")
def search(services: InjectedServices, request: Request, q: str = "", cursor: str | None = None) -> Response:
    # The page repeats what was asked, and that may be a pasted address with a secret in it.
    q, query = masked(q), QueryParams([(name, masked(value)) for name, value in request.query_params.multi_items()])
    lists = {name: ",".join(filter(None, query.getlist(name))) for name in _LISTS}
    single = {name: query.get(name, "") for name in _SINGLE}
    entities = [name for name in query.getlist("entity") if name.strip()]
    batch = query.get("batch", "")
    waiting = lists["status"] == WAITING
    form = {
        "q": q,
        "filters": {**lists, **single, "entity": entities, "batch": batch},
        "domains": {path[-1]: path for path in sorted(taxonomy_for(services.settings).paths.values())},
        "stages": list(Stage),
        "reasons": sorted(Reason),
    }
    try:
        named = {name: [value] for name, value in lists.items() if not (waiting and name == "status")}
        selection = read_filters(**named, **single, entity=entities, search=q)  # type: ignore[arg-type]
        selection = replace(selection, batches=(batch,) if batch else ())
        found = (waiting_page if waiting else record_page)(
            services.store, selection, cursor=cursor, limit=RECORDS_PER_PAGE
        )
    except BadFilter as error:
        return page("search", 400, problem=f"The filter “{error.name}” cannot be used: {error}", **form)
    except BadCursor as error:
        return page("search", 400, problem=str(error), **form)
    return page(
        "search",
        found=found,
        snippets=_snippets(services.store, found.items, q),
        still_waiting=0 if lists["status"] else waiting_page(services.store, selection, limit=1).total,
        formats={} if waiting else export_formats(),
        is_first_page=cursor is None,
        **form,
    )


def export_formats() -> dict[str, str]:
    return _FORMATS | ({"parquet": "Parquet"} if find_spec("pyarrow") else {})


def _snippets(store: Store, items: Sequence[Summary], query: str) -> dict[str, list[tuple[str, bool]]]:
    if not (items and query.strip()):
        return {}
    records = selected_records(store, Selection(ids=tuple(item.id for item in items)))
    return {record.id: snippet(record.article.text, query) for record in records if record.article}
