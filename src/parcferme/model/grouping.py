"""The values that grouping reads from the ledger and writes back. An input is known by its number there."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Protocol


@dataclass(slots=True)
class Member:
    """A grouped article, or a failed input that has a title."""

    input: int
    record_id: str
    site: str
    at: datetime
    profile: bytes
    lost_title: str | None = None
    """Set for a failed input."""
    story: str | None = None


@dataclass(slots=True)
class Group:
    """A story, as far as grouping needs it."""

    id: str
    articles: int = 0
    sample: list[int] = field(default_factory=list)
    """The few articles that stand for it."""
    merged_into: str | None = None


class Change(NamedTuple):
    kind: Literal["merge", "split"]
    story: str
    other: str


class Grouped(Protocol):
    """What was grouped earlier. Whatever does not exist is left out of an answer."""

    def postings(self, keys: Collection[int]) -> Mapping[int, Sequence[int]]: ...

    def members(self, inputs: Collection[int]) -> Iterable[Member]: ...

    def members_of(self, story: str) -> Iterable[Member]: ...

    def groups(self, ids: Collection[str]) -> Iterable[Group]: ...


@dataclass(slots=True)
class Regrouped:
    """What one step of grouping has changed."""

    members: dict[int, Member | None] = field(default_factory=dict)
    """None for an input that has left."""
    groups: dict[str, Group] = field(default_factory=dict)
    """Each one's sample has its most typical article first."""
    recount: set[str] = field(default_factory=set)
    """The stories that have not only gained articles."""
    postings: dict[int, Sequence[int]] = field(default_factory=dict)
    """By key, the newest inputs first. A failed input's number is negated."""
    changes: list[Change] = field(default_factory=list)
