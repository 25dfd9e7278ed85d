"""Reads entries on a thread of their own, a bounded way ahead, and hands them over in batches."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Iterator
from typing import Generic, TypeVar

from parcferme.model.inputs import Input

T = TypeVar("T")

_BATCH_BYTES = 8 * 1024 * 1024
_ENTRY_BYTES = 16 * 1024  # The least that an entry counts as, so that a batch has at most 512.
_LINGER_SECONDS = 0.05  # A transaction costs as much as admitting twenty inputs.


async def batches(entries: Iterator[T]) -> AsyncGenerator[list[T], None]:
    """A batch is whatever has been read so far: a slow pipe's lines are not held back to fill one."""
    reader = _Reader(entries)
    try:
        while batch := await reader.take():
            yield batch
    finally:
        reader.abandon()


class _Reader(Generic[T]):
    def __init__(self, entries: Iterator[T]) -> None:
        self._loop = asyncio.get_running_loop()
        self._arrived = asyncio.Event()
        self._room = threading.Condition()
        self._batch: list[T] = []
        self._bytes = 0
        self._ended = self._abandoned = self._has_taken = False
        self._error: BaseException | None = None
        # A daemon, because a read of stdin cannot be interrupted.
        threading.Thread(target=self._read, args=(entries,), name="parcferme-intake", daemon=True).start()

    async def take(self) -> list[T]:
        if self._has_taken and not self._ended and self._bytes < _BATCH_BYTES:
            await asyncio.sleep(_LINGER_SECONDS)
        self._has_taken = True
        while True:
            self._arrived.clear()
            with self._room:
                batch, self._batch, self._bytes, ended = self._batch, [], 0, self._ended
                self._room.notify()
            if not batch and self._error:
                raise self._error
            if batch or ended:
                return batch
            await self._arrived.wait()

    def abandon(self) -> None:
        with self._room:
            self._abandoned = True
            self._room.notify()

    def _read(self, entries: Iterator[T]) -> None:
        try:
            for entry in entries:
                with self._room:
                    self._room.wait_for(lambda: self._abandoned or self._bytes < _BATCH_BYTES)
                    if self._abandoned:
                        return
                    if not self._batch:
                        self._loop.call_soon_threadsafe(self._arrived.set)
                    self._batch.append(entry)
                    self._bytes += _ENTRY_BYTES + (
                        len(entry.capture.body) if isinstance(entry, Input) and entry.capture else 0
                    )
        except BaseException as error:  # noqa: BLE001 - raised again by `take`, on the run's own thread
            self._error = error
        with self._room:
            self._ended = True
            if not self._abandoned:
                self._loop.call_soon_threadsafe(self._arrived.set)
