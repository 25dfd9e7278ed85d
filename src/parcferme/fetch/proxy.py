"""The browser's only way out: a SOCKS5 proxy (RFC 1928) on loopback that connects through the guard.

The proxy looks names up itself, so the address that is checked is the address that is used.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Self

from aiohappyeyeballs import start_connection

from parcferme.fetch.guard import Guard
from parcferme.fetch.resolver import Resolver
from parcferme.fetch.upstream import Upstream

Connect = Callable[[str, int], Awaitable[socket.socket]]

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"
"""The only request that Chromium makes; it sends IP addresses as names too."""
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)
_RELAY_BYTES = 64 * 1024
_NEXT_ADDRESS_SECONDS = 0.25
"""RFC 8305's delay before a host's next address is tried as well."""


def through(guard: Guard, resolver: Resolver, upstream: Upstream) -> Connect:
    async def connect(host: str, port: int) -> socket.socket:
        # SOCKS does not say what the connection is for; the port is the best sign.
        if proxy := await upstream.proxy_for("http" if port == 80 else "https", host, port):
            return await upstream.tunnel(proxy, host, port)
        addresses = await resolver.look_up(host, port)
        return await start_connection(
            addresses, happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS, socket_factory=guard.open_socket
        )

    return connect


async def refuse_all(host: str, port: int) -> socket.socket:
    raise PermissionError(f"{host}:{port} was asked for outside any visit")


class Proxy:
    def __init__(self, connect: Connect) -> None:
        self._connect = connect
        self._tunnels: set[asyncio.Task[None]] = set()
        self.errors: dict[str, OSError] = {}
        """Why the last connection to a host failed. The browser itself learns only that it did."""

    @property
    def url(self) -> str:
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self._server.close()
        if tunnels := list(self._tunnels):
            for tunnel in tunnels:
                tunnel.cancel()
            await asyncio.wait(tunnels)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tunnel = asyncio.create_task(self._tunnel(reader, writer))
        self._tunnels.add(tunnel)
        tunnel.add_done_callback(self._tunnels.discard)
        tunnel.add_done_callback(lambda _: writer.close())

    async def _tunnel(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            host, port = await _destination(reader, writer)
        except (OSError, EOFError):
            return  # The browser closed the connection, as it does with unused spare ones.
        try:
            far_reader, far_writer = await asyncio.open_connection(sock=await self._connect(host, port))
        except (OSError, UnicodeError) as error:
            self.errors[host] = error if isinstance(error, OSError) else OSError("the name is not valid")
            writer.write(_REFUSED)
            return
        with closing(far_writer):
            writer.write(_GRANTED)
            await asyncio.gather(_relay(reader, far_writer), _relay(far_reader, writer))


async def _destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    request = await reader.readexactly(5)
    if not request.startswith(_CONNECT_BY_NAME):
        raise ConnectionError("not a SOCKS5 request to connect by name")
    host = await reader.readexactly(request[-1])
    return host.decode("latin-1"), int.from_bytes(await reader.readexactly(2))


async def _relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer):
        try:
            while data := await reader.read(_RELAY_BYTES):
                writer.write(data)
                await writer.drain()
        except OSError:
            writer.transport.abort()
