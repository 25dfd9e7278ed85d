"""Which records a command means. `retry`, `replay`, `export` and the reports all choose with this."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, or_

from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.store.tables import inputs, outcomes


@dataclass(frozen=True, slots=True)
class Selection:
    """Each part that is given must hold; within a part, any value may."""

    ids: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = ()
    stages: tuple[Stage, ...] = ()
    reasons: tuple[Reason, ...] = ()
    sources: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    """A domain takes in those below it."""
    since: datetime | None = None
    until: datetime | None = None
    """When the outcome was decided; `until` is excluded."""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        """On `outcomes`, and on `inputs` only if there are `ids`."""
        for column, values in (
            (inputs.c.id, self.ids),
            (outcomes.c.status, self.statuses),
            (outcomes.c.stage, self.stages),
            (outcomes.c.reason, self.reasons),
            (outcomes.c.source, self.sources),
        ):
            if values:
                yield column.in_(values)
        if self.domains:
            yield or_(*(outcomes.c.domain.contains(f"/{domain}/", autoescape=True) for domain in self.domains))
        if self.since:
            yield outcomes.c.decided_at >= self.since
        if self.until:
            yield outcomes.c.decided_at < self.until
