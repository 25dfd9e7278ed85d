"""Adds the pages to the server."""

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from parcferme.web.pages import batches, brief, overview, people, record, search, stories, story, work
from parcferme.web.pages.rendering import STATIC, error_page, wants_page

_OUR_BUG = "This is a bug in parcferme. The server's log has the traceback."


def add_pages(app: FastAPI) -> None:
    for part in (stories, story, people, brief, overview, search, record, work, batches):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for status in (404, 405):
        app.add_exception_handler(status, _no_such_page)
    app.add_exception_handler(500, _our_bug)


async def _no_such_page(request: Request, error: Exception) -> Response:
    """A browser gets a page, also from a link into the API. A program gets JSON."""
    assert isinstance(error, HTTPException)
    if not wants_page(request.headers):
        return await http_exception_handler(request, error)
    detail = "No page has this address." if error.detail == "Not Found" else str(error.detail)
    return error_page(error.status_code, detail, error.headers)


async def _our_bug(request: Request, _: Exception) -> Response:
    """Starlette raises the error again after this reply, so the server still logs it."""
    return error_page(500, _OUR_BUG) if wants_page(request.headers) else JSONResponse({"detail": _OUR_BUG}, 500)
