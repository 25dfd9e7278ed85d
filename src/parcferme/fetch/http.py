"""Fetches pages over HTTP, obeying robots.txt and the delay between requests to a host."""

import ssl
from dataclasses import replace
from functools import partial
from typing import Self

from parcferme.fetch.accept import accept_for
from parcferme.fetch.guard import Guard
from parcferme.fetch.pacing import Pacer
from parcferme.fetch.resolver import Resolver
from parcferme.fetch.robots import MAX_ROBOTS_BYTES, Robots
from parcferme.fetch.target import Target
from parcferme.fetch.transport import Connections, Limits, Transfer, open_session
from parcferme.fetch.upstream import Upstream
from parcferme.fetch.wishes import TdmFiles
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import kept_headers, retry_after
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.reservations import inherited, inheriting, site_header
from parcferme.settings.schema import Settings


class Fetcher:
    """An async context manager, shared by all the fetches of one event loop. It does not retry.

    `exempt` is the one (ip, port) that passes the private-address guard.
    """

    def __init__(
        self, settings: Settings, *, exempt: tuple[str, int] | None = None, pacer: Pacer | None = None
    ) -> None:
        self._settings = settings
        self.guard = Guard(settings.allow_private, exempt)
        self.resolver = Resolver(threads=settings.concurrency)
        self.upstream = Upstream(self.guard, self.resolver)
        self._pacer = Pacer(max_wait=settings.max_wait) if pacer is None else pacer
        self._robots = Robots(settings.user_agent, self._download_robots)
        self._tdm_files = TdmFiles(partial(self.fetch, step=Step.FETCH, max_bytes=MAX_ROBOTS_BYTES))

    async def __aenter__(self) -> Self:
        settings, tls = self._settings, ssl.create_default_context()
        direct, proxied = (open_session(settings, guard, tls, self.resolver) for guard in (self.guard, Guard(True)))
        self._connections = Connections(settings, self.upstream, direct, proxied)
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._tdm_files.cache.close()
        await self._robots.cache.close()
        await self._connections.direct.close()
        await self._connections.proxied.close()
        await self.resolver.close()

    async def fetch(
        self,
        url: str,
        *,
        step: Step,
        earlier: Capture | None = None,
        max_bytes: int | None = None,
        expects: str | None = None,
    ) -> Capture:
        """The final reply, whatever its status. Raises `StageFailed` if no whole reply could be had.

        With `earlier` the request is conditional, and "not modified" gives that capture again.
        `expects` is the kind of container to ask for.
        """
        limits = Limits(self._settings.timeout, max_bytes or self._settings.max_bytes)
        target, accept = Target.parse(url), accept_for(expects)
        transfer = Transfer(
            self._connections, target, step=step, limits=limits, admit=self.admit, earlier=earlier, accept=accept
        )
        return await transfer.run()

    async def with_wishes(self, capture: Capture, url: str, *, asks_for_tdm: bool) -> Capture:
        """`capture`, with what the files of its site say of `url`. A replay then needs no network to know them."""
        target = Target.parse(url)
        said = {site_header("robots.txt", "content-signal"): await self._robots.content_signal(target)}
        for name, value in (await self._tdm_files.statement(target) if asks_for_tdm else {}).items():
            said[site_header("tdmrep.json", name)] = value
        own = kept_headers(capture.headers.items())
        headers = own | {name: value for name, value in said.items() if value}
        return inheriting(replace(capture, headers=headers), inherited(capture.headers))

    def hold(self, url: str, seconds: float) -> None:
        """Pause the host of `url` for everyone. While more than `max_wait` is left, its fetches fail at once."""
        self._pacer.hold(Target.parse(url).host, seconds)

    async def admit(self, target: Target) -> None:
        """Return when a request for `target` may be sent, or raise `StageFailed` if it may not."""
        await self._pacer.wait_turn(target.host, await self.permit(target))

    def note_sent(self, target: Target) -> None:
        """Restart the host's delay now. The browser sends its request some time after `admit`, once a tab is open."""
        self._pacer.count_from_now(target.host)

    async def permit(self, target: Target) -> float:
        """Raise `StageFailed` if robots.txt rules `target` out. Returns the seconds due between requests."""
        asked = await self._robots.permit(target) or 0
        if asked > max(self._settings.max_wait, self._settings.delay):
            observed = (
                f"{target.origin}/robots.txt asks for {asked:g} s between requests; "
                f"max_wait is {self._settings.max_wait:g} s. The page was not requested."
            )
            advice = f"Set max_wait to {asked:g} or more, and retry."
            raise StageFailed(Problem(Reason.RATE_LIMITED, [observed], advice=advice))
        return max(self._settings.delay, asked)

    async def _download_robots(self, robots: Target) -> Capture:
        limits = Limits(self._settings.timeout, MAX_ROBOTS_BYTES, sample_bytes=MAX_ROBOTS_BYTES)
        capture = await Transfer(self._connections, robots, step=Step.FETCH, limits=limits, admit=self._pace).run()
        # The caller never sees this reply, so we apply its Retry-After here.
        if capture.http_status in (429, 503) and (seconds := retry_after(capture)):
            self._pacer.hold(robots.host, seconds)
        return capture

    async def _pace(self, target: Target) -> None:
        await self._pacer.wait_turn(target.host, self._settings.delay)
