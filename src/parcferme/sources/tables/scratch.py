"""Temporary files that keep a reader's memory low. A full disk is reported as the cause."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryFile
from typing import IO

from parcferme.model.problem import StageFailed
from parcferme.sources.base.names import over_limit

_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


@contextmanager
def scratch_database(name: str) -> Iterator[sqlite3.Connection]:
    try:
        # A reader may be closed by another thread.
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            yield database
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _DISK_FAULTS:
            raise
        raise _no_room(name, error) from error


@contextmanager
def scratch_file(name: str) -> Iterator[IO[bytes]]:
    try:
        with TemporaryFile() as file:
            yield file
    except OSError as error:
        raise _no_room(name, error) from error


def _no_room(name: str, error: Exception) -> StageFailed:
    observed = f"{name} was not read to its end, because a temporary file cannot be written: {error}."
    advice = "Make room in the temporary folder, or name another in TMPDIR (TMP on Windows), and run again."
    return StageFailed(over_limit(observed, advice=advice))
