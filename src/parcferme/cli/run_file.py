"""Writes a run's JSON Lines file. It ends with only that run's records, in whole lines, or raises."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from parcferme.cli.logs import tell
from parcferme.model.json_line import one_line
from parcferme.model.record import Record
from parcferme.watch.appending import append


class RunFile:
    """Empties an earlier file at the first record or at the end, so a run that cannot start leaves it alone."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._descriptor = path, file.fileno()
        self._size = 0
        self._wait_for_other_runs()

    def add(self, record: Record) -> None:
        if not self._size:
            os.ftruncate(self._descriptor, 0)
        line = one_line(record) + b"\n"
        try:
            append(self._descriptor, line)
        except OSError as error:
            os.ftruncate(self._descriptor, min(self._size, os.fstat(self._descriptor).st_size))
            raise OSError(f"{self._path} cannot be written: {error.strerror}.") from error
        self._size += len(line)

    def finish(self) -> None:
        if not self._size:
            os.ftruncate(self._descriptor, 0)
        ours = os.fstat(self._descriptor)
        if not (self._path.exists() and os.path.samestat(ours, self._path.stat()) and ours.st_size == self._size):
            raise OSError(
                f"{self._path} was moved, deleted or changed while this run wrote to it."
                " The records are in the store: the same command writes them all again."
            )

    def _wait_for_other_runs(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                tell(f"Another run is writing {self._path}. Waiting for it to end.")
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            except OSError:
                return  # Some network file systems have no locks. `finish` still notices a second writer.
