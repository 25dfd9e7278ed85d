"""The reply headers that a capture keeps, and the request headers that follow from captures."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from email.utils import parsedate_to_datetime

from parcferme.formats.times import with_zone
from parcferme.model.capture import Capture

_KEPT = frozenset(
    {
        "age",
        "cache-control",
        "cf-mitigated",
        "content-disposition",
        "content-language",
        "content-range",
        "content-signal",
        "date",
        "etag",
        "last-modified",
        "retry-after",
        "server",
        "tdm-policy",
        "tdm-reservation",
        "www-authenticate",
        "x-amzn-waf-action",
        "x-datadome",
        "x-robots-tag",
        "x-vercel-mitigated",
    }
)
_LISTS = frozenset({"cache-control", "content-language", "content-signal", "www-authenticate", "x-robots-tag"})
"""Several lines of these are one list (RFC 9110, 5.3)."""
_MAX_VALUE_CHARS = 1024
"""Keeps a ledger row small; the kept headers are normally a few dozen characters."""
_SECONDS = re.compile(r"[0-9]{1,18}(\.[0-9]+)?")


def header_text(value: str) -> str:
    """Bytes that are not UTF-8 reach us as lone surrogates, which no record can hold."""
    return value[:_MAX_VALUE_CHARS].encode(errors="replace").decode()


def add_header(headers: dict[str, str], name: str, value: str) -> None:
    """A further line of a list adds to it. Any other replaces the one before."""
    headers[name] = f"{headers[name]}, {value}" if name in headers and name in _LISTS else value


def kept_headers(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    kept: dict[str, str] = {}
    for spelt, value in headers:
        if (name := spelt.lower()) in _KEPT:
            add_header(kept, name, value)
            kept[name] = header_text(kept[name])
    return kept


def validators(earlier: Capture) -> dict[str, str]:
    """The headers for a conditional request, which asks whether the page has changed since `earlier`."""
    asks = {"If-None-Match": earlier.headers.get("etag"), "If-Modified-Since": earlier.headers.get("last-modified")}
    return {name: value for name, value in asks.items() if value and value.isprintable()}


def retry_after(capture: Capture) -> float | None:
    """The seconds that the reply's Retry-After asks for; None if it is absent or unreadable."""
    return retry_after_in(capture.headers, capture.fetched_at)


def retry_after_in(headers: Mapping[str, str], received_at: datetime) -> float | None:
    value = headers.get("retry-after", "").strip()
    if _SECONDS.fullmatch(value):
        return float(value)
    until = _http_date(value)
    if until is None:
        return None
    # By the server's own clock if it told us, since ours may differ.
    now = _http_date(headers.get("date", "")) or received_at
    return max(0.0, (until - now).total_seconds())


def _http_date(text: str) -> datetime | None:
    try:
        return with_zone(parsedate_to_datetime(text))
    except (ValueError, OverflowError):
        return None
