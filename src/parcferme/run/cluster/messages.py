"""What passes between the coordinator and its workers. Never a page's bytes."""

from dataclasses import dataclass

from parcferme.model.inputs import Entry
from parcferme.model.record import Record
from parcferme.model.settings import Settings
from parcferme.run.progress import Done, Orders


@dataclass(frozen=True, slots=True)
class Errand:
    """What every task of a run is told."""

    run: str
    settings: Settings
    orders: Orders
    fingerprint: dict[str, str]


@dataclass(frozen=True, slots=True)
class Packed:
    """A `Done`, with its record as JSON: that is quicker than a pickle, and meets the validator on arrival."""

    record: str
    kept: bool = False
    changes: tuple[str, ...] = ()

    def unpack(self) -> Done:
        return Done(Record.model_validate_json(self.record), self.kept, self.changes)


def pack(done: Done) -> Packed:
    return Packed(done.record.model_dump_json(), done.kept, done.changes)


@dataclass(frozen=True, slots=True)
class Chunk:
    entries: list[Entry]
    """Empty at the end."""
    worker: str
    """Where the file is open at the next entry."""
