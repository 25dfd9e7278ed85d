"""Puts the server together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.types import ASGIApp

from parcferme.engine.loop import open_runner
from parcferme.engine.pool import Pool
from parcferme.model.version import VERSION
from parcferme.settings.schema import Settings
from parcferme.web.access import Access, require_token_beyond_loopback
from parcferme.web.api.routes import router as api
from parcferme.web.batches import Batches
from parcferme.web.indexing import keep_indexing
from parcferme.web.pages.routes import add_pages
from parcferme.web.recent_canary import RecentCanary
from parcferme.web.services import Services


def create_app(settings: Settings) -> ASGIApp:
    require_token_beyond_loopback(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Services]]:
        async with Pool(settings) as pool, open_runner(settings, pool) as runner:
            batches = Batches(runner)
            await batches.resume()
            indexing = asyncio.create_task(keep_indexing(runner.store))
            try:
                yield {"services": Services(settings, runner.store, runner, batches, RecentCanary(runner))}
            finally:
                indexing.cancel()
                await batches.close()

    # FastAPI's own docs pages load their scripts from another host.
    app = FastAPI(title="parcferme", version=VERSION, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.include_router(api)
    add_pages(app)
    return Access(app, settings)
