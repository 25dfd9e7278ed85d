"""The server's own canary, sent at most once a minute."""

import asyncio
import time

from parcferme.engine.canary import Canary, send_canary
from parcferme.engine.loop import Runner
from parcferme.store.writes.canaries import note_canary

_FRESH_SECONDS = 60


class RecentCanary:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._turn = asyncio.Lock()
        self._canary: Canary | None = None
        self._sent_at = 0.0
        self._is_noted = False

    async def recent(self) -> Canary:
        """Raises `StoreError` for as long as the result cannot be written to the ledger."""
        async with self._turn:
            if self._canary is None or time.monotonic() - self._sent_at >= _FRESH_SECONDS:
                self._canary = await send_canary(self._runner.scraper.settings, self._runner.scraper.pool)
                self._sent_at, self._is_noted = time.monotonic(), False
            canary = self._canary
            if not self._is_noted:
                await asyncio.to_thread(note_canary, self._runner.store, canary.passed, canary.stage, str(canary))
                self._is_noted = True
            return canary
