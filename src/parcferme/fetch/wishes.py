"""Reads a site's wishes for one address: Content-Signal lines in robots.txt, and /.well-known/tdmrep.json."""

import json
import re
from collections.abc import Awaitable, Callable, Iterable
from typing import Any
from urllib.parse import unquote

from parcferme.fetch.site_cache import RULES_SECONDS, Cached, SiteCache
from parcferme.fetch.target import Target
from parcferme.model.capture import Capture
from parcferme.model.headers import header_text
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.reservations import UNREAD, content_signals

SignalLine = tuple[str, str]
"""A path pattern, and the statement for the addresses that it matches."""

_FAILURE_SECONDS = 600
_MOST_RULES = 1000
_LINE = re.compile(r"[ \t]*(user-agent|allow|disallow|content[-_]signals?)[ \t]*:[ \t]*([^#]*)", re.IGNORECASE)


def signal_lines(robots_lines: Iterable[str], token: str) -> list[SignalLine]:
    """Those of the groups for everyone, or above the first group, then those of the groups that name `token`."""
    general: list[SignalLine] = []
    ours: list[SignalLine] = []
    agents, has_rules = {"*"}, True
    for line in filter(None, map(_LINE.match, robots_lines)):
        field, value = line[1].lower(), line[2].strip()
        if field == "user-agent":
            agents, has_rules = {value.lower(), *(() if has_rules else agents)}, False
            continue
        has_rules = True
        if field.startswith("content") and not agents.isdisjoint(("*", token.lower())):
            path, _, statement = re.sub(r"\s", " ", value).partition(" ") if value.startswith("/") else ("", "", value)
            (ours if token.lower() in agents else general).append((path, statement))
    return [line for lines in (general, ours) for line in sorted(lines[:_MOST_RULES], key=lambda line: len(line[0]))]


def content_signal(lines: Iterable[SignalLine], target: Target) -> str:
    """A later line overrides an earlier one, signal by signal."""
    signals: dict[str, str] = {}
    for pattern, statement in lines:
        signals |= content_signals(statement) if _matches(pattern, target) else {}
    return ", ".join(f"{name}={signals[name]}" for name in ("ai-input", "ai-train", "search") if name in signals)


class TdmFiles:
    def __init__(self, download: Callable[[str], Awaitable[Capture]]) -> None:
        self._download = download
        self.cache = SiteCache(self._load)

    async def statement(self, target: Target) -> dict[str, str]:
        """`tdm-reservation` and `tdm-policy`, from the first rule that matches."""
        rules = await self.cache.get(target.origin)
        if rules is None:
            return {"tdm-reservation": UNREAD}
        rule = next((rule for rule in rules if _matches(rule["location"], target)), {})
        return {name: header_text(str(rule[name])) for name in ("tdm-reservation", "tdm-policy") if name in rule}

    async def _load(self, origin: str) -> Cached[list[dict[str, Any]] | None]:
        try:
            capture = await self._download(f"{origin}/.well-known/tdmrep.json")
        except StageFailed as failure:
            # A site that sends every unknown address to one page, or round in a circle, has no such file.
            is_absent = failure.problem.reason in (Reason.REDIRECT_LOOP, Reason.TOO_LARGE)
            return Cached([], RULES_SECONDS) if is_absent else Cached(None, _FAILURE_SECONDS)
        status = capture.http_status or 0
        if status == 429 or status >= 500:
            return Cached(None, _FAILURE_SECONDS)
        if status >= 300 or not capture.body.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"["):
            return Cached([], RULES_SECONDS)
        try:
            listed = json.loads(capture.body)[:_MOST_RULES]
        except (ValueError, RecursionError):
            return Cached(None, RULES_SECONDS)
        rules = [rule for rule in listed if isinstance(rule, dict) and isinstance(rule.get("location"), str)]
        return Cached(rules, RULES_SECONDS, len(capture.body))


def _matches(pattern: str, target: Target) -> bool:
    """As in robots.txt: a prefix, in which `*` stands for anything and a last `$` for the end."""
    rest = unquote(target.url.removeprefix(target.origin).partition("#")[0]) + "\0"
    first, *others = unquote(f"{pattern[:-1]}\0" if pattern.endswith("$") else pattern).split("*")
    at = len(first) if rest.startswith(first) else -1
    for part in others:
        if at < 0 or (at := rest.find(part, at)) < 0:
            return False
        at += len(part)
    return at >= 0
