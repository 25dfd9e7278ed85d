"""A story: the reports of one event, and the failed inputs that seem to belong with them."""

from datetime import datetime
from typing import Any, Literal

from parcferme.model.evidence import Frozen


class Story(Frozen):
    id: str
    title: str | None
    """The headline of its most typical report; None if no report has one."""
    first: datetime
    last: datetime
    """When its earliest and latest reports were published, in UTC. An undated report counts from when it was read."""
    sources: tuple[str, ...]
    """Every site that carried it, the earliest first."""
    independent_sources: int
    """Copies of one text count once, as do all reports from one site, and all whose site is unknown."""
    articles: tuple[str, ...]
    """The ids of its OK and SUSPECT records, the earliest first."""
    lost: tuple[str, ...]
    """The ids of failed records that seem, by their titles, to report it. This is an inference."""

    def to_dict(self) -> dict[str, Any]:
        """The story as plain JSON values."""
        return self.model_dump(mode="json")


class StoryChange(Frozen):
    """In a merge, `other` became part of `story`. In a split, `other` was made from a part of `story`."""

    kind: Literal["merge", "split"]
    story: str
    other: str
    at: datetime


class LostReport(Frozen):
    id: str
    """The failed record's."""
    title: str
    """From its feed, row or wall."""
    site: str | None
    at: datetime
    """When its feed or row says that it was published, or else when it was tried."""
