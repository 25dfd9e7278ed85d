"""All of the API's routes."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from parcferme.web.api import monitoring, people, records, stories, work
from parcferme.web.api.errors import ANY_ROUTE

# This only describes the token. `Access` checks it.
_TOKEN = HTTPBearer(auto_error=False, description="Needed if the server was given a token.")

router = APIRouter(
    responses=ANY_ROUTE, dependencies=[Depends(_TOKEN)], generate_unique_id_function=lambda route: route.name
)
for part in (work, records, stories, people):
    router.include_router(part.router, prefix="/api/v1")
router.include_router(monitoring.router)
