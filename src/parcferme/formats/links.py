"""Removes aggregators' redirect links and tracking parameters from an article's address."""

import base64
import re
from functools import cache
from typing import Any
from urllib.parse import unquote

from ada_url import URL

from parcferme.formats.addresses import web_address
from parcferme.formats.typed_toml import package_data

MAX_WRAPPINGS = 5
"""Redirect links inside one another. Three do occur: a mail filter's, a social site's and a search engine's."""

_ID_START = b"\x08\x13\x22"
"""How a Google News id begins; the target's length and the target follow."""


def untracked(page: str) -> str:
    """
    >>> untracked("https://example.com/?utm_source=x&p=7&fbclid=y")
    'https://example.com/?p=7'
    """
    path, _, query = page.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _tracking().fullmatch(pair.partition("=")[0])]
    return f"{path}?{'&'.join(kept)}" if kept else path


def unwrapped(url: str) -> str:
    """The address that an aggregator's link carries in itself, else `url`."""
    for _ in range(MAX_WRAPPINGS):
        address = web_address(url)
        rule = _rule_for(address) if address else None
        if not (address and rule and (target := _target(address, rule))):
            break
        url = target
    return url


def is_aggregated(url: str) -> bool:
    address = web_address(url)
    return bool(address and _rule_for(address))


def _rule_for(address: URL) -> dict[str, Any] | None:
    found = _aggregators().match(address.hostname.removeprefix("www.") + address.pathname)
    return package_data(__package__, "links")["aggregators"][found.lastindex - 1] if found and found.lastindex else None


def _target(address: URL, rule: dict[str, Any]) -> str | None:
    # Not `parse_qs`, for which a "+" in the target would be a space.
    query = {key: unquote(value) for key, _, value in (pair.partition("=") for pair in address.search[1:].split("&"))}
    targets = [query.get(key, "") for key in rule.get("parameters", ())]
    if rule.get("in_id"):
        targets.append(_in_id(address.pathname.rpartition("/")[2]))
    return next((target for target in targets if target.isprintable() and web_address(target)), None)


def _in_id(encoded: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{8,}", encoded) or len(encoded) % 4 == 1:
        return ""
    packed = base64.urlsafe_b64decode(encoded + "==")
    if not packed.startswith(_ID_START):
        return ""
    low, high = packed[3:5]
    start, size = (4, low) if low < 128 else (5, low - 128 + high * 128)
    target = packed[start : start + size]
    return target.decode() if len(target) == size and target.isascii() else ""


@cache
def _aggregators() -> re.Pattern[str]:
    return re.compile("|".join(f"({rule['address']})" for rule in package_data(__package__, "links")["aggregators"]))


@cache
def _tracking() -> re.Pattern[str]:
    names = "|".join(re.escape(name).replace(r"\*", ".*") for name in package_data(__package__, "links")["tracking"])
    return re.compile(f"(?:amp;)?(?:{names})", re.IGNORECASE)
