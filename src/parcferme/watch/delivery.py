"""Writes a watch's new records from the ledger to its output.

A write to a file is noted in the ledger before and after it, so one that was broken off can be checked against the
file. A stream cannot be read back: each record is noted after it is written, and a kill in between repeats that one.
"""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from dataclasses import astuple
from itertools import islice
from pathlib import Path

from parcferme.model.inputs import input_id
from parcferme.model.json_line import one_line
from parcferme.model.record import Record
from parcferme.store.ledger.rows import Ticket
from parcferme.store.store import Store
from parcferme.store.writes.deliveries import Outbox
from parcferme.watch.appending import FilePosition, append, end_of, lines_kept, sync

log = logging.getLogger("parcferme")

Output = Path | Callable[[Record], None]
"""A file, or what writes one record to a stream."""

_TURN_POLL_SECONDS = 0.1
_STOP_SECONDS = 3.0  # For pending records, and again for the current write. A pipe's reader may never read.
_TICKETS_AT_ONCE = 200


class Delivery:
    """A file is known by its path, and a stream by the sources of its watch."""

    def __init__(self, store: Store, sources: Sequence[str], output: Output) -> None:
        self._sources = input_id(*sorted(sources))
        # The name may be a link, and what it points to may change.
        self._output = output.parent.resolve() / output.name if isinstance(output, Path) else output
        name = input_id("file", str(self._output)) if isinstance(output, Path) else input_id("stream", self._sources)
        self._outbox = Outbox(store, name)
        self._is_open = False
        self._writing, self._stopped = threading.Lock(), threading.Event()

    def open(self) -> None:
        if not self._is_open:
            self._outbox.open(self._sources)
            self._is_open = True

    def follow(self, _: Store, seqs: Sequence[int]) -> None:
        self._outbox.follow(seqs)

    def adopting(self, tickets: Iterator[Ticket]) -> Iterator[Ticket]:
        """Yield the same tickets, and follow those that no other watch follows."""
        while batch := list(islice(tickets, _TICKETS_AT_ONCE)):
            self._outbox.follow([ticket.seq for ticket in batch], unless_followed=True)
            yield from batch

    async def deliver(self) -> None:
        await asyncio.wrap_future(self._start())

    def stop(self) -> None:
        """Write what can be written soon. The rest is written at the next start."""
        last = self._start()
        futures.wait([last], _STOP_SECONDS)
        self._stopped.set()
        if futures.wait([last], _STOP_SECONDS).not_done or last.exception():
            log.warning("Some records may not have reached the output yet. The same command writes them.")

    def _start(self) -> futures.Future[None]:
        """On a daemon thread, because Python's exit would wait for an executor's thread on a full pipe."""
        ended: futures.Future[None] = futures.Future()
        ended.set_running_or_notify_cancel()

        def work() -> None:
            try:
                with self._writing:
                    self._write_all()
                ended.set_result(None)
            except Exception as error:  # noqa: BLE001 - raised again by whoever waits for it
                ended.set_exception(error)

        threading.Thread(target=work, name="parcferme-delivery", daemon=True).start()
        return ended

    def _write_all(self) -> None:
        self.open()
        while not self._outbox.take_turn():
            if self._stopped.wait(_TURN_POLL_SECONDS):
                return
        try:
            if isinstance(self._output, Path):
                self._to_file(self._output)
            else:
                self._to_stream(self._output)
        finally:
            self._outbox.end_turn()

    def _to_stream(self, write: Callable[[Record], None]) -> None:
        while batch := self._outbox.owed():
            for owed in batch:
                if self._stopped.is_set():
                    return
                write(owed.record)
                self._outbox.confirm([(owed.input, owed.outcome)])

    def _to_file(self, path: Path) -> None:
        try:
            self._settle(path)
            while not self._stopped.is_set() and self._append_next(path):
                pass
        except OSError as error:
            self._settle(path)
            cause = os.strerror(error.errno) if error.errno else error
            raise OSError(f"{path} cannot be written: {cause}. Its records wait in the store.") from error

    def _append_next(self, path: Path) -> bool:
        """Whether any record was owed. The file is opened each time, as it may have been rotated or deleted."""
        batch = self._outbox.owed()
        with path.open("ab", buffering=0) as file:
            if not batch:
                return False
            lines = [one_line(owed.record) + b"\n" for owed in batch]
            written = [(owed.input, owed.outcome) for owed in batch]
            place = astuple(end_of(file, path))
            self._outbox.begin({"place": place, "lines": [line.decode() for line in lines], "written": written})
            append(file.fileno(), b"".join(lines))
            sync(file.fileno())
        self._outbox.confirm(written)
        return True

    def _settle(self, path: Path) -> None:
        if write := self._outbox.unconfirmed():
            kept = lines_kept(path, FilePosition(*write["place"]), [line.encode() for line in write["lines"]])
            self._outbox.confirm(write["written"][:kept])
