"""A real HTTP server on loopback, on its own thread, whose routes a test fills in."""

import asyncio
import threading
import time
from dataclasses import dataclass

from aiohttp import web


@dataclass(frozen=True)
class Hit:
    path: str
    headers: dict
    at: float


class Site:
    def __init__(self, host="127.0.0.1", ssl_context=None):
        self.host, self.ssl_context = host, ssl_context
        self.routes = {}
        """Path to aiohttp handler. Any other path is a 404."""
        self.hits = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def url(self, path="/"):
        return f"{'https' if self.ssl_context else 'http'}://{self.host}:{self.port}{path}"

    def serve(self, path, body="", status=200, content_type="text/html; charset=utf-8", headers=None):
        """Give `path` a fixed reply, and return its address."""
        payload = body.encode() if isinstance(body, str) else body

        async def reply(request):
            return web.Response(body=payload, status=status, headers={"Content-Type": content_type, **(headers or {})})

        return self.handle(path, reply)

    def handle(self, path, handler):
        self.routes[path] = handler
        return self.url(path)

    def count(self, path):
        return sum(hit.path == path for hit in self.hits)

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exc):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self._runner = web.ServerRunner(web.Server(self._dispatch, handler_cancellation=True), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, 0, ssl_context=self.ssl_context).start()
        self.port = self._runner.addresses[0][1]

    async def _dispatch(self, request):
        self.hits.append(Hit(request.path, dict(request.headers), time.monotonic()))
        handler = self.routes.get(request.path_qs) or self.routes.get(request.path)
        return await handler(request) if handler else web.Response(status=404, text="Not found")
