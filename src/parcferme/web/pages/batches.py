"""The list of batches, and one batch's progress, records and retry."""

import asyncio
from dataclasses import replace

from fastapi import Response
from fastapi.responses import RedirectResponse

from parcferme.model.record import Status
from parcferme.store.batches import Batch, count_earlier, record_ids
from parcferme.store.queries.listing import record_page
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store
from parcferme.store.writes.canaries import latest_canary
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.pages.search import export_formats
from parcferme.web.pages.wording import link
from parcferme.web.services import InjectedServices

BATCHES_PER_PAGE = 25
RECORDS_SHOWN = 25

router = page_router()


@router.get("/batches")
async def batch_list(services: InjectedServices, cursor: str | None = None) -> Response:
    found, next_cursor = await services.batches.page(cursor, BATCHES_PER_PAGE)
    return page("batches", batches=found, next_cursor=next_cursor, is_first_page=cursor is None)


@router.get("/batches/{batch_id}")
async def batch_page(services: InjectedServices, batch_id: str, retry: bool = False) -> Response:
    return await asyncio.to_thread(_batch_page, services.store, await services.batches.find(batch_id), retry)


@router.post("/batches/{batch_id}/retry")
async def retry_batch(services: InjectedServices, batch_id: str) -> Response:
    if (await services.batches.find(batch_id)).state != "running":  # A second click only shows the progress.
        await services.batches.retry_own(batch_id)
    return RedirectResponse(f"/batches/{batch_id}", 303)


def _batch_page(store: Store, batch: Batch, is_retry: bool) -> Response:
    if is_retry and batch.finished_at and len(ids := record_ids(store, batch.id, 2)) == 1:
        return RedirectResponse(link(f"/records/{ids[0]}", retried=1), 303)
    own = Selection(batches=(batch.id,))
    canary = latest_canary(store)
    return page(
        "batch",
        batch=batch,
        earlier=count_earlier(store, batch),
        failed_canary=canary if canary and not canary.passed and canary.sent_at >= batch.submitted_at else None,
        failures=record_page(store, replace(own, statuses=(Status.FAILED,)), limit=RECORDS_SHOWN),
        sheets=record_page(store, replace(own, statuses=(Status.OK, Status.SUSPECT)), limit=RECORDS_SHOWN),
        formats=export_formats(),
    )
