"""Routes that submit inputs, and follow them as batches."""

import asyncio
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from starlette.exceptions import HTTPException

from parcferme.model.evidence import Frozen
from parcferme.store.batches import Batch, Part, record_ids
from parcferme.store.queries.listing import PAGE_ROWS
from parcferme.store.queries.reports import Account
from parcferme.web.api.errors import A_RECORD, Error, Responses, Route, record_reply, refusals
from parcferme.web.api.queries import Filters
from parcferme.web.api.requests import Article, Articles
from parcferme.web.services import InjectedServices
from parcferme.web.submissions import check_count

_LOOK_SECONDS = 0.25
_LISTED_RECORDS = 10_000
_BYTES = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_STILL_RUNNING: Responses = {409: {"model": Error, "description": "The batch is still running."}}

router = APIRouter(route_class=Route)


class BatchSummary(Frozen):
    """The counts are those of its inputs' current state, so they follow a retry."""

    id: str
    name: str
    state: Literal["running", "finished", "stopped"]
    """`finished` means that each input has an outcome, not that each is OK."""
    error: str | None
    """Why it stopped. It goes on when it is retried, or when the server starts again."""
    submitted: int
    submitted_at: datetime
    finished_at: datetime | None
    articles: Account
    containers: Account
    repeats: int
    skipped: dict[str, int]


class BatchProgress(BatchSummary):
    skipped_lines: tuple[str, ...]
    """The first of the skipped entries that held any text, each with its place and reason."""
    record_ids: tuple[str, ...]
    """The first 10,000, as they finish."""


class BatchPage(Frozen):
    items: tuple[BatchSummary, ...]
    next_cursor: str | None


@router.post("/deconstruct", responses=A_RECORD | refusals(409, 413, 429))
async def deconstruct(article: Article, services: InjectedServices, request: Request) -> Response:
    """Deconstruct one address, page or text, and wait for its record.

    One that the store holds is done again only after a failure that may have passed.
    """
    item = await asyncio.to_thread(article.as_input, "request", services.settings)
    work = await services.batches.submit_request(item)
    containers = work.progress.accounts.containers
    while not work.task.done() and not containers.admitted:
        await asyncio.wait([work.task], timeout=_LOOK_SECONDS)
    if containers.admitted:
        detail = f"That address holds a feed or sitemap, not one article. It goes on as the batch {work.batch}."
        raise HTTPException(409, detail, {"Location": _location(work.batch, request)})
    work.task.result()
    if work.last_record is None:
        raise RuntimeError(f"The batch {work.batch} ended without a record of its article.")
    return record_reply(work.last_record)


@router.post("/batches", status_code=202, responses=refusals(413, 429))
async def submit_batch(
    articles: Articles, services: InjectedServices, request: Request, response: Response
) -> BatchProgress:
    """Hand in addresses, pages and texts. A bad address is admitted too, and fails with its reason."""
    check_count(len(articles.inputs), services.settings)
    work = await services.batches.submit([Part("json", articles.name, articles.model_dump_json().encode())])
    return await _accepted(work.batch, services, request, response)


@router.post("/uploads", status_code=202, responses=refusals(413, 429), openapi_extra={"requestBody": _BYTES})
async def upload_file(
    services: InjectedServices,
    request: Request,
    response: Response,
    name: Annotated[str, Query(max_length=200, description="The file's name. Its suffix helps to read it.")] = "upload",
) -> BatchProgress:
    """Hand in a file's bytes as a batch: a page, text, list, table, JSON Lines, feed or archive."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(400, "Send the file's own bytes as the body, not a form: curl --data-binary @FILE.")
    work = await services.batches.submit([Part("file", name.strip() or "upload", await request.body())])
    return await _accepted(work.batch, services, request, response)


@router.post("/retry", status_code=202, responses=refusals(413, 429))
async def retry(filters: Filters, services: InjectedServices, request: Request, response: Response) -> BatchProgress:
    """Send failures down the line again, as a batch. With no filter, also the inputs that are still waiting."""
    selection, headers = await asyncio.to_thread(filters.selection, services)
    response.headers.update(headers)
    work = await services.batches.submit_retry(await services.batches.to_retry(selection), "Retry")
    return await _accepted(work.batch, services, request, response)


@router.get("/batches")
async def list_batches(
    services: InjectedServices,
    cursor: Annotated[str | None, Query(description="The `next_cursor` of the page before.")] = None,
    limit: Annotated[int, Query(ge=1, le=500)] = PAGE_ROWS,
) -> BatchPage:
    """Batches, newest first. The filter `batch` lists or exports one's records."""
    found, next_cursor = await services.batches.page(cursor, limit)
    return BatchPage(items=tuple(map(_summary, found)), next_cursor=next_cursor)


@router.get("/batches/{id}", responses=refusals(404))
async def batch_progress(id: str, services: InjectedServices) -> BatchProgress:
    """How far a batch has come."""
    batch = await services.batches.find(id)
    ids = await asyncio.to_thread(record_ids, services.store, batch.id, _LISTED_RECORDS)
    lines = tuple(batch.passed_over.skipped_lines)
    return BatchProgress(**vars(_summary(batch)), skipped_lines=lines, record_ids=tuple(ids))


@router.post("/batches/{id}/retry", status_code=202, responses=refusals(404, 413, 429) | _STILL_RUNNING)
async def retry_batch(id: str, services: InjectedServices, request: Request, response: Response) -> BatchProgress:
    """Send a batch's failed and waiting inputs down the line again. It runs again under the same id."""
    await services.batches.retry_own(id)
    return await _accepted(id, services, request, response)


async def _accepted(batch_id: str, services: InjectedServices, request: Request, response: Response) -> BatchProgress:
    response.headers["Location"] = _location(batch_id, request)
    return await batch_progress(batch_id, services)


def _location(batch_id: str, request: Request) -> str:
    return request.url_for("batch_progress", id=batch_id).path


def _summary(batch: Batch) -> BatchSummary:
    counts = {"repeats": batch.passed_over.repeats, "skipped": batch.passed_over.skipped}
    return BatchSummary(**{name: getattr(batch, name) for name in BatchSummary.model_fields.keys() - counts}, **counts)
