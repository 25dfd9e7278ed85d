"""Rendering pages in one shared, headless Chromium."""

import asyncio
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self
from weakref import WeakValueDictionary

from parcferme.fetch.http import Fetcher
from parcferme.fetch.missing import BrowserMissing
from parcferme.fetch.proxy import Proxy, through
from parcferme.fetch.target import Target
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason, Stage
from parcferme.settings.schema import Settings

if TYPE_CHECKING:
    from parcferme.fetch.chromium import Chromium

VISITS_AT_ONCE = 3
"""Each visit has its own process, with up to 512 MB of script heap."""
_TRIES = 2
"""A crash ends every open page, so each is tried again. A page that meets two crashes fails."""


class Browser:
    """An async context manager. Playwright is imported, and Chromium started, by the first `render`."""

    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._settings, self._fetcher = settings, fetcher
        self._launch: asyncio.Task[Chromium] | None = None
        self._slots = asyncio.Semaphore(VISITS_AT_ONCE)
        self._host_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        launch, self._launch = self._launch, None
        if launch:
            await asyncio.wait([launch])
            if not launch.cancelled() and not launch.exception():
                await launch.result().close()

    async def render(self, url: str) -> Capture:
        """The page's DOM once its text has settled, whatever its status. Raises `StageFailed` or `BrowserMissing`."""
        from playwright.async_api import Error

        from parcferme.fetch.chromium import first_line

        target = Target.parse(url)
        await self._fetcher.permit(target)
        observed = []
        for _ in range(_TRIES):
            try:
                return await self._visit(target)
            except (Error, TimeoutError) as error:
                observed.append(f"The browser stopped during the visit: {first_line(error)}.")
        raise StageFailed(Problem(Reason.WORKER_CRASHED, observed, stage=Stage.INGEST))

    async def _visit(self, target: Target) -> Capture:
        from parcferme.fetch.visit import Visit

        async with AsyncExitStack() as stack:
            # Take a slot before waiting for the host's turn, or requests would leave too close together.
            # The host's lock stops the visits to one slow host from taking every slot.
            async with self._host_locks.setdefault(target.host, asyncio.Lock()):
                await stack.enter_async_context(self._slots)
                await self._running()
                await self._fetcher.admit(target)
            chromium = await self._running()
            fetcher = self._fetcher
            proxy = await stack.enter_async_context(Proxy(through(fetcher.guard, fetcher.resolver, fetcher.upstream)))
            context = await stack.enter_async_context(chromium.fresh_context(proxy, target))
            return await Visit(target, self._settings, self._fetcher, proxy).run(context, alive=lambda: chromium.alive)

    async def _running(self) -> "Chromium":
        """A launch that failed is not tried again: every later page gets its `BrowserMissing` at once."""
        launch = self._launch
        if launch is None:
            launch = self._launch = asyncio.create_task(self._replace(None))
        elif launch.done():
            if isinstance(error := launch.exception(), BrowserMissing):
                raise type(error)(*error.args)
            if not launch.result().alive:
                launch = self._launch = asyncio.create_task(self._replace(launch.result()))
        # A cancelled launch would leave its processes running.
        return await asyncio.shield(launch)

    async def _replace(self, dead: "Chromium | None") -> "Chromium":
        from parcferme.fetch.chromium import Chromium

        if dead:
            await dead.close()
        return await Chromium.launch(self._settings)
