"""Carries out the recovery actions that need the network."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

from parcferme.engine.errors import NoBrowser
from parcferme.engine.recovery import FIRST_BACK_OFF_SECONDS, Action
from parcferme.engine.shared_pacer import SharedPacer
from parcferme.fetch.browser import Browser
from parcferme.fetch.http import Fetcher
from parcferme.fetch.missing import BrowserMissing
from parcferme.fetch.pacing import Pacer
from parcferme.model.capture import Capture
from parcferme.model.headers import retry_after
from parcferme.settings.schema import Settings
from parcferme.store.store import Store


class Network:
    def __init__(self, settings: Settings, exempt: tuple[str, int] | None, shared: Store | Pacer | None) -> None:
        """Pacing holds across all who use the `shared` store or pacer."""
        pacer = SharedPacer(shared, settings) if isinstance(shared, Store) else shared
        self._fetcher = Fetcher(settings, exempt=exempt, pacer=pacer)
        self._browser = Browser(settings, self._fetcher)
        self._open: AsyncExitStack | None = None

    async def get(self, action: Action, max_bytes: int, expects: str | None) -> Capture:
        if not action.url:
            raise ValueError("An input without an address cannot be fetched.")
        if self._open is None:
            self._open = AsyncExitStack()  # Entering these two never waits, so no other task sees them half open.
            await self._open.enter_async_context(self._fetcher)
            await self._open.enter_async_context(self._browser)
        await asyncio.sleep(action.wait_seconds)
        if action.in_browser:
            try:
                capture = replace(await self._browser.render(action.url), step=action.step)
            except BrowserMissing as missing:
                raise NoBrowser(str(missing)) from missing
        else:
            capture = await self._fetcher.fetch(
                action.url, step=action.step, earlier=action.earlier, max_bytes=max_bytes, expects=expects
            )
        # A request to slow down is for the whole host, not only for the address that got it.
        asked = retry_after(capture)
        if capture.http_status == 429 or (capture.http_status == 503 and asked):
            self._fetcher.hold(capture.url or action.url, FIRST_BACK_OFF_SECONDS if asked is None else asked)
        return capture

    async def with_wishes(self, capture: Capture, url: str, *, asks_for_tdm: bool) -> Capture:
        return await self._fetcher.with_wishes(capture, url, asks_for_tdm=asks_for_tdm)

    async def close(self) -> None:
        if self._open:
            await self._open.aclose()
