"""Raw bytes, kept under their SHA-256 as Zstandard files."""

import os
import sys
from collections.abc import Iterable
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


class Blobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, captures: Iterable[Capture]) -> None:
        """When this returns, the bytes survive a power cut, and the ledger may point at them."""
        try:
            changed = {folder for capture in captures for folder in self._write(capture)}
            for folder in changed:
                _sync_folder(folder)
        except OSError as error:
            raise StoreError(f"Raw bytes cannot be written to {self._folder}: {error.strerror}.") from error

    def get(self, digest: str) -> bytes:
        path = self._path(digest)
        try:
            body = zstd.decompress(path.read_bytes())
        except (FileNotFoundError, zstd.ZstdError) as error:
            raise BlobDamaged(f"The raw bytes {path} are missing or damaged.") from error
        except OSError as error:
            raise StoreError(f"The raw bytes {path} cannot be read: {error.strerror}.") from error
        if sha256(body).hexdigest() != digest:
            raise BlobDamaged(f"The raw bytes {path} do not match their hash.")
        return body

    def _path(self, digest: str) -> Path:
        return self._folder / digest[:2] / f"{digest}.zst"

    def _write(self, capture: Capture) -> list[Path]:
        """Returns the folders whose entries changed."""
        path = self._path(capture.sha256)
        if path.exists():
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
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return changed


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # Folders cannot be opened there; NTFS journals the rename itself.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
