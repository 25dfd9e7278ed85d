"""Adds the pages to the server."""

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from parcferme.web.pages import overview, record, search, work
from parcferme.web.pages.rendering import STATIC, error_page


def add_pages(app: FastAPI) -> None:
    for part in (overview, search, record, work):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for status in (404, 405):
        app.add_exception_handler(status, _no_such_page)


async def _no_such_page(request: Request, error: Exception) -> Response:
    """A browser gets a page, also from a link into the API. A program gets JSON."""
    assert isinstance(error, HTTPException)
    if "text/html" not in request.headers.get("accept", ""):
        return await http_exception_handler(request, error)
    detail = "No page has this address." if error.detail == "Not Found" else str(error.detail)
    return error_page(error.status_code, detail, error.headers)
