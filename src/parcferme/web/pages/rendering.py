"""Templates to replies, and errors to pages."""

from collections.abc import Callable, Coroutine, Mapping
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from parcferme.briefing.lines import BadBrief
from parcferme.formats.masking import masked
from parcferme.formats.plurals import counted
from parcferme.model.reasons import REASONS
from parcferme.model.version import VERSION
from parcferme.settings.loading import SettingsError
from parcferme.store.errors import StoreError
from parcferme.watch.filters import BadFilter
from parcferme.web.pages import wording

STATIC = Path(__file__).parent.parent / "static"
_HEADINGS = {
    400: "That could not be used",
    404: "There is nothing here",
    413: "That is too much at once",
    422: "That could not be used",
    429: "The queue is full",
    500: "Something broke on our side",
    503: "The store is not answering",
}


def page(template: str, status: int = 200, headers: Mapping[str, str] | None = None, /, **values: Any) -> HTMLResponse:
    text = _templates().get_template(f"{template}.html").render(values)
    return HTMLResponse(text.encode(errors="replace"), status, {"Cache-Control": "no-cache", **(headers or {})})


def wants_page(headers: Headers) -> bool:
    """Browsers ask for HTML by name; programs do not."""
    return "text/html" in headers.get("accept", "")


def error_page(status: int, detail: str, headers: Mapping[str, str] | None = None, heading: str = "") -> HTMLResponse:
    heading = heading or _HEADINGS.get(status) or HTTPStatus(status).phrase
    return page("error", status, headers, status=status, heading=heading, detail=masked(detail))


def filter_problem(error: BadFilter) -> str:
    return f"The filter “{error.name}” cannot be used: {error}"


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_explain(request: Request) -> Response:
            try:
                return await handle(request)
            except HTTPException as error:
                return error_page(error.status_code, error.detail, error.headers)
            except RequestValidationError as error:
                return error_page(400, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors()))
            except BadFilter as error:
                return error_page(400, filter_problem(error))
            except BadBrief as error:
                return error_page(400, str(error))
            except SettingsError as error:
                return error_page(503, str(error), heading="A setting cannot be used")
            except StoreError as error:
                return error_page(503, str(error))

        return handle_or_explain


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute, include_in_schema=False)


@cache
def _static(name: str) -> str:
    """The digest makes a browser fetch the file again after an upgrade."""
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("parcferme.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    names = ("number", "percent", "moment", "utc_if_zoned", "iso", "words", "prose", "status_word", "followable")
    templates.filters.update({name: getattr(wording, name) for name in names}, counted=counted)
    templates.tests["day"] = wording.fits_date_input
    templates.globals.update({name: getattr(wording, name) for name in ("link", "span_link", "person_link")})
    templates.globals.update(static=_static, REASONS=REASONS, RESERVED=wording.RESERVED, VERSION=VERSION)
    return templates
