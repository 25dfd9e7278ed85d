"""Uses the proxies in `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, still refusing private addresses."""

import asyncio
import socket
from base64 import b64encode
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from aiohappyeyeballs import start_connection
from yarl import URL

from parcferme.fetch.guard import Guard
from parcferme.fetch.resolver import Resolver

_LONGEST_REPLY_BYTES = 64 * 1024


class Upstream:
    def __init__(self, guard: Guard, resolver: Resolver) -> None:
        self._guard, self._resolver = guard, resolver
        self._proxies = getproxies_environment()

    async def proxy_for(self, scheme: str, host: str, port: int) -> URL | None:
        """None for a direct connection. Raises `OSError` if the guard refuses, or the proxy is of no use to us."""
        named = self._proxies.get(scheme) or self._proxies.get("all")
        if not named or (host, port) == self._guard.exempt or proxy_bypass_environment(f"{host}:{port}", self._proxies):
            return None
        await self._guard_ahead(host, port)
        try:
            proxy = URL(named if "://" in named else f"http://{named}")
        except ValueError:
            proxy = URL()  # The parser's own message would show the password.
        if proxy.scheme not in ("http", "https") or not proxy.host:
            raise OSError(f"the proxy named for {scheme} is not an http or https proxy")
        return proxy

    async def tunnel(self, proxy: URL, host: str, port: int) -> socket.socket:
        """A connection to `host` by the proxy's CONNECT, for the browser."""
        if proxy.scheme != "http":
            raise OSError("the browser can use only an http:// proxy")
        place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        lines = [f"CONNECT {place} HTTP/1.1", f"Host: {place}"]
        if proxy.user or proxy.password:
            login = f"{proxy.user or ''}:{proxy.password or ''}"
            lines.append(f"Proxy-Authorization: Basic {b64encode(login.encode()).decode()}")
        loop = asyncio.get_running_loop()
        connection = await start_connection(await self._resolver.look_up(str(proxy.host), proxy.port or 80))
        try:
            await loop.sock_sendall(connection, "\r\n".join([*lines, "", ""]).encode())
            reply = b""
            while b"\r\n\r\n" not in reply and len(reply) < _LONGEST_REPLY_BYTES:
                reply += (piece := await loop.sock_recv(connection, 4096))
                if not piece:
                    break
            if reply.split(maxsplit=2)[1:2] != [b"200"]:
                raise OSError("the proxy refused the connection")
        except BaseException:
            connection.close()
            raise
        return connection

    async def _guard_ahead(self, host: str, port: int) -> None:
        """Check the host's addresses first, as the proxy opens the socket. A name that we cannot look up is allowed."""
        if self._guard.allow_private:
            return
        try:
            addresses = await self._resolver.look_up(host, port)
        except socket.gaierror:
            return
        for *_, (ip, *_) in addresses:
            self._guard.check(ip, port)
