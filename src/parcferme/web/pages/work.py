"""Submits work, from the Add page or a record's retry button."""

import asyncio

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from parcferme.formats.masking import masked
from parcferme.formats.plurals import counted
from parcferme.store.batches import Part
from parcferme.store.errors import StoreError
from parcferme.store.queries.selection import Selection
from parcferme.web.pages.record import find
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.pages.wording import link
from parcferme.web.services import InjectedServices
from parcferme.web.submissions import pasted_part

router = page_router()


@router.get("/add")
def add_page(services: InjectedServices) -> Response:
    return page("add", settings=services.settings, text="", problem=None, left_out=None)


@router.post("/add")
async def add(services: InjectedServices, request: Request) -> Response:
    settings = services.settings
    # Starlette's own limits, of 1,000 files and 1 MB of text, are below the ones that the page promises.
    async with request.form(max_files=settings.max_queue, max_part_size=settings.max_body_bytes) as form:
        text = "\n".join(value for value in form.getlist("text") if isinstance(value, str))
        parts = [pasted_part(text)] if text.strip() else []
        for file in form.getlist("file"):
            if isinstance(file, UploadFile) and file.filename:
                parts.append(Part("file", file.filename, await file.read()))
    try:
        if not parts:
            raise HTTPException(400, "Paste at least one link, or choose a file.")
        work = await services.batches.submit(parts)
    except HTTPException as refusal:
        return _form_again(services, text, refusal)
    except StoreError as error:
        return _form_again(services, text, HTTPException(503, str(error)))
    return RedirectResponse(f"/batches/{work.batch}", 303)


@router.post("/records/{record_id}/retry")
async def retry(services: InjectedServices, record_id: str) -> Response:
    known = await asyncio.to_thread(find, services, record_id)
    if not (tickets := await services.batches.to_retry(Selection(ids=(record_id,)))):
        raise HTTPException(400, "A list, folder or upload cannot be retried. Hand it in again.")
    work = await services.batches.submit_retry(tickets, f"Retry of {known.history.name}")
    return RedirectResponse(link(f"/batches/{work.batch}", retry=1), 303)


def _form_again(services: InjectedServices, text: str, refusal: HTTPException) -> Response:
    """What was pasted comes back, except lines with a secret: masked, they would be sent again as wrong links."""
    lines = text.splitlines()
    harmless = [line for line in lines if masked(line) == line]
    left_out = counted(len(lines) - len(harmless), "line") if harmless != lines else None
    form = {"settings": services.settings, "text": "\n".join(harmless), "problem": refusal.detail, "left_out": left_out}
    return page("add", refusal.status_code, refusal.headers, **form)
