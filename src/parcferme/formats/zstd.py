"""Zstandard, for what we store ourselves."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def packed(body: bytes, *, checksum: bool = False) -> bytes:
    parameter = zstd.CompressionParameter
    return bytes(zstd.compress(body, options={parameter.compression_level: 1, parameter.checksum_flag: checksum}))


def unpacked(frame: bytes) -> bytes | None:
    """None if the frame is damaged."""
    try:
        return bytes(zstd.decompress(frame))
    except zstd.ZstdError:
        return None


def unpacked_size(frame: bytes) -> int | None:
    """As the frame's header states it. None if it does not."""
    try:
        return zstd.get_frame_info(frame).decompressed_size
    except zstd.ZstdError:
        return None
