"""A record with what only its store knows."""

from dataclasses import dataclass
from typing import Self

from parcferme.formats.addresses import source_of
from parcferme.model.record import Record
from parcferme.model.stated import stated_in


@dataclass(frozen=True, slots=True)
class StoredRecord:
    record: Record
    site: str | None
    """What reports count it under."""
    story: str | None = None
    quotes: frozenset[int] | None = None
    """Where the quotations start that were asked for. None if all its points were."""

    @classmethod
    def alone(cls, record: Record) -> Self:
        """Without a store, there is no story."""
        # A lost story often ends on another site's login or consent page, which is not its source.
        asked_for = "" if record.sheet else source_of(record.input)
        site = asked_for or source_of(record.url) or stated_in(record.extra).site or record.declared_site
        return cls(record, site or None)
