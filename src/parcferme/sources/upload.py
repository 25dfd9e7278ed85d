"""Entries from what a caller sends. Whatever it names, no local file is opened."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from hashlib import sha256

from parcferme.model.inputs import ContainerOpened, Entry, Input, input_id
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.base import names
from parcferme.sources.base.containers import Skip, Source, contain
from parcferme.sources.base.kinds import FileKind, suffix_of
from parcferme.sources.base.names import over_limit
from parcferme.sources.base.streams import stream_of
from parcferme.sources.files import capture_of
from parcferme.sources.readers import READERS
from parcferme.sources.sniff import sniff

PASTED = "pasted text"


def read_upload(body: bytes, file_name: str, settings: Settings) -> Iterator[Entry]:
    """One container, also for a single page, so that the ledger knows where its inputs came from."""
    name = names.shown(file_name.replace("\\", "/").rpartition("/")[2].strip()) or "upload"
    key = input_id("container", "upload", name, sha256(body).hexdigest())
    return contain(ContainerOpened(key, name, "upload"), _children(body, key, name, settings))


def read_pasted(text: str, settings: Settings) -> Iterator[Entry]:
    """Addresses, rows, a page or an article's text."""
    return read_upload(names.well_formed(text).encode(), PASTED, settings)


def read_given(given: Sequence[str | Input], name: str) -> Iterator[Entry]:
    """A batch of addresses, and of inputs made from rows."""
    name = names.shown(name)
    children = [
        names.address_input(item, f"{name}:{number}") if isinstance(item, str) else item
        for number, item in enumerate(given, 1)
    ]
    key = input_id("container", "batch", name, *(f"{child.id} {child.extra}" for child in children))
    return contain(ContainerOpened(key, name, "batch"), children)


def _children(body: bytes, key: str, name: str, settings: Settings) -> Iterator[Entry | Skip]:
    if stream_of(body, name).is_longer_than(limit := max(settings.max_bytes, len(body))):
        message = f"{name} inflates to more than {limit:,} bytes (max_bytes). None of it was admitted."
        raise StageFailed(over_limit(message, advice="Give it to `parcferme run` as a file."))
    stream = stream_of(body, name)
    kind = sniff(stream, suffix_of(name), settings.max_bytes)
    if kind in READERS:
        # Use the kind "upload": a "list" may name local files.
        yield from READERS[kind](stream, Source(key, name, "upload" if kind is FileKind.LIST else kind, settings))
    elif body.strip():
        capture = capture_of(stream, kind, datetime.now(UTC), settings)
        yield Input(input_id("upload", capture.sha256), name, capture=capture)
