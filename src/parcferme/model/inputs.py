"""What a user hands in: an article to work on, or a container of further inputs."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from hashlib import sha256
from typing import Any

from pydantic import JsonValue

from parcferme.formats.addresses import source_of
from parcferme.formats.masking import masked, masked_name
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.stated import Stated, stated_in

Given = str | os.PathLike[str] | Mapping[str, Any]
"""A URL, a path or a row, as a caller hands it in."""
UNREAD = "unread"
"""The fingerprint of a file that could not be opened."""
TABLE_KINDS = ("list", "jsonl", "json", "table", "xlsx")
"""The kinds of container whose lines or rows a user writes, and can correct."""


def input_id(*identity: str) -> str:
    """A stable id, made by hashing the strings that identify an input."""
    return sha256("\0".join(identity).encode("utf-8", "surrogatepass")).hexdigest()[:24]


@dataclass(frozen=True, slots=True)
class Listed:
    """What a feed or sitemap says of an article."""

    title: str | None = None
    published: datetime | date | None = None
    categories: tuple[str, ...] = ()
    full_text: Capture | None = None
    """The feed's own copy of the whole story, as a page: the last step of recovery."""
    guid: str = ""
    """Identifies the entry within its feed, if the feed gives it an id."""
    updated: datetime | date | None = None
    """When the entry says that it last changed."""
    shares_link: bool = False
    """Another entry of the same document is a different story at the same link."""


@dataclass(frozen=True, slots=True)
class Input:
    """One article, or a container to be fetched. Its bytes come from `capture`, else `path`, else `url`."""

    id: str
    name: str
    """The row's own id, else the URL or path as given."""
    url: str | None = None
    path: str | None = None
    """Absolute."""
    capture: Capture | None = None
    problem: Problem | None = None
    """Why the input is unusable as it stands. It is admitted all the same, and fails with this."""
    title: str | None = None
    extra: Mapping[str, JsonValue] = field(default_factory=dict)
    fingerprint: str = ""
    """Changes when the content behind the same id does, as when a file is saved again."""
    container: str | None = None
    """The id of the container that listed it."""
    listed: Listed | None = None
    expects: str | None = None
    """The kind of container that should be at `url`, if that is known before it is fetched."""
    depth: int = 0
    """How many fetched containers led to it."""
    table: str | None = None
    """For a row, the id of its file, if that file can be corrected and read again."""

    def __post_init__(self) -> None:
        # The name goes into records, logs and alerts. Only `url` keeps its secrets, for the request.
        object.__setattr__(self, "name", masked_name(self.name))

    @property
    def stated(self) -> Stated:
        """The date, source, authors and HTTP status that `extra` gives."""
        return stated_in(self.extra)

    @property
    def site(self) -> str:
        """What reports count it under: its address's site, else the source that its row names, else ""."""
        return source_of(self.url) or self.stated.site


@dataclass(frozen=True, slots=True)
class ContainerOpened:
    id: str
    name: str
    kind: str
    """`folder`, `list`, `jsonl` and so on."""
    container: str | None = None


@dataclass(frozen=True, slots=True)
class ContainerClosed:
    """Follows the container's last child."""

    id: str
    skipped: Mapping[str, int] = field(default_factory=dict)
    """Entries that were not inputs, by reason."""
    problem: Problem | None = None
    """Why it could not be read to its end, or held no inputs."""
    skipped_lines: tuple[str, ...] = ()
    """The skipped entries that held any text, each with its place and reason, for the user to see."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "skipped_lines", tuple(map(masked, self.skipped_lines)))


Entry = Input | ContainerOpened | ContainerClosed
