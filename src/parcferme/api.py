"""The public library. Each function imports only the parts that it needs, so that start-up stays short."""

import os
import re
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, Self

from parcferme.formats.text import storable
from parcferme.model.article import Article, Failure
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Given, Input, input_id
from parcferme.model.outcome import Accounts
from parcferme.model.record import Record
from parcferme.settings.loading import current_settings, load_settings
from parcferme.settings.schema import Settings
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


def run(inputs: Given | Iterable[Given], store: str | os.PathLike[str] | None = None, **settings: object) -> "Run":
    """Process URLs, files, folders, lists or rows, and iterate over their records as they finish.

    Any setting can be given by name: `run(urls, store="desk", delay=2)`. The same call again resumes.
    """
    kind: type = type(inputs)
    if issubclass(kind, bytes | bytearray | memoryview) or not isinstance(inputs, Iterable | os.PathLike):
        raise TypeError(f"inputs must be a URL, a path, a row or an iterable of them, not {kind.__name__}")
    if hasattr(kind, "columns"):  # Iterating over a data frame gives its columns.
        raise TypeError("inputs is a data frame; pass its rows: to_dict('records') in pandas, to_dicts() in polars")
    given = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    return Run(given, load_settings({**settings, "store": store}))


def export(
    records: Record | Iterable[Record], path: str | os.PathLike[str], *, format: str | None = None, per: str = "article"
) -> None:
    """Write records, failures included, as `.jsonl`, `.json`, `.csv`, `.parquet` or `.md`.

    If anything raises, an earlier file at `path` stays as it was.
    """
    from parcferme.exports.files import replacing
    from parcferme.exports.layout import layout_for
    from parcferme.exports.writers import write_records

    if isinstance(records, Run) and records._used:  # As when a notebook's cell is run twice.
        raise ValueError(
            "This run has been read from or closed, so the file would lack records. Call `run` again: it resumes."
        )
    target = Path(path).expanduser()
    layout = layout_for(target, format, per)
    with replacing(target) as file:
        notices = write_records(map(_record, [records] if isinstance(records, Record) else records), file, layout)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)


def _record(given: object) -> Record:
    if not isinstance(given, Record):
        raise TypeError(f"records must be Records, as `run` and `deconstruct` return, not {type(given).__name__}")
    return given


class Run(Iterator[Record]):
    """What `run` returns. Work starts with the first `next`; a failed canary raises after the last record."""

    def __init__(self, inputs: Iterable[Given], settings: Settings) -> None:
        from parcferme.engine.start import start_run

        self._running = start_run(inputs, settings)
        self._used = False

    @property
    def accounts(self) -> Accounts:
        """The counts so far."""
        return self._running.progress.accounts

    def __next__(self) -> Record:
        self._used = True
        return next(self._running).record

    def close(self) -> None:
        """Stop early. What is unfinished stays waiting in the store."""
        self._used = True
        self._running.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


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
