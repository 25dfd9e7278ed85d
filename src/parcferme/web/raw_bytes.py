"""The bytes that an input's attempts received, for the pages and the API alike."""

from dataclasses import dataclass
from datetime import datetime

from starlette.exceptions import HTTPException

from parcferme.store.blobs.base import BlobMissing
from parcferme.store.queries.provenance import InputState
from parcferme.store.store import Store
from parcferme.store.upkeep.retention import pruned_at


@dataclass(frozen=True, slots=True)
class RawBytes:
    sha256: str
    content_type: str | None
    body: bytes


def raw_bytes(store: Store, known: InputState, sha256: str | None) -> RawBytes:
    """Without `sha256`, the bytes that the record's `raw` names."""
    if known.record is None or not (types := _content_types(known)):
        raise HTTPException(404, "Nothing was received for that input, so there are no raw bytes.")
    digest = sha256 or next(iter(types))
    if digest not in types:
        raise HTTPException(404, "None of this record's attempts received bytes with that hash.")
    try:
        return RawBytes(digest, types[digest], store.blobs.get(digest))
    except BlobMissing:
        if when := pruned_at(store, digest):
            raise HTTPException(410, f"The raw bytes were pruned on {when:%Y-%m-%d} (keep_raw).") from None
        raise


def pruned_bytes(store: Store, known: InputState) -> dict[str, datetime]:
    """When each of the input's blobs was pruned, by hash. Reading an archive again can bring pruned bytes back."""
    marked = {digest: pruned_at(store, digest) for digest in (*_content_types(known), known.supplied) if digest}
    return {digest: when for digest, when in marked.items() if when and store.blobs.find(digest) is None}


def _content_types(known: InputState) -> dict[str, str | None]:
    """By hash, with the record's `raw` first."""
    record, types = known.record, dict[str, str | None]()
    if record and record.raw:
        types[record.raw.sha256] = record.raw.content_type
    for capture in known.received:
        types.setdefault(capture.sha256, capture.content_type)
    return types
