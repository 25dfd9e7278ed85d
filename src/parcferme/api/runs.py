"""`run` and `export`."""

import asyncio
import os
import warnings
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from parcferme.model.inputs import Given
from parcferme.model.outcome import Accounts
from parcferme.model.record import Record
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings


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

    kind: type = type(records)
    if not issubclass(kind, Record | Iterable) or issubclass(kind, str | bytes | Mapping):
        raise TypeError(f"records must be a Record or an iterable of them, not {kind.__name__}")
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a str or a path, not {type(path).__name__}")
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


class Run(Iterator[Record], AsyncIterator[Record]):
    """What `run` returns, for `for` or `async for`. Work starts with the first record asked for.

    A failed canary raises after the last record.
    """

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

    async def __anext__(self) -> Record:
        self._used = True
        await asyncio.sleep(0)  # A run that always has a record ready must not starve the caller's other tasks.
        while not (self._running.wait(0) or await asyncio.to_thread(self._running.wait)):
            pass
        if record := next(self, None):
            return record
        raise StopAsyncIteration

    def close(self) -> None:
        """Stop early. What is unfinished stays waiting in the store."""
        self._used = True
        self._running.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
