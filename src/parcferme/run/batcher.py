"""Gathers calls that arrive close together into one call on a thread, so that the ledger sees few transactions."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Generic, NoReturn, TypeVar

Request = TypeVar("Request")
Reply = TypeVar("Reply")


class Batcher(Generic[Request, Reply]):
    def __init__(
        self, handle: Callable[[Sequence[Request]], Sequence[Reply]], executor: Executor, linger_seconds: float
    ) -> None:
        self._handle, self._executor, self._linger_seconds = handle, executor, linger_seconds
        self._pending: list[tuple[Request, asyncio.Future[Reply]]] = []
        self._wanted = asyncio.Event()

    async def __call__(self, request: Request) -> Reply:
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._pending.append((request, reply))
        self._wanted.set()
        return await reply

    async def serve(self) -> NoReturn:
        """Run this as a task beside the callers: if a batch fails, it is this task that raises."""
        while True:
            await self._wanted.wait()
            await asyncio.sleep(self._linger_seconds)
            self._wanted.clear()
            batch, self._pending = self._pending, []
            requests = [request for request, _ in batch]
            replies = await asyncio.get_running_loop().run_in_executor(self._executor, self._handle, requests)
            for (_, future), reply in zip(batch, replies, strict=True):
                if not future.cancelled():
                    future.set_result(reply)
