"""Byte streams whose first bytes can be inspected before reading. Gzip is inflated, and errors become problems."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason

CHUNK_BYTES = 64 * 1024
UTF_32_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
"""w3lib follows browsers, which do not read UTF-32."""
_GZIP_MAGIC = b"\x1f\x8b"


class Stream(io.RawIOBase):
    """Reads give what has arrived, without waiting for more. A fault is raised after the bytes before it."""

    def __init__(self, read_some: Callable[[int], bytes], name: str) -> None:
        self.name = name
        self.head = bytearray()
        """Bytes that were looked at and are still to be read."""
        self.ended = False
        self._read_some = read_some
        self._problem: Problem | None = None

    def look_further(self) -> bool:
        """Add the next bytes to `head`, if there are any."""
        if self.ended:
            return False
        chunk = b""
        try:
            chunk = self._read_some(CHUNK_BYTES)
        except StageFailed as failure:
            self._problem = failure.problem
        except EOFError:
            self._problem = Problem(Reason.TRUNCATED, [f"{self.name} ends in the middle of its gzip stream."])
        except (gzip.BadGzipFile, zlib.error) as error:
            self._problem = Problem(Reason.INVALID_INPUT, [f"{self.name} is a damaged gzip file: {error}."])
        except OSError as error:
            self._problem = unreadable(self.name, error)
        self.head += chunk
        self.ended = not chunk
        return bool(chunk)

    def look(self, size: int) -> None:
        """Wait until `head` has `size` bytes, or all that there are."""
        while len(self.head) < size and self.look_further():
            pass

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.look(1)
        if not self.head and self._problem:
            raise StageFailed(self._problem)
        size = min(len(buffer), len(self.head))
        buffer[:size] = self.head[:size]
        del self.head[:size]
        return size

    def is_longer_than(self, limit: int) -> bool:
        """Consumes the stream without keeping it, to refuse a compression bomb before any entry is read."""
        while limit >= 0 and (self.head or self.look_further()):
            limit -= len(self.head)
            self.head.clear()
        return limit < 0

    def read_whole(self, max_bytes: int) -> tuple[bytes, Problem | None]:
        """All the bytes, or those before a fault. Past the limit none are kept."""
        self.look(max_bytes + 1)
        if len(self.head) > max_bytes:
            return b"", too_large(self.name, max_bytes)
        return bytes(self.head), self._problem


def inflated(read_some: Callable[[int], bytes], name: str) -> Stream:
    stream = Stream(read_some, name)
    stream.look(len(_GZIP_MAGIC))
    if stream.head.startswith(_GZIP_MAGIC):
        return Stream(gzip.GzipFile(fileobj=io.BufferedReader(stream), mode="rb").read1, name)
    return stream


def stream_of(body: bytes, name: str) -> Stream:
    return inflated(io.BytesIO(body).read, name)


@contextmanager
def opened(path: Path, name: str) -> Iterator[Stream]:
    try:
        file = path.open("rb", buffering=0)
    except OSError as error:
        raise StageFailed(unreadable(name, error)) from error
    with file:
        yield inflated(file.read, name)


def as_text(stream: Stream) -> io.TextIOWrapper:
    """UTF-8, or what a byte order mark says. Bytes that are not UTF-8 become lone surrogates."""
    stream.look(4)
    encoding, errors, mark = _codec(stream)
    del stream.head[:mark]
    return io.TextIOWrapper(io.BufferedReader(stream), encoding, errors)


def head_text(stream: Stream) -> str:
    encoding, errors, mark = _codec(stream)
    return stream.head[mark:].decode(encoding, errors)


def _codec(stream: Stream) -> tuple[str, str, int]:
    from w3lib.encoding import read_bom

    if stream.head.startswith(UTF_32_MARKS):
        return "utf-32", "replace", 0
    encoding, mark = read_bom(bytes(stream.head[:8]))
    encoding = encoding or "utf-8"
    return encoding, "surrogateescape" if encoding == "utf-8" else "replace", len(mark or b"")


def unreadable(name: str, error: OSError) -> Problem:
    return Problem(Reason.INVALID_INPUT, [f"{name} cannot be read: {error.strerror or error}."])


def too_large(what: str, max_bytes: int) -> Problem:
    return Problem(Reason.TOO_LARGE, [f"{what} is larger than the limit of {max_bytes:,} bytes (max_bytes)."])
