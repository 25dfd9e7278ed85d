"""The result for one input, and the totals for a run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from parcferme.model.capture import Capture
from parcferme.model.record import Record, Status


@dataclass(frozen=True, slots=True)
class Signature:
    """The hashes by which the store finds near-duplicates."""

    minhash: bytes
    """Estimates how much two texts overlap."""
    anchors: tuple[int, ...]
    """Hashes of a few of the text's phrases, smallest first. A copy is likely to come up with the same ones."""


@dataclass(frozen=True, slots=True)
class Outcome:
    record: Record
    captures: tuple[Capture, ...] = ()
    """Everything that was received on the way."""
    pages: tuple[Capture, ...] = ()
    """Those captures that the record was made from, in order. Analysing them again gives the same result."""
    signature: Signature | None = None
    """The text's signature, if the text is reliable enough to compare with others."""
    replayed: bool = False
    tier: str = "default"
    profile: bytes | None = None
    """What the article is grouped into a story by. Without it, grouping makes it from the stored record."""
    from_store: bool = False
    """Its captures were read from the store."""


@dataclass(frozen=True, slots=True)
class ContainerOutcome:
    kind: str
    admitted: int
    new: int
    """Of the admitted children, those that the store had never seen."""
    repeats: int
    skipped: Mapping[str, int]
    failure: Record | None = None
    capture: Capture | None = None
    skipped_lines: tuple[str, ...] = ()


@dataclass(slots=True)
class Tally:
    admitted: int = 0
    ok: int = 0
    suspect: int = 0
    failed: int = 0

    @property
    def waiting(self) -> int:
        return self.admitted - self.ok - self.suspect - self.failed

    def count(self, status: Status) -> None:
        self.ok += status is Status.OK
        self.suspect += status is Status.SUSPECT
        self.failed += status is Status.FAILED

    def __str__(self) -> str:
        return (
            f"{self.admitted} admitted = {self.ok} OK + {self.suspect} suspect"
            f" + {self.failed} failed + {self.waiting} waiting"
        )


@dataclass(slots=True)
class Accounts:
    articles: Tally = field(default_factory=Tally)
    containers: Tally = field(default_factory=Tally)
    earlier: int = 0
    """Articles whose outcome was already in the store."""
    kept: int = 0
    """Articles that were worked on again with a worse result, and keep their earlier record."""
    other_tier: int = 0
    """Articles whose sheet, already in the store, is of another tier than the run's."""
    repeats: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    skipped_lines: list[str] = field(default_factory=list)
    """The first of the skipped entries that held any text, each with its place and reason."""
    faults: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """By status, stage and reason."""

    @property
    def failed_share(self) -> float:
        admitted = self.articles.admitted + self.containers.admitted
        return (self.articles.failed + self.containers.failed) / admitted if admitted else 0.0
