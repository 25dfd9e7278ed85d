"""The stretch of time that the overview and the sources count and draw."""

from dataclasses import dataclass
from math import ceil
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
        step = self.timeline.step
        return "hour" if step == HOUR else "day" if step == DAY else f"{step.days} days"

    @property
    def span(self) -> str:
        line = self.timeline
        last = line.at(line.length) - min(line.step, DAY)
        return f"{self.label(0)} to {moment(last if line.step == HOUR else last.date())}"

    def label(self, index: int) -> str:
        at = self.timeline.at(index)
        return moment(at if self.timeline.step == HOUR else at.date())

    def tick(self, index: int) -> str:
        at = self.timeline.at(index)
        return f"{at:%H:%M}" if self.timeline.step == HOUR else f"{at.day} {at:%b}"


def period_of(store: Store, name: PeriodName) -> Period:
    """Over all time, charts run from the first outcome to the latest, so that they agree with the counts."""
    if name != "all":
        return Period(name, timeline_to(store.clock(), *_STEPS[name]))
    first, last = decided_between(store) or (store.clock(),) * 2
    if last - first < DAY - HOUR:
        return Period(name, timeline_to(last, *_STEPS["day"]))
    days, (_, steps) = (last.date() - first.date()).days + 1, _STEPS["month"]
    return Period(name, timeline_to(last, ceil(days / steps) * DAY, steps))
