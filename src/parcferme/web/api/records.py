"""Routes that read the store. They are plain functions, which FastAPI runs off the event loop."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Annotated, BinaryIO, cast

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from starlette.exceptions import HTTPException

from parcferme.exports.layout import ExportPlan, Format
from parcferme.exports.writers import add_to, open_writer
from parcferme.formats.text import storable
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord
from parcferme.store.queries.listing import Page, record_page, waiting_page
from parcferme.store.queries.provenance import known
from parcferme.store.queries.records import selected_records, stored_records
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store
from parcferme.watch.explain import Explanation, explain
from parcferme.watch.status import StatusReport, status_report
from parcferme.web.api.errors import A_RECORD, Responses, Route, record_reply, refusals
from parcferme.web.api.queries import ExplainQuery, ExportQuery, Filters, RecordsQuery
from parcferme.web.raw_bytes import raw_bytes
from parcferme.web.services import InjectedServices

_CHUNK_RECORDS = 50
_CHUNK_BYTES = 1024 * 1024
_AS_BYTES: Responses = {200: {"description": "An attachment.", "content": {"application/octet-stream": {}}}}
AS_EXPORT: Responses = {200: {"description": "An attachment.", "content": {each.media_type: {} for each in Format}}}

log = logging.getLogger("parcferme")
router = APIRouter(route_class=Route)


@router.get("/records")
def list_records(wanted: Annotated[RecordsQuery, Query()], services: InjectedServices, response: Response) -> Page:
    """Summaries, newest first, with failures among them."""
    page = waiting_page if wanted.waiting else record_page
    selection, headers = wanted.selection(services)
    response.headers.update(headers)
    return page(services.store, selection, cursor=wanted.cursor, limit=wanted.limit)


@router.get("/records/{id}", responses=A_RECORD | refusals(404))
def get_record(id: str, services: InjectedServices) -> Response:
    """One input's current record."""
    return record_reply(_record(services.store, id))


@router.get("/records/{id}/raw", response_class=Response, responses=_AS_BYTES | refusals(404, 410))
def get_raw_bytes(
    id: str,
    services: InjectedServices,
    sha256: Annotated[str | None, Query(description="An attempt's `sha256`, for the bytes that it received.")] = None,
) -> Response:
    """The bytes that a record was made from, in a form that no browser runs."""
    record = _record(services.store, id)
    facts = known(services.store, record.id)
    assert facts is not None
    found = raw_bytes(services.store, facts, sha256)
    name = f"{record.id}-{found.sha256[:8]}.txt" if sha256 else f"{record.id}.txt"
    return Response(found.body, media_type="application/octet-stream", headers=attachment(name))


@router.get("/export", response_class=Response, responses=AS_EXPORT)
def export_records(wanted: Annotated[ExportQuery, Query()], services: InjectedServices) -> Response:
    """Whole records in order of admission, streamed. A fault on the way breaks the transfer off."""
    layout, (selection, headers) = ExportPlan(wanted.format, wanted.per, from_store=True), wanted.selection(services)
    headers |= attachment(f"parcferme{layout.format.suffix}")
    records = stored_records(services.store, selection)
    first = list(islice(records, 1))  # Read now, so that a store error can still set the status.
    return StreamingResponse(_chunks(chain(first, records), layout), 200, headers, layout.format.media_type)


@router.get("/status")
def get_status(filters: Annotated[Filters, Query()], services: InjectedServices, response: Response) -> StatusReport:
    """The accounts, coverage, the latest canary and open alerts."""
    selection, headers = filters.selection(services)
    response.headers.update(headers)
    return status_report(services.store, selection)


@router.get("/explain")
def explain_input(question: Annotated[ExplainQuery, Query()], services: InjectedServices) -> Explanation:
    """What became of one story. `never_seen` is an answer too."""
    return explain(services.store, question.input, question.expect)


def _record(store: Store, id: str) -> Record:
    selection = Selection(ids=(storable(id),))
    if record := next(selected_records(store, selection), None):
        return record
    if waiting_page(store, selection).total:
        raise HTTPException(404, "That input is waiting: it has no record yet.")
    raise HTTPException(404, "The store has no record with that id.")


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _chunks(records: Iterable[StoredRecord], layout: ExportPlan) -> Iterator[bytes]:
    # A table is written all at once at the end, so it may need the disk.
    with SpooledTemporaryFile(4 * _CHUNK_BYTES) as spool, open_writer(file := cast(BinaryIO, spool), layout) as writer:
        for number, record in enumerate(records, 1):
            add_to(writer, record)
            if number % _CHUNK_RECORDS == 0:
                yield b"".join(_drained(file))  # Also when empty, so that a caller who has left is noticed.
        for notice in writer.finish():
            log.warning("Export: %s", notice)
        yield from _drained(file)


def _drained(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk
    file.seek(0)
    file.truncate()
