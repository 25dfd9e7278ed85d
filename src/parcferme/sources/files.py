"""The bytes of a saved page or text."""

from datetime import UTC, datetime
from pathlib import Path

from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.base.kinds import PAGE_SUFFIXES, FileKind, suffix_of
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, opened, unreadable
from parcferme.sources.rows.unread_types import unread_type


def read_file(input: Input, settings: Settings) -> Capture:
    """Raises `StageFailed`, with the bytes so far if the file is cut off."""
    if input.path is None:
        raise ValueError(f"{input.name} has no path.")
    path = Path(input.path)
    try:
        saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except OSError as error:
        raise StageFailed(unreadable(input.name, error)) from error
    with opened(path, input.name) as stream:
        kind = FileKind.PAGE
        if (suffix := suffix_of(path.name)) not in PAGE_SUFFIXES:
            from parcferme.sources.sniff import sniff  # It loads the readers of lists and tables.

            kind = sniff(stream, suffix, settings.max_bytes)
        return capture_of(stream, kind, saved_at, settings, url=input.url)


def capture_of(stream: Stream, kind: FileKind, at: datetime, settings: Settings, *, url: str | None = None) -> Capture:
    body, problem = stream.read_whole(settings.max_bytes)
    problem = unread_type(stream.head[:CHUNK_BYTES], suffix_of(stream.name), stream.name) or problem
    capture = Capture(body, Step.READ, at, url=url, content_type="text/plain" if kind is FileKind.TEXT else None)
    if problem:
        raise StageFailed(problem, capture if body else None)
    return capture
