"""Raw bytes, kept under their SHA-256 as Zstandard files: what a folder and a bucket have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from hashlib import sha256

from parcferme.formats.zstd import unpacked, unpacked_size
from parcferme.model.capture import Capture, StoredCapture
from parcferme.store.errors import StoreError

PREFIXES = tuple(f"{number:02x}" for number in range(256))
"""Blobs are listed by the first two digits of their hash."""
SUFFIX = ".zst"
_WRITES_AT_ONCE = 8  # A write is mostly a wait for the disk or the network.


class BlobDamaged(StoreError):
    """A blob is missing, or no longer matches the hash in its name."""


class BlobMissing(BlobDamaged):
    """There is no such blob. Only the ledger can tell whether it was pruned or lost."""


class Blobs(ABC):
    def __init__(self, location: str) -> None:
        self.location = location
        self._writers = ThreadPoolExecutor(_WRITES_AT_ONCE, "parcferme-blobs")

    def put(self, captures: Iterable[Capture]) -> None:
        """When this returns, the bytes survive a power cut, and the ledger may point at them.

        A damaged blob is mended, and a sound one counts as written now.
        """
        bodies = list(
            {each.sha256: each.whole().body for each in captures if not isinstance(each, StoredCapture)}.items()
        )
        shares = (bodies[first::_WRITES_AT_ONCE] for first in range(min(_WRITES_AT_ONCE, len(bodies))))
        list(self._writers.map(self._write_each, shares))

    def renew(self, captures: Iterable[Capture]) -> None:
        """`put` for captures that were read from here a moment ago, and so need no check for damage."""
        self.put(capture for capture in captures if not self._touch(capture.sha256))

    def get(self, digest: str) -> bytes:
        body = unpacked(self._read(digest))
        if body is None:
            raise BlobDamaged(f"The raw bytes {self._name(digest)} are damaged.")
        if sha256(body).hexdigest() != digest:
            raise BlobDamaged(f"The raw bytes {self._name(digest)} do not match their hash.")
        return body

    def find(self, digest: str) -> bytes | None:
        """Return None if the bytes were pruned, lost or damaged. `verify` tells which."""
        try:
            return self.get(digest)
        except BlobDamaged:
            return None

    def find_packed(self, digest: str) -> bytes | None:
        """The compressed bytes, unchecked. None if they are gone, or do not begin as a blob does."""
        try:
            frame = self._read(digest)
        except BlobMissing:
            return None
        return None if unpacked_size(frame) is None else frame

    def close(self) -> None:
        self._writers.shutdown(cancel_futures=True)

    def prefixes(self) -> Sequence[str]:
        """List the hash prefixes in order. Those with no blobs may be left out."""
        return PREFIXES

    @abstractmethod
    def digests(self, prefix: str) -> list[str]:
        """List the hashes that start with `prefix`, in order."""

    @abstractmethod
    def remove(self, digest: str, *, written_before: datetime) -> bool:
        """Remove the blob unless it was written since `written_before`. Return whether it is gone."""

    @abstractmethod
    def _write(self, digest: str, body: bytes) -> None: ...

    @abstractmethod
    def _read(self, digest: str) -> bytes:
        """Return the compressed bytes. Raises `BlobMissing`."""

    def _write_each(self, bodies: Iterable[tuple[str, bytes]]) -> None:
        for digest, body in bodies:
            self._write(digest, body)

    def _touch(self, digest: str) -> bool:
        """Mark a blob as written now. False if only writing it again does that."""
        return False

    def _name(self, digest: str) -> str:
        return f"{self.location}/{key_of(digest)}"


def key_of(digest: str) -> str:
    return f"{digest[:2]}/{digest}{SUFFIX}"
