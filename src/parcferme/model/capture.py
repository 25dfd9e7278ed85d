"""The bytes of a page as they were received, with their address, status and time."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from typing import Any

from parcferme.formats.zstd import unpacked, unpacked_size


class Step(StrEnum):
    """One way of getting or reading an article. Each try is recorded as an attempt."""

    READ = "read"
    FETCH = "fetch"
    REFETCH = "refetch"
    EMBEDDED_JSON = "embedded_json"
    SECOND_EXTRACTOR = "second_extractor"
    NEXT_PAGE = "next_page"
    AMP = "amp"
    BROWSER = "browser"
    FEED = "feed"
    LLM = "llm"
    REPLAY = "replay"


@dataclass(frozen=True)
class Capture:
    body: bytes = field(repr=False)
    """Inflated, but not decoded."""
    step: Step
    fetched_at: datetime
    url: str | None = None
    """The final address, after redirects."""
    requested_url: str | None = None
    http_status: int | None = None
    content_type: str | None = None
    """With its charset, if one is known. `text/plain` marks an article's bare text."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The reply's headers that bear on a diagnosis, by lower-case name. Never cookies."""

    @cached_property
    def sha256(self) -> str:
        return sha256(self.body).hexdigest()

    @property
    def size(self) -> int:
        return len(self.body)

    def whole(self) -> "Capture":
        return self


@dataclass(frozen=True)
class StoredCapture(Capture):
    """A capture without its body, for bytes that are already in the store and need not be sent again."""

    digest: str = ""

    @classmethod
    def of(cls, capture: Capture) -> "StoredCapture":
        return cls(b"", **_circumstances(capture), digest=capture.sha256)

    @cached_property
    def sha256(self) -> str:
        return self.digest


class DamagedCapture(Exception):
    """A packed capture's bytes do not match their hash."""


@dataclass(frozen=True)
class PackedCapture(Capture):
    """Stored bytes on their way to a worker, still compressed and unchecked. Only `whole()` has the body."""

    digest: str = ""
    frame: bytes = field(default=b"", repr=False)

    @cached_property
    def sha256(self) -> str:
        return self.digest

    @property
    def size(self) -> int:
        return unpacked_size(self.frame) or 0

    def whole(self) -> Capture:
        """Raises `DamagedCapture`."""
        body = unpacked(self.frame)
        if body is None or (capture := Capture(body, **_circumstances(self))).sha256 != self.digest:
            raise DamagedCapture(self.digest)
        return capture


def _circumstances(capture: Capture) -> dict[str, Any]:
    return {each.name: getattr(capture, each.name) for each in fields(Capture) if each.name != "body"}
