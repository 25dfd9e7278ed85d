"""Files are read on the workers, a chunk to a task. Any worker can take over by skipping to the same entry."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from parcferme.engine.cluster.messages import Bookmark
from parcferme.model.capture import StoredCapture
from parcferme.model.inputs import Entry, Input
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.files import read_file
from parcferme.sources.read import read_path
from parcferme.store.blobs.base import Blobs

_CHUNK_ENTRIES = 250  # No work on a chunk starts until all of its bytes are in the store.
_CHUNK_BYTES = 16 * 1024 * 1024


def entries_from(bookmark: Bookmark, settings: Settings) -> Iterator[Entry] | None:
    """None if this is not the file that was read so far."""
    entries = read_path(bookmark.path, bookmark.name, settings)
    last = next(islice(entries, bookmark.count - 1, None), None) if bookmark.count else None
    return entries if (last.id if last else None) == bookmark.last_id else None


class Cursor:
    def __init__(self, bookmark: Bookmark, settings: Settings) -> None:
        self._bookmark, self._settings = bookmark, settings
        self._entries: Iterator[Entry] | None = None

    def take(self) -> list[Entry] | None:
        """None if this machine has no such file, or another by the same name."""
        if self._entries is None and look_at(self._bookmark.path) == self._bookmark.size:
            self._entries = entries_from(self._bookmark, self._settings)
        if self._entries is None:
            return None
        chunk, size = [], 0
        for entry in self._entries:
            chunk.append(entry)
            size += len(entry.capture.body) if isinstance(entry, Input) and entry.capture else 0
            if len(chunk) == _CHUNK_ENTRIES or size >= _CHUNK_BYTES:
                break
        return chunk


def without_bytes(entries: list[Entry], blobs: Blobs) -> list[Entry]:
    """The same entries, once their bytes are in the store."""
    blobs.put(entry.capture for entry in entries if isinstance(entry, Input) and entry.capture)
    return [
        replace(entry, capture=StoredCapture.of(entry.capture)) if isinstance(entry, Input) and entry.capture else entry
        for entry in entries
    ]


def with_files_read(entries: Iterable[Entry], settings: Settings) -> Iterator[Entry]:
    """For saved pages that only the coordinator can see: their bytes have to go to the store from here."""
    for entry in entries:
        if isinstance(entry, Input) and entry.path and not entry.problem:
            try:
                entry = replace(entry, capture=read_file(entry, settings))
            except StageFailed as failure:
                entry = replace(entry, capture=failure.capture, problem=failure.problem)
        yield entry


def look_at(path: str) -> int | None:
    """The file's size, -1 for a folder, or None. It shows whether two machines see the same `path`."""
    try:
        return Path(path).stat().st_size if Path(path).is_file() else -1 if Path(path).is_dir() else None
    except (OSError, ValueError):
        return None
