"""The functions that read one page or text, with no network and no store."""

import re
import time
import warnings
from datetime import UTC, datetime
from functools import cache
from typing import Any

from parcferme.formats.text import storable
from parcferme.model.article import Article, Failure
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input, input_id
from parcferme.model.record import Record
from parcferme.settings.loading import current_settings
from parcferme.sources.base.names import address_in


def extract(html: bytes | str, url: str | None = None) -> Article | Failure:
    """The article in a page, or why there is none. No network, no store."""
    from parcferme.analyse.article import read_article

    return read_article(_page(html, url), current_settings())


def deconstruct(html: bytes | str, url: str | None = None) -> Record:
    """The record of a page: a sheet, or a failure that says where and why. No network, no store."""
    return _analysed(_page(html, url), url, title=None)


def deconstruct_text(text: str, title: str | None = None, url: str | None = None) -> Record:
    """The record of an article that is already plain text."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    if not isinstance(title, str | None):
        raise TypeError(f"title must be a str or None, not {type(title).__name__}")
    return _analysed(_capture(text, url, "text/plain"), url, title)


def _page(html: bytes | str, url: str | None) -> Capture:
    if isinstance(html, str) and re.fullmatch(r"https?://[^\s<]+", html):
        warnings.warn("An address was given in place of a page's HTML. Only `parcferme.run` fetches.", stacklevel=3)
    return _capture(html, url, "text/html")


def _capture(content: bytes | str, url: str | None, media_type: str) -> Capture:
    if not isinstance(url, str | None):
        raise TypeError(f"url must be a str or None, not {type(url).__name__}")
    if isinstance(content, str):
        body, content_type = _utf8(content), f"{media_type}; charset=utf-8"
    elif isinstance(content, bytes | bytearray | memoryview):
        body, content_type = bytes(content), None
    else:
        raise TypeError(f"html must be bytes or str, not {type(content).__name__}")
    address = address_in(url.strip()) if url else None
    return Capture(body, Step.READ, datetime.now(UTC), address, address, content_type=content_type)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return storable(text).encode()


def _analysed(capture: Capture, url: str | None, title: str | None) -> Record:
    from parcferme.analyse.pipeline import analyse
    from parcferme.analyse.records import Job
    from parcferme.engine.prepare import prepare

    settings = current_settings()
    prepare(settings)
    name = storable(url) if url else f"sha256:{capture.sha256}"
    item = Input(input_id(name, capture.sha256), name, capture.url, title=storable(title) if title else None)
    # Our matrices are small: further threads only spin, and are billed as CPU time.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return analyse(Job(item, Step.READ, (capture,)), settings, time.perf_counter).record


@cache
def _thread_pools() -> Any:
    """The thread pools of the libraries loaded so far, including numpy's."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
