"""robots.txt (RFC 9309): what a reply means, and a cache of that for each origin."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from protego import Protego

from parcferme.fetch.site_cache import RULES_SECONDS, Cached, SiteCache
from parcferme.fetch.target import Target
from parcferme.fetch.wishes import SignalLine, content_signal, signal_lines
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.reservations import UNREAD

MAX_ROBOTS_BYTES = 500 * 1024
"""RFC 9309 (2.5) requires a crawler to read at least this much."""
FAILURE_SECONDS = 0.25
"""How long a failure is cached: long enough to cover a burst of requests, and shorter than any retry delay."""

_PRODUCT_TOKEN = re.compile(r"[^/\s]*")
_OTHER_BREAKS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
"""Python ends a line at these too; RFC 9309 (2.2) only at CR and LF."""
_AGENT_LINE = re.compile(r"[ \t]*user-agent[ \t]*:[ \t]*(\*(?![^\s#])|[^\s/#*]*)", re.IGNORECASE)


class _Rules(NamedTuple):
    access: Protego
    signals: list[SignalLine]


class Robots:
    """`download` fetches a robots.txt; past the size limit it fails as `too_large`, with the first part attached."""

    def __init__(self, user_agent: str, download: Callable[[Target], Awaitable[Capture]]) -> None:
        self._token = _PRODUCT_TOKEN.findall(user_agent)[0]
        self._download = download
        self.cache = SiteCache(self._load)

    async def permit(self, target: Target) -> float | None:
        """Fail unless `target` may be fetched. Returns the Crawl-delay, if the site sets one."""
        rules = await self.cache.get(target.origin)
        if isinstance(rules, Problem):
            raise StageFailed(rules)
        if not rules.access.can_fetch(target.url.partition("#")[0], self._token):
            path = target.url.removeprefix(target.origin)
            observed = f"{target.origin}/robots.txt disallows {path} for {self._token}. The page was not requested."
            raise StageFailed(Problem(Reason.ROBOTS_DISALLOWED, [observed]))
        return rules.access.crawl_delay(self._token)

    async def content_signal(self, target: Target) -> str:
        rules = await self.cache.get(target.origin)
        return UNREAD if isinstance(rules, Problem) else content_signal(rules.signals, target)

    async def _load(self, origin: str) -> Cached[_Rules | Problem]:
        try:
            text = await self._read(Target.parse(f"{origin}/robots.txt"))
        except StageFailed as failure:
            return Cached(failure.problem, FAILURE_SECONDS)
        return Cached(_parse(text, self._token), RULES_SECONDS, len(text))

    async def _read(self, robots: Target) -> str:
        """The rules in force; none where the RFC calls the file unavailable."""
        try:
            capture = await self._download(robots)
        except StageFailed as failure:
            problem, partial = failure.problem, failure.capture
            if partial and (problem.reason is Reason.TOO_LARGE or not _succeeded(partial)):
                # A cut line would be read as a different rule, so drop it.
                whole_lines = partial.body[: max(partial.body.rfind(b"\n"), partial.body.rfind(b"\r")) + 1]
                return _rules_in(replace(partial, body=whole_lines))
            if problem.reason in (Reason.REDIRECT_LOOP, Reason.INVALID_INPUT):
                return ""
            if problem.reason in (Reason.PRIVATE_ADDRESS, Reason.RATE_LIMITED):
                raise
            raise StageFailed(replace(problem, observed=[*problem.observed, _not_requested(robots.url)])) from failure
        return _rules_in(capture)


def _parse(text: str, token: str) -> _Rules:
    """Rewrite the User-agent lines first: Protego would match `parc` to us, and would not match `parcferme/1.0`."""
    lines = _OTHER_BREAKS.sub(lambda found: quote(found[0]), text).splitlines()
    for number, line in enumerate(lines):
        if named := _AGENT_LINE.match(line):
            lines[number] = f"User-agent: {named[1] if named[1].lower() in ('*', token.lower()) else '(other)'}"
    return _Rules(Protego.parse("\n".join(lines)), signal_lines(lines, token))


def _succeeded(capture: Capture) -> bool:
    return 200 <= (capture.http_status or 0) < 300


def _rules_in(capture: Capture) -> str:
    status = capture.http_status or 0
    if status == 429 or status >= 500:
        observed = [f"robots.txt answered HTTP {status}.", _not_requested(capture.requested_url)]
        raise StageFailed(Problem(Reason.RATE_LIMITED if status == 429 else Reason.SERVER_ERROR, observed))
    return capture.body.decode("utf-8-sig", errors="replace") if _succeeded(capture) else ""


def _not_requested(robots_url: str | None) -> str:
    return f"The page was not requested, because {robots_url} could not be read."
