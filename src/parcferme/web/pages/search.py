"""Lists of records: search, filters, and the links that export the same selection."""

from collections.abc import Sequence
from importlib.util import find_spec

from fastapi import Request, Response

from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.model.reasons import Reason, Stage
from parcferme.store.ledger.tables import WAITING
from parcferme.store.queries.listing import BadCursor, Summary, record_page, waiting_page
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import story_ids
from parcferme.store.store import Store
from parcferme.watch.filters import BadFilter, ids_of
from parcferme.web.pages.filters import Asked
from parcferme.web.pages.matches import snippet
from parcferme.web.pages.rendering import filter_problem, page, page_router
from parcferme.web.pages.wording import RESERVED
from parcferme.web.services import InjectedServices

RECORDS_PER_PAGE = 25
_FORMATS = {"csv": "CSV", "jsonl": "JSON Lines", "markdown": "Markdown"}

router = page_router()


@router.get("/records")
def search(services: InjectedServices, request: Request, cursor: str | None = None) -> Response:
    store, asked = services.store, Asked.of(request)
    waiting = asked.filters["status"] == WAITING
    form = {
        "q": asked.q,
        "filters": asked.filters,
        "domains": {path[-1]: path for path in sorted(taxonomy_for(services.settings).paths.values())},
        "reservations": {"none": "Nothing reserved", "any": "Anything reserved", **RESERVED},
        "stages": list(Stage),
        "reasons": sorted(Reason),
    }
    try:
        selection, notices = asked.selection(services, status="" if waiting else asked.filters["status"])
        found = (waiting_page if waiting else record_page)(store, selection, cursor=cursor, limit=RECORDS_PER_PAGE)
    except BadFilter as error:
        return page("search", 400, problem=filter_problem(error), **form)
    except BadCursor as error:
        return page("search", 400, problem=str(error), **form)
    return page(
        "search",
        found=found,
        notices=notices,
        snippets=_snippets(store, found.items, asked.q),
        stories=story_ids(store, [item.id for item in found.items]),
        # The index holds neither a waiting input nor a feed that was read whole.
        inputs=ids_of(store, asked.q.strip()) if len(asked.q.split()) == 1 and not found.items else [],
        still_waiting=0 if asked.filters["status"] else waiting_page(store, selection, limit=1).total,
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
