"""Undoing Content-Encoding under a size cap, and telling a whole stream from a cut one."""

import sys
import zlib
from collections.abc import Callable, Iterator
from enum import Enum, auto
from io import BytesIO
from typing import NamedTuple

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
MAX_CODINGS = 4
"""Each layer may inflate up to the size limit. A misconfigured proxy adds a second; no real site needs more."""

_FEED_BYTES = 4096
"""Input per call. Small, because the rest of it is copied at the end of each member."""
_PIECE_BYTES = 256 * 1024
"""Output per call, and so about the most that is inflated beyond the limit."""
_GZIP_MAGIC = b"\x1f\x8b"


class Ending(Enum):
    WHOLE = auto()
    CUT = auto()
    CORRUPT = auto()
    OVER_LIMIT = auto()
    TOO_MANY_CODINGS = auto()


class Inflated(NamedTuple):
    body: bytes
    """As much as could be read, up to the limit."""
    ending: Ending


def codings_in(content_encoding: str) -> list[str]:
    """Like a browser, pass over labels that name no compression: servers send `none`, `identity` and `utf-8`."""
    return [name for label in content_encoding.lower().split(",") if (name := label.strip()) in _DECODERS]


def inflate(body: bytes, codings: list[str], *, limit: int) -> Inflated:
    """Undo `codings`, which are in the order in which they were applied."""
    if len(codings) > MAX_CODINGS:
        return Inflated(b"", Ending.TOO_MANY_CODINGS)
    ending = Ending.WHOLE
    for coding in reversed(codings):
        if body:
            body, layer_ending = _collect(_DECODERS[coding](body), limit)
            if ending is Ending.WHOLE:
                ending = layer_ending
    return Inflated(body[:limit], Ending.OVER_LIMIT if len(body) > limit else ending)


def _collect(pieces: Iterator[bytes], limit: int) -> Inflated:
    output = BytesIO()
    ending = Ending.WHOLE
    try:
        for piece in pieces:
            room = limit - output.tell()
            output.write(piece[:room])
            if len(piece) > room:
                ending = Ending.OVER_LIMIT
                break
    except EOFError:
        ending = Ending.CUT
    except (zlib.error, brotli.error, zstd.ZstdError):
        ending = Ending.CORRUPT
    return Inflated(output.getvalue(), ending)


def _feed(source: BytesIO) -> bytes:
    if data := source.read(_FEED_BYTES):
        return data
    raise EOFError


def _zlib_stream(source: BytesIO, window_bits: int) -> Iterator[bytes]:
    """One stream; `source` is left just after it."""
    decoder = zlib.decompressobj(window_bits)
    piece = b""
    while not decoder.eof:
        more_to_come = len(piece) == _PIECE_BYTES
        piece = decoder.decompress(decoder.unconsumed_tail if more_to_come else _feed(source), _PIECE_BYTES)
        yield piece
    source.seek(source.tell() - len(decoder.unused_data))


def _gzip(body: bytes) -> Iterator[bytes]:
    source = BytesIO(body)
    yield from _zlib_stream(source, zlib.MAX_WBITS | 16)
    # Anything else after a member is padding, or a cache's comment appended after compression.
    while (following := body[source.tell() : source.tell() + 2]) and _GZIP_MAGIC.startswith(following):
        yield from _zlib_stream(source, zlib.MAX_WBITS | 16)


def _deflate(body: bytes) -> Iterator[bytes]:
    # The standard asks for zlib's wrapper (RFC 1950), but some servers send the bare stream.
    wrapped = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return _zlib_stream(BytesIO(body), zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)


def _brotli(body: bytes) -> Iterator[bytes]:
    source, decoder = BytesIO(body), brotli.Decompressor()
    piece = b""
    while not decoder.is_finished():
        more_to_come = piece or not decoder.can_accept_more_data()
        piece = decoder.process(b"" if more_to_come else _feed(source), output_buffer_limit=_PIECE_BYTES)
        yield piece


def _zstd(body: bytes) -> Iterator[bytes]:
    source = BytesIO(body)
    while source.tell() < len(body):
        decoder = zstd.ZstdDecompressor()
        while not decoder.eof:
            yield decoder.decompress(_feed(source) if decoder.needs_input else b"", _PIECE_BYTES)
        source.seek(source.tell() - len(decoder.unused_data))


_DECODERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
