"""Blobs in a folder, which may be shared between machines."""

import os
import stat
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from parcferme.formats.zstd import packed, unpacked
from parcferme.store.blobs.base import PREFIXES, SUFFIX, BlobMissing, Blobs, key_of
from parcferme.store.errors import StoreError

OWNER_ONLY = 0o700


class FolderBlobs(Blobs):
    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self._folder = folder

    def digests(self, prefix: str) -> list[str]:
        try:
            names = [path.name for path in (self._folder / prefix).iterdir()]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise StoreError(f"The raw bytes in {self._folder / prefix} cannot be listed: {error.strerror}.") from error
        return sorted(name.removesuffix(SUFFIX) for name in names if name.endswith(SUFFIX))

    def remove(self, digest: str, *, written_before: datetime) -> bool:
        """Safe beside a `put` of the same blob, which keeps it."""
        path, limit = self._path(digest), written_before.timestamp()
        aside = _aside(path)
        try:
            with suppress(FileNotFoundError):
                if path.stat().st_mtime >= limit:
                    return False
                path.replace(aside)  # A later `put` writes a new file; an earlier one has set the mtime.
            with suppress(FileNotFoundError):
                if aside.stat().st_mtime >= limit:
                    aside.replace(path)
                    return False
                aside.unlink()
        except OSError as error:
            raise StoreError(f"The raw bytes {path} cannot be pruned: {error.strerror}.") from error
        return True

    def _path(self, digest: str) -> Path:
        return self._folder / key_of(digest)

    def _read(self, digest: str) -> bytes:
        path = self._path(digest)
        for place in (path, _aside(path), path):  # `remove` may be moving it aside, and back.
            try:
                return place.read_bytes()
            except FileNotFoundError:
                continue
            except OSError as error:
                raise StoreError(f"The raw bytes {path} cannot be read: {error.strerror}.") from error
        raise BlobMissing(f"The raw bytes {path} are missing.")

    def _touch(self, digest: str) -> bool:
        try:
            _stamp(self._path(digest))
        except OSError:
            return False  # It is written afresh, which reports any fault that lasts.
        return True

    def _write(self, digest: str, body: bytes) -> None:
        if self._touch(digest) and self._holds(digest, body):
            return
        path = self._path(digest)
        prefix = path.parent
        partial = prefix / f"{uuid4().hex}.partial"
        try:
            mode = self._made_prefix(prefix) & 0o666
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(packed(body))
                file.flush()
                os.fsync(file.fileno())
            _stamp(partial)
            os.replace(partial, path)  # noqa: PTH105 - pathlib would parse the name again
            _sync_folder(prefix)
        except OSError as error:
            with suppress(OSError):  # The first fault is the one to report.
                partial.unlink()
            raise StoreError(f"Raw bytes cannot be written to {self._folder}: {error.strerror}.") from error

    def _holds(self, digest: str, body: bytes) -> bool:
        try:
            return unpacked(self._path(digest).read_bytes()) == body
        except OSError:
            return False

    def _made_prefix(self, prefix: Path) -> int:
        """Return the folder's mode."""
        with suppress(FileNotFoundError):
            return prefix.stat().st_mode
        self._folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
        prefix.mkdir(self._prefix_mode(), exist_ok=True)
        _sync_folder(self._folder)
        return prefix.stat().st_mode

    def _prefix_mode(self) -> int:
        """Copy the other prefixes' mode. The first is private, unless the folder was made for a group (setgid)."""
        for prefix in PREFIXES:
            with suppress(FileNotFoundError):
                return stat.S_IMODE((self._folder / prefix).stat().st_mode)
        mode = self._folder.stat().st_mode
        return mode & 0o770 if mode & stat.S_ISGID else OWNER_ONLY


def _aside(path: Path) -> Path:
    return path.with_suffix(".aside")


def _stamp(path: Path) -> None:
    now = time.time_ns()  # The file system's own clock runs some milliseconds behind.
    os.utime(path, ns=(now, now))


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # Folders cannot be opened there; NTFS journals the rename itself.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
