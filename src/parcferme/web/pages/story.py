"""One story: its reports side by side, its timeline, and the reports that were lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fastapi import Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from parcferme.briefing.story import has_correction_notice
from parcferme.model.record import Record
from parcferme.model.story import LostReport, Story, StoryChange
from parcferme.sources.base.names import shown
from parcferme.store.queries.corrections import corrected_at
from parcferme.store.queries.stories import changes_of, find_story, lost_reports
from parcferme.store.queries.story_reports import headline_reports, placings, records_by_id
from parcferme.store.store import Store
from parcferme.web.pages.paging import PageNumber, Paging
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.pages.search import export_formats
from parcferme.web.services import InjectedServices

REPORTS_PER_PAGE = 24
MOST_LOST = 50
_MOST_NAMES = 10

router = page_router()


@dataclass(frozen=True, slots=True)
class Report:
    record: Record
    site: str
    at: datetime
    changed_at: datetime | None
    """When a refetch found another text."""
    has_notice: bool
    """Whether its text says that it was corrected."""


@dataclass(frozen=True, slots=True)
class Event:
    at: datetime
    kind: Literal["report", "corrected", "withdrawn", "lost", "change"]
    about: Report | LostReport | StoryChange


@router.get("/stories/{story_id}")
def story_page(services: InjectedServices, story_id: str, number: PageNumber = 1) -> Response:
    store = services.store
    story = held_story(store, story_id)
    if story.id != story_id:
        return RedirectResponse(f"/stories/{story.id}", 303)
    paging = Paging(number, REPORTS_PER_PAGE, len(story.articles))
    reports, lost = _reports(store, story.articles[paging.shown]), lost_reports(store, story.id)[:MOST_LOST]
    headline = next(iter(records_by_id(store, headline_reports(store, [story.id]).values()).values()), None)
    events = sorted(_events(reports, lost, changes_of(store, story.id)), key=lambda event: event.at)
    return page(
        "story",
        story=story,
        language=headline.article.language.value if headline and headline.article else None,
        reports=reports,
        names=_most_named(reports),
        lost=lost,
        failures=records_by_id(store, [each.id for each in lost]),
        events=events,
        paging=paging,
        formats=export_formats(),
    )


def held_story(store: Store, story_id: str) -> Story:
    if story := find_story(store, story_id):
        return story
    raise HTTPException(404, f"The store holds no story with the id {shown(story_id)!r}.")


def _reports(store: Store, ids: Sequence[str]) -> list[Report]:
    records, placed, changed = records_by_id(store, ids), placings(store, ids), corrected_at(store, ids)
    # A run may have replaced a sheet with a failure since the story was grouped.
    sheets = [records[name] for name in ids if name in placed and name in records and records[name].sheet]
    return [
        Report(each, placed[each.id].site, placed[each.id].at, changed.get(each.id), has_correction_notice(each))
        for each in sheets
    ]


def _events(reports: Sequence[Report], lost: Sequence[LostReport], changes: Sequence[StoryChange]) -> Iterator[Event]:
    for report in reports:
        yield Event(report.at, "report", report)
        if report.changed_at:
            yield Event(report.changed_at, "corrected", report)
        if report.record.withdrawn:
            yield Event(report.record.withdrawn.noticed_at, "withdrawn", report)
    yield from (Event(each.at, "lost", each) for each in lost)
    yield from (Event(each.at, "change", each) for each in changes[-MOST_LOST:])


def _most_named(reports: Sequence[Report]) -> list[str]:
    """People and organisations."""
    mentions: Counter[str] = Counter()
    for assessment in filter(None, (report.record.assessment for report in reports)):
        for entity in assessment.entities.value or ():
            if entity.kind in ("person", "organisation"):
                mentions[entity.name] += len(entity.mentions)
    return [name for name, _ in mentions.most_common(_MOST_NAMES)]
