"""`/health` and `/metrics`, at the paths where monitors look for them."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from parcferme.model.evidence import Frozen
from parcferme.store.writes.canaries import latest_canary
from parcferme.watch.metrics import CONTENT_TYPE, metrics
from parcferme.web.api.errors import Error, Route
from parcferme.web.services import InjectedServices

router = APIRouter(route_class=Route)


class Healthy(Frozen):
    status: Literal["ok"]
    canary: str


@router.head("/health", include_in_schema=False)  # What many uptime monitors send.
@router.get("/health", responses={503: {"model": Error, "description": "The canary failed, or the store is unusable."}})
async def health(services: InjectedServices) -> Healthy:
    """Whether this server's line makes a sheet of a known report, and its store can be used."""
    await asyncio.to_thread(latest_canary, services.store)  # The store is tried on every call.
    canary = await services.canary.recent()
    if not canary.passed:
        raise HTTPException(503, str(canary))
    return Healthy(status="ok", canary=str(canary))


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(services: InjectedServices) -> Response:
    """Prometheus metrics for the whole store."""
    return Response(metrics(services.store), media_type=CONTENT_TYPE)
