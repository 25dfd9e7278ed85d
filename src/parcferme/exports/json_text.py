"""Whole records, as JSON Lines or as one JSON array."""

from typing import BinaryIO

from parcferme.model.json_line import one_line
from parcferme.model.record import Record


class JsonLines:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def add(self, record: Record) -> None:
        self._file.write(one_line(record) + b"\n")
        self._file.flush()

    def finish(self) -> list[str]:
        return []


class JsonArray:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._before = b"\n"
        file.write(b"[")

    def add(self, record: Record) -> None:
        self._file.write(self._before + one_line(record))
        self._before = b",\n"

    def finish(self) -> list[str]:
        self._file.write(b"\n]\n")
        return []
