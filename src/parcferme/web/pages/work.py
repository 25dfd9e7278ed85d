"""Handing in work, by the box or the retry button, and following it."""

import asyncio
from itertools import chain
from typing import Annotated

from fastapi import Form, Response, UploadFile
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from parcferme.sources.upload import read_pasted, read_upload
from parcferme.store.listing import record_page
from parcferme.store.retries import tickets_to_retry
from parcferme.store.selection import Selection
from parcferme.web.pages.record import find
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.pages.wording import link
from parcferme.web.services import Using

LATEST_SHOWN = 50

router = page_router()


@router.get("/add")
def add_page(using: Using) -> Response:
    return page("add", settings=using.settings, text="", problem=None)


@router.post("/add")
async def add(using: Using, text: Annotated[str, Form()] = "", file: UploadFile | None = None) -> Response:
    given = [read_pasted(text, using.settings)] if text.strip() else []
    if file and file.filename:
        given.append(await asyncio.to_thread(read_upload, await file.read(), file.filename, using.settings))
    try:
        if not given:
            raise HTTPException(400, "Paste at least one address, or choose a file.")
        batch = await using.batches.read_and_submit(chain(*given))
    except HTTPException as refusal:  # The form comes back, so that what was pasted is not lost.
        form = {"settings": using.settings, "text": text, "problem": refusal.detail}
        return page("add", refusal.status_code, refusal.headers, **form)
    return RedirectResponse(f"/batches/{batch.id}", 303)


@router.post("/records/{record_id}/retry")
async def retry(using: Using, record_id: str) -> Response:
    await asyncio.to_thread(find, using, record_id)
    batch = await using.batches.read_and_submit(tickets_to_retry(using.store, Selection(ids=(record_id,))))
    if not batch.size:
        raise HTTPException(400, "A list, folder or upload cannot be retried. Hand it in again.")
    return RedirectResponse(link(f"/batches/{batch.id}", retry=1), 303)


@router.get("/batches/{batch_id}")
async def progress(using: Using, batch_id: str, retry: bool = False) -> Response:
    if (batch := using.batches.get(batch_id)) is None:
        raise HTTPException(404, "The server no longer remembers this batch. Its records are in the store.")
    finished, ids = batch.finished, tuple(batch.record_ids[-LATEST_SHOWN:])  # Before the await, so that they agree.
    if retry and finished and not batch.error and len(ids) == 1:
        return RedirectResponse(link(f"/records/{ids[0]}", retried=batch.id), 303)
    latest = await asyncio.to_thread(record_page, using.store, Selection(ids=ids), limit=LATEST_SHOWN) if ids else None
    return page("batch", batch=batch, finished=finished, latest=latest.items if latest else (), retry=retry)
