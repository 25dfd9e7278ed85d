"""The functions that read one page or text, with no network and no store."""

import time
from collections.abc import Iterable, Mapping
from datetime import date

from pydantic import JsonValue

from parcferme.api.replies import Headers, page_capture, text_capture
from parcferme.formats.text import storable
from parcferme.model.article import Article, Failure
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input, input_id
from parcferme.model.record import Record
from parcferme.model.stated import is_blank
from parcferme.settings.loading import current_settings


def extract(
    html: bytes | str, url: str | None = None, *, status: int | None = None, headers: Headers = None
) -> Article | Failure:
    """The article in a page, or why there is none. `status` and `headers` are those of the reply that held it."""
    from parcferme.analyse.article import read_article
    from parcferme.api.blas import one_blas_thread

    with one_blas_thread():
        return read_article(page_capture(html, url, status, headers), current_settings())


def deconstruct(
    html: bytes | str, url: str | None = None, *, status: int | None = None, headers: Headers = None
) -> Record:
    """The record of a page: a sheet, or a failure that says where and why."""
    return _analysed(page_capture(html, url, status, headers), url, None, {})


def deconstruct_text(
    text: str,
    title: str | None = None,
    url: str | None = None,
    *,
    published: date | str | None = None,
    source: str | None = None,
    authors: Iterable[str] | str | None = None,
) -> Record:
    """The record of an article that is already plain text. What you know of it gets the origin `user`."""
    for name, value in (("title", title), ("source", source)):
        if not isinstance(value, str | None):
            raise TypeError(f"{name} must be a str or None, not {type(value).__name__}")
    stated = {"published": _written_date(published), "source": source, "authors": _names(authors)}
    return _analysed(text_capture(text, url), url, title, {name: value for name, value in stated.items() if value})


def _written_date(published: date | str | None) -> str | None:
    from parcferme.analyse.stated import Unusable, stated_moment

    if not isinstance(published, date | str | None):
        raise TypeError(f"published must be a date, a datetime, a str or None, not {type(published).__name__}")
    written = published.isoformat() if isinstance(published, date) else published
    try:
        return None if is_blank(written) else stated_moment(written).isoformat()
    except Unusable as error:
        raise ValueError(f"published, {written!r:.80}, {error}") from error


def _names(authors: Iterable[str] | str | None) -> JsonValue:
    if isinstance(authors, str | None):
        return authors
    names: list[JsonValue] = []
    if isinstance(authors, Iterable) and not isinstance(authors, Mapping | bytes):
        names += authors
        if all(isinstance(name, str) for name in names):
            return names
    raise TypeError(f"authors must be a str, a list of str or None, not {authors!r:.80}")


def _analysed(capture: Capture, url: str | None, title: str | None, stated: dict[str, JsonValue]) -> Record:
    from parcferme.analyse.pipeline import analyse
    from parcferme.analyse.records import Job
    from parcferme.api.blas import one_blas_thread
    from parcferme.engine.prepare import prepare

    settings = current_settings()
    prepare(settings)
    name = storable(url) if url else f"sha256:{capture.sha256}"
    item = Input(
        input_id(name, capture.sha256), name, capture.url, title=storable(title) if title else None, extra=stated
    )
    with one_blas_thread():
        return analyse(Job(item, Step.READ, (capture,)), settings, time.perf_counter).record
