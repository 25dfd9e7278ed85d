"""Pacing that holds across all the workers and runs on one store."""

import asyncio
import logging
from functools import partial

from parcferme.engine.outages import retrying
from parcferme.fetch.pacing import Pacer
from parcferme.settings.schema import Settings
from parcferme.store.errors import StoreError
from parcferme.store.store import Store
from parcferme.store.writes.pacing import hold_host, take_turn


class SharedPacer(Pacer):
    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(max_wait=settings.max_wait)
        self._store, self._patience = store, settings.patience
        self._announcements: set[asyncio.Task[None]] = set()

    async def _wait_for_others(self, host: str, gap: float) -> float:
        if not gap:
            return 0  # The user asked for no pacing, and is spared a transaction for each request.
        while True:
            pause, held = await retrying(partial(take_turn, self._store, host, gap), self._patience)
            if held or not pause:
                return held
            await asyncio.sleep(pause)

    def hold(self, host: str, seconds: float) -> None:
        super().hold(host, seconds)
        announcement = asyncio.create_task(self._tell_others(host, seconds))
        self._announcements.add(announcement)
        announcement.add_done_callback(self._announcements.discard)

    async def _tell_others(self, host: str, seconds: float) -> None:
        try:
            await retrying(partial(hold_host, self._store, host, seconds), self._patience)
        except StoreError as error:
            logging.getLogger("parcferme").error("Other workers were not told to pause %s. %s", host, error)
