"""Routes that send inputs down the line."""

import asyncio
from collections.abc import Iterator
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from starlette.exceptions import HTTPException

from parcferme.model.evidence import Frozen
from parcferme.model.inputs import Entry
from parcferme.model.outcome import Tally
from parcferme.model.settings import Settings
from parcferme.sources.upload import read_given, read_upload
from parcferme.store.reports import Account
from parcferme.store.retries import tickets_to_retry
from parcferme.web.api.asked import Article, Articles, Filters
from parcferme.web.api.errors import A_RECORD, Route, record_reply, refusals
from parcferme.web.api.records import search_headers
from parcferme.web.batches import Batch
from parcferme.web.services import Using

_LOOK_SECONDS = 0.25
_BYTES = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}

router = APIRouter(route_class=Route)


class BatchProgress(Frozen):
    id: str
    state: Literal["running", "finished", "stopped"]
    """`finished` means that each input has an outcome, not that each is OK."""
    error: str | None
    """Why it stopped. What it had admitted stays waiting in the store."""
    submitted: int
    articles: Account
    containers: Account
    repeats: int
    skipped: dict[str, int]
    record_ids: tuple[str, ...]
    """The first 10,000, as they finish."""


@router.post("/deconstruct", responses=A_RECORD | refusals(409, 413, 429))
async def deconstruct(article: Article, using: Using, request: Request) -> Response:
    """Deconstruct one address, page or text, and wait for its record. One that the store holds is not done again."""
    item = await asyncio.to_thread(article.as_input, "request", using.settings)
    batch = using.batches.submit(iter([item]), 1)
    containers = batch.progress.accounts.containers
    while not batch.finished and not containers.admitted:
        await asyncio.wait([batch.task], timeout=_LOOK_SECONDS)
    if containers.admitted:
        detail = f"That address holds a feed or sitemap, not one article. It goes on as the batch {batch.id}."
        raise HTTPException(409, detail, {"Location": _location(batch, request)})
    batch.task.result()
    if batch.last_record is None:
        raise RuntimeError(f"The batch {batch.id} ended without a record of its article.")
    return record_reply(batch.last_record)


@router.post("/batches", status_code=202, responses=refusals(413, 429))
async def submit_batch(articles: Articles, using: Using, request: Request, response: Response) -> BatchProgress:
    """Hand in addresses, pages and texts. A bad address is admitted too, and fails with its reason."""
    return _accepted(await using.batches.read_and_submit(_entries(articles, using.settings)), request, response)


@router.post("/uploads", status_code=202, responses=refusals(413, 429), openapi_extra={"requestBody": _BYTES})
async def upload_file(
    using: Using,
    request: Request,
    response: Response,
    name: Annotated[str, Query(max_length=200, description="The file's name. Its suffix helps to read it.")] = "upload",
) -> BatchProgress:
    """Hand in a file's bytes as a batch: a page, text, list, table, JSON Lines, feed or archive."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(400, "Send the file's own bytes as the body, not a form: curl --data-binary @FILE.")
    entries = read_upload(await request.body(), name, using.settings)
    return _accepted(await using.batches.read_and_submit(entries), request, response)


@router.post("/retry", status_code=202, responses=refusals(413, 429))
async def retry(filters: Filters, using: Using, request: Request, response: Response) -> BatchProgress:
    """Send failures down the line again, as a batch. With no filter, also the inputs that are still waiting."""
    selection = await asyncio.to_thread(filters.selection)
    response.headers.update(await asyncio.to_thread(search_headers, using.store, selection))
    return _accepted(await using.batches.read_and_submit(tickets_to_retry(using.store, selection)), request, response)


@router.get("/batches/{id}", responses=refusals(404))
async def batch_progress(id: str, using: Using) -> BatchProgress:
    """How far a batch has come."""
    if batch := using.batches.get(id):
        return _progress(batch)
    raise HTTPException(404, "This server does not know that batch. It forgets old ones, and all when it restarts.")


def _entries(articles: Articles, settings: Settings) -> Iterator[Entry]:
    if len(articles.inputs) > settings.max_queue:
        raise HTTPException(413, f"There are more than {settings.max_queue:,} inputs (max_queue). None was admitted.")
    given = [
        item if isinstance(item, str) else item.as_input(f"{articles.name}:{number}", settings)
        for number, item in enumerate(articles.inputs, 1)
    ]
    yield from read_given(given, articles.name)


def _accepted(batch: Batch, request: Request, response: Response) -> BatchProgress:
    response.headers["Location"] = _location(batch, request)
    return _progress(batch)


def _location(batch: Batch, request: Request) -> str:
    return request.url_for("batch_progress", id=batch.id).path


def _progress(batch: Batch) -> BatchProgress:
    accounts = batch.progress.accounts
    return BatchProgress(
        id=batch.id,
        state="running" if not batch.finished else "finished" if batch.error is None else "stopped",
        error=batch.error,
        submitted=batch.size,
        articles=_account(accounts.articles),
        containers=_account(accounts.containers),
        repeats=accounts.repeats,
        skipped=dict(accounts.skipped),
        record_ids=tuple(batch.record_ids),
    )


def _account(tally: Tally) -> Account:
    return Account(**{name: getattr(tally, name) for name in Account.model_fields})
