"""Appends lines to a file, and finds out afterwards how many of them a broken-off write left there."""

import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO


@dataclass(frozen=True, slots=True)
class FilePosition:
    """Where a write starts."""

    inode: int
    offset: int


def end_of(file: BinaryIO, path: Path) -> FilePosition:
    """A last line that someone else left unfinished is ended first, so that the next one does not join it."""
    status = os.fstat(file.fileno())
    if stat.S_ISREG(status.st_mode) and status.st_size:
        with path.open("rb") as reading:
            reading.seek(status.st_size - 1)
            if reading.read(1) not in (b"\n", b""):
                return FilePosition(status.st_ino, status.st_size + file.write(b"\n"))
    return FilePosition(status.st_ino, status.st_size)


def append(descriptor: int, lines: bytes) -> None:
    """With no buffer, whose rest could follow a failed write, or whose lock could keep Python from exiting."""
    rest = memoryview(lines)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def sync(descriptor: int) -> None:
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.fsync(descriptor)


def lines_kept(path: Path, place: FilePosition, lines: Sequence[bytes]) -> int:
    """How many of `lines` are at `place`, also if the file has been rotated since. A part of one is cut off."""
    with os.scandir(path.resolve().parent) as folder:
        rotated = [Path(each) for each in folder if each.inode() == place.inode or each.name.startswith(path.name)]
    readable = [each for each in {path, *rotated} if each.is_file() and os.access(each, os.R_OK)]
    return max((_lines_in(each, place.offset, lines) for each in readable), default=0)


def _lines_in(path: Path, offset: int, lines: Sequence[bytes]) -> int:
    with path.open("rb") as file:
        file.seek(offset)
        for count, line in enumerate(lines):
            if (found := file.read(len(line))) != line:
                if found and line.startswith(found):
                    os.truncate(path, file.tell() - len(found))
                return count
    return len(lines)
