"""Gathers calls that arrive close together into one, so that the ledger and the cluster see few of them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

Request = TypeVar("Request")
Reply = TypeVar("Reply")

_LONGEST_WAIT_SECONDS = 2


class Batcher(Generic[Request, Reply]):
    def __init__(
        self,
        handle: Callable[[Sequence[Request]], Awaitable[Sequence[Reply]]],
        linger_seconds: float,
        most: int = 500,
        *,
        needed: asyncio.Event | None = None,
    ) -> None:
        """A batch waits `linger_seconds` for more requests, and then, for a limited time, until `needed` is set."""
        self._needed, self._has_sent = needed, False
        self._handle, self._linger_seconds, self._most = handle, linger_seconds, most
        self._gathering: tuple[list[Request], asyncio.Task[Sequence[Reply]]] | None = None
        self._batches: set[asyncio.Task[Sequence[Reply]]] = set()

    async def __call__(self, request: Request) -> Reply:
        """If the batch fails, each of its callers gets the error."""
        if self._gathering is None or len(self._gathering[0]) == self._most:
            requests: list[Request] = []
            batch = asyncio.create_task(self._send(requests))
            self._batches.add(batch)
            batch.add_done_callback(self._forget)
            self._gathering = requests, batch
        requests, batch = self._gathering
        place = len(requests)
        requests.append(request)
        return (await asyncio.shield(batch))[place]

    def cancel(self) -> None:
        for batch in self._batches:
            batch.cancel()

    def _forget(self, batch: asyncio.Task[Sequence[Reply]]) -> None:
        self._batches.discard(batch)
        if not batch.cancelled():
            batch.exception()  # Marks it as seen. The callers raise it, unless the run is stopping.

    async def _send(self, requests: list[Request]) -> Sequence[Reply]:
        # The first batch does not linger: it may be the only one, as for one request to the server.
        linger, self._has_sent = self._linger_seconds if self._has_sent else 0, True
        await asyncio.sleep(linger)
        if self._needed:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                    await self._needed.wait()
        if self._gathering and self._gathering[0] is requests:
            self._gathering = None
        return await self._handle(requests)
