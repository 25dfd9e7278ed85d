"""What passes between the coordinator and its workers. Never a page's bytes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from parcferme.engine.progress import Done, RunOptions
from parcferme.engine.scraper import Fetched
from parcferme.model.inputs import Entry
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

NOTICES = "parcferme-notices"
"""The Dask topic on which workers say what they are waiting for."""


@dataclass(frozen=True, slots=True)
class RunContext:
    """Sent with every task of a run."""

    run: str
    settings: Settings
    options: RunOptions
    fingerprint: dict[str, str]
    marker: str | None
    """A file that the coordinator has put in the folder of blobs. A worker that lacks it has some other folder."""


@dataclass(frozen=True, slots=True)
class Packed:
    """A `Done`, with its record as JSON: that is quicker than a pickle, and is validated on arrival."""

    record: str
    kept: bool = False
    changes: tuple[str, ...] = ()

    def unpack(self) -> Done:
        return Done(Record.model_validate_json(self.record), self.kept, self.changes)


def pack(done: Done) -> Packed:
    return Packed(done.record.model_dump_json(), done.kept, done.changes)


TicketResult = Packed | Fetched | str | None
"""What became of a ticket. None if the worker cannot see its file."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far a file or folder has been read."""

    path: str
    name: str
    size: int
    """As the coordinator saw it at the start."""
    count: int = 0
    last_id: str | None = None

    def after(self, entries: Sequence[Entry]) -> "Bookmark":
        return replace(self, count=self.count + len(entries), last_id=entries[-1].id)


@dataclass(frozen=True, slots=True)
class Chunk:
    entries: list[Entry]
    """Empty at the end."""
    worker: str
    """The worker that has the file open at the next entry."""
