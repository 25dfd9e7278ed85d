"""Makes a capture of the page, status and headers that the caller's own fetcher got."""

import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, SupportsIndex

from parcferme.formats.text import storable
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import header_text, kept_headers
from parcferme.sources.base.names import address_in

Headers = Any
"""Any HTTP library's headers: something with `items()`, or pairs. Each part is text or bytes, or a list of these."""


def page_capture(html: bytes | str, url: str | None, status: int | None, headers: Headers) -> Capture:
    if isinstance(html, str) and re.fullmatch(r"https?://[^\s<]+", html):
        warnings.warn("An address was given in place of a page's HTML. `parcferme.read` fetches.", stacklevel=3)
    pairs = list(_pairs(headers))
    content_type = next((header_text(value) for name, value in reversed(pairs) if name.lower() == "content-type"), None)
    if isinstance(html, str):  # The caller has decoded it, so the reply's charset no longer applies.
        body, content_type = _utf8(html), f"{(content_type or 'text/html').partition(';')[0]}; charset=utf-8"
    elif isinstance(html, bytes | bytearray | memoryview):
        body = bytes(html)
    else:
        raise TypeError(f"html must be bytes or str, not {type(html).__name__}")
    address = _address(url)
    return Capture(
        body, Step.READ, datetime.now(UTC), address, address, _status(status), content_type, kept_headers(pairs)
    )


def text_capture(text: str, url: str | None) -> Capture:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    address = _address(url)
    return Capture(_utf8(text), Step.READ, datetime.now(UTC), address, address, None, "text/plain; charset=utf-8")


def _address(url: str | None) -> str | None:
    if not isinstance(url, str | None):
        raise TypeError(f"url must be a str or None, not {type(url).__name__}")
    return address_in(url.strip()) if url else None


def _status(status: object) -> int | None:
    if status is None:
        return None
    if not isinstance(status, SupportsIndex):
        raise TypeError(f"status must be an int or None, not {type(status).__name__}")
    if not 100 <= int(status) <= 999:
        raise ValueError(f"status must be an HTTP status, such as 200 or 404, not {status!r}")
    return int(status)


def _pairs(headers: Headers) -> Iterator[tuple[str, str]]:
    pairs = () if headers is None else headers.items() if hasattr(headers, "items") else headers
    if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
        raise TypeError(f"headers must be a mapping or pairs of names and values, not {type(headers).__name__}")
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise TypeError(f"headers must be a mapping or pairs of names and values, not of {type(pair).__name__}")
        name, values = pair
        for value in values if isinstance(values, list | tuple) else () if values is None else (values,):
            yield _text(name), _text(value)


def _text(part: object) -> str:
    return storable(part.decode("latin-1") if isinstance(part, bytes) else str(part))


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return storable(text).encode()
