"""Raw bytes, kept under their SHA-256 as Zstandard files."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from parcferme.model.capture import Capture
from parcferme.store.errors import StoreError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class BlobDamaged(StoreError):
    """A blob is missing, or is no longer the bytes that its name promises."""


class BlobMissing(BlobDamaged):
    """There is no such blob. Only the ledger can tell whether it was pruned or lost."""


SHELVES = tuple(f"{number:02x}" for number in range(256))
"""Blobs are listed by the first two digits of their hash."""


class Blobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, captures: Iterable[Capture]) -> None:
        """When this returns, the bytes survive a power cut, and the ledger may point at them.

        A damaged blob is mended, and a sound one counts as written now.
        """
        try:
            changed = {folder for capture in captures for folder in self._write(capture)}
            for folder in changed:
                _sync_folder(folder)
        except OSError as error:
            raise StoreError(f"Raw bytes cannot be written to {self._folder}: {error.strerror}.") from error

    def get(self, digest: str) -> bytes:
        path = self._path(digest)
        for place in (path, _aside(path), path):  # `remove` may be moving it aside, and back.
            try:
                body = zstd.decompress(place.read_bytes())
            except FileNotFoundError:
                continue
            except zstd.ZstdError as error:
                raise BlobDamaged(f"The raw bytes {path} are damaged.") from error
            except OSError as error:
                raise StoreError(f"The raw bytes {path} cannot be read: {error.strerror}.") from error
            if sha256(body).hexdigest() != digest:
                raise BlobDamaged(f"The raw bytes {path} do not match their hash.")
            return body
        raise BlobMissing(f"The raw bytes {path} are missing.")

    def digests(self, shelf: str) -> list[str]:
        try:
            names = [path.name for path in (self._folder / shelf).iterdir()]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise StoreError(f"The raw bytes in {self._folder / shelf} cannot be listed: {error.strerror}.") from error
        return sorted(name.removesuffix(".zst") for name in names if name.endswith(".zst"))

    def remove(self, digest: str, *, written_before: datetime) -> bool:
        """Whether it is gone. It stays if it was put since that moment, even by a `put` that is under way."""
        path, limit = self._path(digest), written_before.timestamp()
        aside = _aside(path)
        try:
            with suppress(FileNotFoundError):
                if path.stat().st_mtime >= limit:
                    return False
                path.replace(aside)  # From here on a `put` writes afresh; one just before has left its time.
            with suppress(FileNotFoundError):
                if aside.stat().st_mtime >= limit:
                    aside.replace(path)
                    return False
                aside.unlink()
        except OSError as error:
            raise StoreError(f"The raw bytes {path} cannot be pruned: {error.strerror}.") from error
        return True

    def _path(self, digest: str) -> Path:
        return self._folder / digest[:2] / f"{digest}.zst"

    def _write(self, capture: Capture) -> list[Path]:
        """Returns the folders whose entries changed."""
        path = self._path(capture.sha256)
        if _renewed(path, capture.body):
            return []
        changed = [path.parent]
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            changed.append(self._folder)
        partial = path.with_name(f"{uuid4().hex}.partial")
        try:
            with partial.open("wb") as file:
                file.write(zstd.compress(capture.body, level=1))
                file.flush()
                os.fsync(file.fileno())
            _stamp(partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return changed


def _aside(path: Path) -> Path:
    return path.with_suffix(".aside")


def _stamp(path: Path) -> None:
    now = time.time_ns()  # The file system's own clock runs some milliseconds behind.
    os.utime(path, ns=(now, now))


def _renewed(path: Path, body: bytes) -> bool:
    """Whether `path` already holds `body`, and is now marked as in use."""
    try:
        _stamp(path)
        return bool(zstd.decompress(path.read_bytes()) == body)
    except (OSError, zstd.ZstdError):
        return False  # It is written afresh, which reports any fault that lasts.


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # Folders cannot be opened there; NTFS journals the rename itself.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
