"""The API's error responses. Only a failed article has status 422, and only its body is a record."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from parcferme.briefing.lines import BadBrief
from parcferme.exports.layout import ExportError
from parcferme.model.evidence import Frozen
from parcferme.model.record import Record, Status
from parcferme.settings.loading import SettingsError
from parcferme.sources.base.names import shown
from parcferme.store.errors import StoreError
from parcferme.store.queries.listing import BadCursor
from parcferme.watch.explain_phrase import EmptyPhrase
from parcferme.watch.filters import BadFilter

ARTICLE_FAILED = 422
_FAULTS_NAMED = 5
_MEANINGS: dict[int | str, str] = {
    400: "The request is malformed; `detail` names the part and the cause.",
    401: "The token is missing or wrong.",
    403: "The request came from another site's page.",
    404: "There is no such thing.",
    409: "The address holds a feed or sitemap. It goes on as the batch in `Location`.",
    410: "The bytes were pruned.",
    413: "The body or the batch passes a limit. Nothing was admitted.",
    429: "The queue is full. Nothing was admitted; see `Retry-After`.",
    503: "The store, or the aliases file, cannot be used.",
    "4XX": "Any other refusal.",
}

Responses = dict[int | str, dict[str, Any]]


class Error(Frozen):
    detail: str


def refusals(*statuses: int | str) -> Responses:
    return {status: {"model": Error, "description": _MEANINGS[status]} for status in statuses}


ANY_ROUTE = refusals(400, 401, 403, 503, "4XX")
A_RECORD: Responses = {
    200: {"model": Record, "description": "An OK or SUSPECT record. It has a sheet."},
    ARTICLE_FAILED: {"model": Record, "description": "A DECONSTRUCTION_FAILED record. It has a fault and no sheet."},
}


def record_reply(record: Record) -> Response:
    status = ARTICLE_FAILED if record.status is Status.FAILED else 200
    return Response(record.model_dump_json(), status, media_type="application/json")


class Route(APIRoute):
    """Translates errors for the API alone; the pages show theirs as pages."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def translating(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                if isinstance(error.body, bytes):  # FastAPI decodes only what is labelled as JSON.
                    raise HTTPException(400, "Send the body as Content-Type: application/json.") from error
                raise HTTPException(400, " ".join(map(_sentence, error.errors()[:_FAULTS_NAMED]))) from error
            except BadFilter as error:
                raise HTTPException(400, f"{error.name}: {shown(str(error))}") from error
            except (BadBrief, BadCursor, EmptyPhrase, ExportError) as error:
                raise HTTPException(400, str(error)) from error
            except (SettingsError, StoreError) as error:
                raise HTTPException(503, str(error)) from error

        return translating


def _sentence(fault: dict[str, Any]) -> str:
    return f"{shown('.'.join(map(str, fault['loc'])))}: {shown(fault['msg'].removeprefix('Value error, '))}."
