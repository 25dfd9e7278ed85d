"""One transfer: its requests, redirects, deadline and size cap."""

import asyncio
import ssl
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from io import BytesIO
from time import monotonic

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from yarl import URL

from parcferme.fetch.accept import PAGE
from parcferme.fetch.cookies import Cookies
from parcferme.fetch.guard import Guard
from parcferme.fetch.problems import MAX_HEADER_BYTES, MAX_HEADERS, damage, no_reply, not_connected
from parcferme.fetch.redirected import FailedAfterRedirect
from parcferme.fetch.refresh import refresh_target
from parcferme.fetch.resolver import Resolver
from parcferme.fetch.site_secrets import site_headers
from parcferme.fetch.target import Target
from parcferme.fetch.upstream import Upstream
from parcferme.formats.inflate import ACCEPT_ENCODING, Ending, codings_in, inflate
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import header_text, kept_headers, validators
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings

MAX_REDIRECTS = 20
"""The Fetch standard's limit, so a chain that works in a browser works here."""
SAMPLE_BYTES = 64 * 1024
"""What is kept of a page that is too large: enough to see what it is."""

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MAX_SAME_REQUESTS = 2
"""Some servers note the visit on their side and redirect once to the same address."""
_KEEP_ALIVE_SECONDS = 5
"""Long enough for the next paced request; short enough that idle sockets to many hosts do not pile up."""
_INLINE_INFLATE_BYTES = 256 * 1024
"""Larger compressed bodies are inflated on a thread; for ordinary pages the hand-over costs more than it frees."""
_TRANSPORT_ERRORS = (aiohttp.ClientError, HttpProcessingError, OSError)


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float
    max_bytes: int
    sample_bytes: int = SAMPLE_BYTES


@dataclass(frozen=True, slots=True)
class Connections:
    """The sessions and proxy settings that all transfers share."""

    settings: Settings
    upstream: Upstream
    direct: aiohttp.ClientSession
    proxied: aiohttp.ClientSession
    """For requests through the user's proxy, which may have a private address."""


def open_session(settings: Settings, guard: Guard, tls: ssl.SSLContext, resolver: Resolver) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(
        # The caller bounds concurrency. A queue here would eat into deadlines.
        limit=0,
        socket_factory=guard.open_socket,
        resolver=resolver,
        ssl=tls,
        keepalive_timeout=_KEEP_ALIVE_SECONDS,
    )
    return aiohttp.ClientSession(
        connector=connector,
        headers={"User-Agent": settings.user_agent, "Accept-Encoding": ACCEPT_ENCODING},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        # aiohttp takes a cut gzip or brotli stream for a whole one.
        auto_decompress=False,
        max_line_size=MAX_HEADER_BYTES,
        max_field_size=MAX_HEADER_BYTES,
        max_headers=MAX_HEADERS,
    )


class Transfer:
    """Follows one address to its final reply. `admit` is awaited before each request, outside the deadline."""

    def __init__(
        self,
        connections: Connections,
        target: Target,
        *,
        step: Step,
        limits: Limits,
        admit: Callable[[Target], Awaitable[None]],
        earlier: Capture | None = None,
        accept: str = PAGE,
    ) -> None:
        self._connections, self._step, self._limits, self._admit, self._earlier = (
            connections,
            step,
            limits,
            admit,
            earlier,
        )
        self._accept = accept
        self._first = self._target = target
        self._seconds_left = limits.seconds
        self._cookies = Cookies()

    async def run(self) -> Capture:
        try:
            return await self._follow()
        except StageFailed as failure:
            if self._target.url == self._first.url:
                raise
            raise FailedAfterRedirect(failure, self._target.url) from failure

    async def _follow(self) -> Capture:
        sent: Counter[tuple[str, str | None]] = Counter()
        while True:
            headers = self._request_headers()
            request = (self._target.url, headers.get("Cookie"))
            if sent[request] == _MAX_SAME_REQUESTS or sent.total() > MAX_REDIRECTS:
                addresses = len({url for url, _ in sent})
                observed = f"{sent.total()} redirects among {addresses} address(es) led to no page."
                raise StageFailed(Problem(Reason.REDIRECT_LOOP, [observed]))
            sent[request] += 1
            await self._admit(self._target)
            deadline = monotonic() + self._seconds_left
            async with await self._send(headers) as response:
                self._seconds_left = deadline - monotonic()
                location = response.headers.get("Location")
                if response.status == 304 and self._earlier and self._earlier.url == self._target.url:
                    # A 304's headers replace the stored ones (RFC 9111, 3.2).
                    fresh = {**self._earlier.headers, **kept_headers(response.headers.items())}
                    return replace(self._earlier, step=self._step, fetched_at=datetime.now(UTC), headers=fresh)
                if response.status not in _REDIRECTS or not location:
                    capture = await self._receive(response)
                    if not (location := refresh_target(capture, response.headers.get("Refresh"))):
                        return capture
                    self._seconds_left = deadline - monotonic()
                self._keep_cookies(response)
            self._target = self._target.redirected(location)

    def _request_headers(self) -> dict[str, str]:
        headers = {"Accept": self._accept}
        if self._target.authorization:
            headers["Authorization"] = self._target.authorization
        headers |= site_headers(self._connections.settings, self._target.url)
        if self._earlier and self._earlier.url == self._target.url:
            headers |= validators(self._earlier)
        if cookies := self._cookies.header(URL(self._target.url, encoded=True), headers.pop("Cookie", "")):
            headers["Cookie"] = cookies
        return headers

    def _keep_cookies(self, response: aiohttp.ClientResponse) -> None:
        # A cookie set in reply to the user's own cookies may be their renewed session, so keep it to HTTPS.
        is_secret = bool(site_headers(self._connections.settings, self._target.url))
        self._cookies.keep(response.headers.getall("Set-Cookie", []), response.url, https_only=is_secret)

    async def _send(self, headers: dict[str, str]) -> aiohttp.ClientResponse:
        try:
            async with asyncio.timeout(self._seconds_left):
                url = URL(self._target.url, encoded=True)
                proxy = await self._proxy_for(url)
                session = self._connections.proxied if proxy else self._connections.direct
                return await session.get(url, headers=headers, allow_redirects=False, proxy=proxy)
        except (*_TRANSPORT_ERRORS, UnicodeError) as error:
            raise StageFailed(no_reply(error, self._target, self._limits.seconds)) from error

    async def _proxy_for(self, url: URL) -> URL | None:
        try:
            return await self._connections.upstream.proxy_for(url.scheme, self._target.host.strip("[]"), url.port or 0)
        except OSError as error:
            raise StageFailed(not_connected(error, self._target)) from error

    async def _receive(self, response: aiohttp.ClientResponse) -> Capture:
        limits, declared = self._limits, response.content_length
        wanted = limits.sample_bytes if declared and declared > limits.max_bytes else limits.max_bytes
        raw, error = await self._read(response, wanted)
        codings = codings_in(",".join(response.headers.getall("Content-Encoding", [])))
        if codings and len(raw) > _INLINE_INFLATE_BYTES:
            body, ending = await asyncio.to_thread(inflate, raw, codings, limit=limits.max_bytes)
        else:
            body, ending = inflate(raw, codings, limit=limits.max_bytes)

        arrived = f"HTTP {response.status}; {len(raw):,}{f' of {declared:,}' if declared else ''} bytes arrived."
        problem: Problem | None
        if ending is Ending.OVER_LIMIT or max(len(raw), declared or 0) > limits.max_bytes:
            # Drop the large buffers now: a traceback keeps this frame alive.
            raw, body = b"", body[: limits.sample_bytes]
            size = f"The body passes the limit of {limits.max_bytes:,} bytes{' once inflated' if codings else ''}."
            problem = Problem(Reason.TOO_LARGE, [arrived, size, f"Only the first {len(body):,} bytes were kept."])
        else:
            problem = damage(error, ending, arrived, codings, limits.seconds)
        if problem is None:
            return self._capture(response, body)
        raise StageFailed(problem, self._capture(response, body))

    async def _read(self, response: aiohttp.ClientResponse, wanted: int) -> tuple[bytes, Exception | None]:
        """The body, until it ends, breaks or passes `wanted` bytes."""
        raw = BytesIO()
        try:
            async with asyncio.timeout(self._seconds_left):
                while raw.tell() <= wanted and (chunk := await response.content.readany()):
                    raw.write(chunk)
        except _TRANSPORT_ERRORS as error:
            return raw.getvalue(), error
        return raw.getvalue(), None

    def _capture(self, response: aiohttp.ClientResponse, body: bytes) -> Capture:
        return Capture(
            body=body,
            step=self._step,
            fetched_at=datetime.now(UTC),
            url=self._target.url,
            requested_url=self._first.url,
            http_status=response.status,
            content_type=header_text(response.headers.get("Content-Type", "")) or None,
            headers=kept_headers(response.headers.items()),
        )
