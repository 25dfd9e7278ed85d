"""Name look-ups on threads of their own."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from aiohttp.abc import AbstractResolver, ResolveResult


class Resolver(AbstractResolver):
    """asyncio's shared pool has only a few threads, so a handful of dead name servers would stall every host."""

    def __init__(self, *, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="parcferme-dns")

    async def look_up(self, host: str, port: int, family: int = socket.AF_UNSPEC) -> list[Any]:
        """As `socket.getaddrinfo`, for TCP."""
        call = partial(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        return await asyncio.get_running_loop().run_in_executor(self._pool, call)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        numeric = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=address[0], port=address[1], family=found, proto=proto, flags=numeric)
            for found, _, proto, _, address in await self.look_up(host, port, family)
        ]

    async def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
