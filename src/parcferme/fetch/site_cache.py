"""Keeps what a file such as a site's robots.txt says, and downloads it once for all who ask at a time."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from operator import attrgetter
from time import monotonic
from typing import Any, Generic, TypeVar

from cachetools import TLRUCache

T = TypeVar("T")

RULES_SECONDS = 24 * 3600
"""How long a file's rules are cached (RFC 9309, 2.4)."""
CACHE_BYTES = 16 * 1024 * 1024
"""The total size of cached files: some thousands of ordinary ones, or 32 of the largest."""
_ENTRY_BYTES = 1024
"""Added to each file's size, so that empty files count towards the limit too."""


@dataclass(frozen=True)
class Cached(Generic[T]):
    answer: T
    seconds: float
    file_bytes: int = 0

    @property
    def size(self) -> int:
        return _ENTRY_BYTES + self.file_bytes


class SiteCache(Generic[T]):
    def __init__(self, load: Callable[[str], Coroutine[Any, Any, Cached[T]]]) -> None:
        self._load = load
        self._cache: TLRUCache[str, Cached[T]] = TLRUCache(
            CACHE_BYTES, lambda _, entry, now: now + entry.seconds, lambda: monotonic(), attrgetter("size")
        )
        self._loading: dict[str, asyncio.Task[T]] = {}

    async def get(self, address: str) -> T:
        if entry := self._cache.get(address):
            return entry.answer
        if address not in self._loading:
            self._loading[address] = asyncio.create_task(self._keep(address))
        # One caller giving up must not cancel the download for the others.
        return await asyncio.shield(self._loading[address])

    async def close(self) -> None:
        if loading := list(self._loading.values()):
            for task in loading:
                task.cancel()
            await asyncio.wait(loading)

    async def _keep(self, address: str) -> T:
        try:
            self._cache[address] = entry = await self._load(address)
        finally:
            del self._loading[address]
        return entry.answer
