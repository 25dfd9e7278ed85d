"""Whole records, as JSON Lines or as one JSON array."""

from typing import BinaryIO

from parcferme.model.record import Record

# JSON allows these raw, but many readers of JSON Lines take them for the end of a line.
_LINE_BREAKS = {mark.encode(): f"\\u{ord(mark):04x}".encode() for mark in "\x85\u2028\u2029"}


def one_line(record: Record) -> bytes:
    line = record.model_dump_json().encode()
    for mark, escape in _LINE_BREAKS.items():
        line = line.replace(mark, escape)
    return line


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
