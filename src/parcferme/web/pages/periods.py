"""The stretch of time that the overview and the sources count, and the one that their charts draw."""

from dataclasses import dataclass
from typing import Literal

from parcferme.store.queries.selection import Selection
from parcferme.store.queries.trends import DAY, HOUR, Timeline, decided_between, timeline_to
from parcferme.store.store import Store
from parcferme.web.pages.wording import iso, moment

PeriodName = Literal["day", "week", "month", "all"]
_STEPS = {"day": (HOUR, 24), "week": (DAY, 7), "month": (DAY, 30)}


@dataclass(frozen=True, slots=True)
class Period:
    name: PeriodName
    timeline: Timeline

    @property
    def selection(self) -> Selection:
        return Selection(since=None if self.name == "all" else self.timeline.start)

    @property
    def query(self) -> dict[str, str]:
        """The same selection, for a link."""
        return {} if self.name == "all" else {"since": iso(self.timeline.start)}

    @property
    def unit(self) -> str:
        return "hour" if self.timeline.step == HOUR else "day"

    def label(self, index: int) -> str:
        at = self.timeline.at(index)
        return moment(at if self.timeline.step == HOUR else at.date())

    def tick(self, index: int) -> str:
        at = self.timeline.at(index)
        return f"{at:%H:%M}" if self.timeline.step == HOUR else f"{at.day} {at:%b}"


def period_of(store: Store, name: PeriodName) -> Period:
    """Over all time, charts end at the latest outcome, so that a store at rest still shows its last work."""
    if name != "all":
        return Period(name, timeline_to(store.clock(), *_STEPS[name]))
    first, last = decided_between(store) or (store.clock(),) * 2
    return Period(name, timeline_to(last, *_STEPS["day" if last - first < DAY - HOUR else "month"]))
