"""All of the API's routes."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from parcferme.web.api import monitoring, records, work
from parcferme.web.api.errors import ANY_ROUTE

# This only describes the token. `Access` checks it.
_TOKEN = HTTPBearer(auto_error=False, description="Needed if the server was given a token.")

router = APIRouter(
    responses=ANY_ROUTE, dependencies=[Depends(_TOKEN)], generate_unique_id_function=lambda route: route.name
)
router.include_router(work.router, prefix="/api/v1")
router.include_router(records.router, prefix="/api/v1")
router.include_router(monitoring.router)
