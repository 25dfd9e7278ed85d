"""What a user hands in: an article to work on, or a container of further inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from pydantic import JsonValue

from parcferme.model.capture import Capture
from parcferme.model.problem import Problem


def input_id(*identity: str) -> str:
    """A stable id from the strings that make an input the one that it is."""
    return sha256("\0".join(identity).encode("utf-8", "surrogatepass")).hexdigest()[:24]


@dataclass(frozen=True, slots=True)
class Input:
    """One article. Its bytes come from `capture`, else from the file at `path`, else from `url`."""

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


Entry = Input | ContainerOpened | ContainerClosed
