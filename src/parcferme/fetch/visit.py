"""One page in the browser, from the first request to the serialised DOM."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from time import monotonic
from typing import Any

from playwright.async_api import BrowserContext, Error, Request, Response
from yarl import URL

from parcferme.fetch.http import Fetcher
from parcferme.fetch.problems import not_connected
from parcferme.fetch.proxy import Proxy
from parcferme.fetch.settling import Settling
from parcferme.fetch.site_secrets import site_cookies, site_headers
from parcferme.fetch.target import Target
from parcferme.fetch.transport import MAX_REDIRECTS, SAMPLE_BYTES
from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import kept_headers
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason, Stage
from parcferme.settings.schema import Settings

_POLL_SECONDS = 0.1
_LAST_LOOK_SHARE = 0.2
"""With this share of the deadline left, a page that has not settled is taken as it stands."""
_INTERCEPTED = ("Document", "Image", "Media", "Font")
_MAY_BRING_TEXT = frozenset({"document", "script", "xhr", "fetch"})
_ABORTED = "net::ERR_ABORTED"
"""The navigation was replaced by another, or led to no page."""
_BARE_STATUS = ("net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS")
"""The server answered, but Chromium shows an error page of its own."""
_REASONS_BY_CODE = {
    "CERT": Reason.TLS_ERROR,
    "SSL": Reason.TLS_ERROR,
    "TIMED_OUT": Reason.TIMEOUT,
    "TOO_MANY_REDIRECTS": Reason.REDIRECT_LOOP,
    "UNSAFE": Reason.INVALID_INPUT,
    "URL": Reason.INVALID_INPUT,
    "LENGTH_MISMATCH": Reason.TRUNCATED,
    "INCOMPLETE": Reason.TRUNCATED,
    "SOCKS": Reason.UNREACHABLE,
}
_LOOK = "[performance.timeOrigin, document.readyState !== 'loading', document.body?.innerText.length ?? 0]"
_SERIALISE = """(() => {
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
    const html = doctype + (document.documentElement?.outerHTML ?? "");
    const loadedFrom = performance.getEntriesByType("navigation")[0]?.name ?? "";
    return [location.href, loadedFrom, html.length, html.length > %d ? html.slice(0, %d) : html];
})()"""


class Visit:
    def __init__(self, target: Target, settings: Settings, fetcher: Fetcher, proxy: Proxy) -> None:
        self._target, self._settings, self._fetcher, self._proxy = target, settings, fetcher, proxy
        self._outcome: asyncio.Future[Capture] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._open_requests: set[Request] = set()
        self._bytes_by_request: Counter[str] = Counter()
        self._navigation: Request | None = None
        """The main frame's request, while it is under way."""
        self._response: Response | None = None
        self._responses_by_url: dict[str, Response] = {}
        self._origins_with_cookies: set[str] = set()
        self._navigations = 0
        self._awaiting_turn = 0
        self._seconds_left = settings.timeout

    async def run(self, context: BrowserContext, *, alive: Callable[[], bool]) -> Capture:
        """Load the page and return its DOM. The caller must already have called `Fetcher.admit` for it."""
        self._spawn(self._watch(alive))
        self._spawn(self._browse(context))
        try:
            return await self._outcome
        finally:
            for task in self._tasks:
                task.cancel()

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        """Whichever task or event first has an outcome ends the visit."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._end(error)

    def _end(self, outcome: Capture | Problem | BaseException) -> None:
        if self._outcome.done():
            return
        if isinstance(outcome, Capture):
            self._outcome.set_result(outcome)
        else:
            self._outcome.set_exception(StageFailed(outcome) if isinstance(outcome, Problem) else outcome)

    async def _watch(self, alive: Callable[[], bool]) -> None:
        while self._seconds_left > 0:
            if not alive():
                raise Error("Chromium is no longer running.")
            before = monotonic()
            await asyncio.sleep(_POLL_SECONDS)
            if not self._awaiting_turn:
                self._seconds_left -= monotonic() - before
        status = f"HTTP {self._response.status}" if self._response else "No reply"
        observed = f"{status}; the browser had no finished page at the deadline of {self._settings.timeout:g} s."
        self._end(Problem(Reason.TIMEOUT, [observed]))

    async def _browse(self, context: BrowserContext) -> None:
        self._page = page = await context.new_page()
        crashed = Problem(Reason.WORKER_CRASHED, ["The page crashed the browser's tab."], stage=Stage.INGEST)
        page.on("crash", lambda _: self._end(crashed))
        page.on("close", lambda _: self._end(Error("The page was closed.")))
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_request_over)
        page.on("requestfailed", self._on_request_over)
        # Playwright's own routing skips the hops of a redirect, and robots.txt applies to each.
        self._session = session = await context.new_cdp_session(page)
        self._frame_id = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Fetch.requestPaused", lambda event: self._spawn(self._decide(event)))
        session.on("Network.dataReceived", self._on_data)
        await session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
        await session.send("Fetch.enable", {"patterns": [{"resourceType": kind} for kind in _INTERCEPTED]})
        result = await session.send("Page.navigate", {"url": self._target.url})
        if result.get("isDownload"):
            self._end(Problem(Reason.UNSUPPORTED_TYPE, ["The browser was offered a download instead of a page."]))
        elif code := result.get("errorText"):
            await asyncio.sleep(_POLL_SECONDS)  # Wait for the response events, which arrive separately and say more.
            self._end(self._without_page(code, self._target.url))
        else:
            self._end(await self._settled_page())

    async def _decide(self, paused: dict[str, Any]) -> None:
        request: dict[str, Any] = {"requestId": paused["requestId"]}
        is_document = paused["resourceType"] == "Document"
        if is_document and paused["frameId"] == self._frame_id:
            await self._admit(paused["request"]["url"])
            await self._add_site_cookies(Target.parse(paused["request"]["url"]).origin)
        # This fails if the page has dropped the request meanwhile, and then there is nothing left to decide.
        with suppress(Error):
            if is_document:
                await self._session.send("Fetch.continueRequest", request | self._with_site_headers(paused["request"]))
            else:
                await self._session.send("Fetch.failRequest", {**request, "errorReason": "BlockedByClient"})

    async def _add_site_cookies(self, origin: str) -> None:
        """Set the user's cookies once for each origin, so that the site can renew them afterwards."""
        if origin not in self._origins_with_cookies and (pairs := site_cookies(self._settings, origin)):
            self._origins_with_cookies.add(origin)
            # Playwright's own call cannot name the port, and Chromium would take it for 443.
            where = {"url": f"{origin}/", "secure": True, "sourceScheme": "Secure", "sourcePort": URL(origin).port}
            cookies = [{"name": name, "value": value, **where} for name, value in pairs]
            await self._session.send("Network.setCookies", {"cookies": cookies})

    def _with_site_headers(self, request: dict[str, Any]) -> dict[str, Any]:
        """Chromium applies these to one hop only, and asks again at a redirect."""
        own = site_headers(self._settings, request["url"])
        own.pop("Cookie", None)
        headers = {name.lower(): value for name, value in (request["headers"] | own).items()}
        return {"headers": [{"name": name, "value": value} for name, value in headers.items()]} if own else {}

    async def _admit(self, url: str) -> None:
        self._navigations += 1
        if self._navigations > MAX_REDIRECTS:
            observed = f"The browser was sent on {MAX_REDIRECTS} times without coming to rest."
            raise StageFailed(Problem(Reason.REDIRECT_LOOP, [observed]))
        if self._navigations > 1:
            self._awaiting_turn += 1
            await self._fetcher.admit(Target.parse(url))
            self._awaiting_turn -= 1
        else:
            self._fetcher.note_sent(self._target)

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _MAY_BRING_TEXT and request.frame is self._page.main_frame:
            if request.is_navigation_request():
                self._navigation = request
                self._open_requests.clear()
            self._open_requests.add(request)

    def _on_response(self, response: Response) -> None:
        if response.request is self._navigation:
            self._response = self._responses_by_url[response.url] = response

    def _on_request_over(self, request: Request) -> None:
        self._open_requests.discard(request)
        if request is self._navigation:
            self._navigation = None
            if request.failure and request.failure != _ABORTED:
                self._end(self._without_page(request.failure, request.url))

    def _on_data(self, event: dict[str, Any]) -> None:
        self._bytes_by_request[event["requestId"]] += event["dataLength"]
        if self._bytes_by_request[event["requestId"]] > self._settings.max_bytes:
            observed = f"A reply to the browser passed the limit of {self._settings.max_bytes:,} bytes; none were kept."
            self._end(Problem(Reason.TOO_LARGE, [observed]))

    def _without_page(self, code: str, url: str) -> Capture | Problem:
        if self._response and code in (*_BARE_STATUS, _ABORTED):
            if self._response.status in range(300, 400) and (location := self._response.headers.get("location")):
                try:
                    Target.parse(self._response.url).redirected(location)
                except StageFailed as not_a_web_address:
                    return not_a_web_address.problem
            return self._capture(b"", url)
        target = Target.parse(url)
        if "SOCKS" in code and (error := self._proxy.errors.get(target.host.strip("[]"))):
            return not_connected(error, target)
        reason = next((reason for part, reason in _REASONS_BY_CODE.items() if part in code), Reason.SERVER_ERROR)
        return Problem(reason, [f"The browser could not load {target.url}: {code}."])

    @property
    def _navigating(self) -> bool:
        return bool(self._navigation or self._awaiting_turn)

    async def _settled_page(self) -> Capture:
        documents: dict[float, Settling] = {}
        while True:
            if not self._navigating and (look := await self._evaluate(_LOOK)):
                document, parsed, chars = look
                if parsed:
                    now = monotonic()
                    settling = documents.setdefault(document, Settling(now))
                    settled = settling.is_settled(now, chars=chars, requests_open=bool(self._open_requests))
                    out_of_time = self._seconds_left < self._settings.timeout * _LAST_LOOK_SHARE
                    if (settled or out_of_time) and (capture := await self._serialise()):
                        return capture
            await asyncio.sleep(_POLL_SECONDS)

    async def _serialise(self) -> Capture | None:
        limit, navigations = self._settings.max_bytes, self._navigations
        result = await self._evaluate(_SERIALISE % (limit, SAMPLE_BYTES))
        if not result or self._navigating or navigations != self._navigations:
            return None
        url, loaded_from, length, html = result
        # A later navigation that ended in a 204 or a download left this document in place.
        self._response = self._responses_by_url.get(loaded_from.partition("#")[0], self._response)
        body = html.encode(errors="replace")
        if max(length, len(body)) > limit:
            body = body[: min(limit, SAMPLE_BYTES)]
            observed = [
                f"The rendered page has {length:,} characters, and passes the limit of {limit:,} bytes.",
                f"Only the first {len(body):,} bytes were kept.",
            ]
            raise StageFailed(Problem(Reason.TOO_LARGE, observed), self._capture(body, url))
        return self._capture(body, url)

    async def _evaluate(self, expression: str) -> Any:
        """Run JavaScript isolated from the page's scripts. Returns None while the page is navigating."""
        try:
            world = await self._session.send("Page.createIsolatedWorld", {"frameId": self._frame_id, "worldName": "pf"})
            call = {"expression": expression, "contextId": world["executionContextId"], "returnByValue": True}
            return (await self._session.send("Runtime.evaluate", call))["result"].get("value")
        except Error as error:
            if "Protocol error" not in error.message:
                raise
            return None

    def _capture(self, body: bytes, url: str) -> Capture:
        response = self._response
        return Capture(
            body=body,
            step=Step.BROWSER,
            fetched_at=datetime.now(UTC),
            url=Target.parse(url if web_address(url) else response.url if response else self._target.url).url,
            requested_url=self._target.url,
            http_status=response.status if response else None,
            content_type="text/html; charset=utf-8",
            headers=kept_headers(response.headers.items()) if response else {},
        )
