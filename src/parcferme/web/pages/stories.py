"""The stories of a day, or of a search."""

from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import Query, Request, Response

from parcferme.model.record import Status
from parcferme.store.queries.listing import record_page, waiting_page
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import Order, count_stories, list_stories
from parcferme.store.queries.story_reports import day_read, headline_reports, records_by_id, whole_day
from parcferme.store.store import Store
from parcferme.store.writes.alerts import open_alerts
from parcferme.store.writes.canaries import latest_canary
from parcferme.web.indexing import records_behind
from parcferme.web.pages.filters import Asked
from parcferme.web.pages.overview import is_empty
from parcferme.web.pages.paging import PageNumber, Paging
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.services import InjectedServices

STORIES_PER_PAGE = 20

router = page_router()


@router.get("/")
@router.get("/stories")
def stories_page(
    services: InjectedServices,
    request: Request,
    day: Annotated[date | None, Query(gt=date.min, lt=date.max)] = None,
    order: Order = "sources",
    number: PageNumber = 1,
) -> Response:
    store, asked, canary = services.store, Asked.of(request), latest_canary(services.store)
    selection, notices = asked.selection(services)
    is_latest = day is None and not asked.given
    if is_latest:
        day = day_read(store, selection)
        if day is None and is_empty(store):
            return page("welcome", settings=services.settings, canary=canary)
    earlier, later = _days_around(store, selection, day, is_latest) if day else (None, None)
    if day:
        selection = _on_day(selection, day)
    paging = Paging(number, STORIES_PER_PAGE, count_stories(store, selection))
    found = list_stories(store, selection, order=order, limit=paging.size, offset=paging.offset)
    headlines = headline_reports(store, [story.id for story in found])
    reports = records_by_id(store, headlines.values())
    # Failures after the last sheet belong on the front page too: they are why there is no later day.
    lost = replace(selection, statuses=(Status.FAILED,), until=None if is_latest else selection.until)
    return page(
        "stories",
        stories=found,
        headlines={story: reports[report] for story, report in headlines.items() if report in reports},
        paging=paging,
        asked=asked,
        order=order,
        day=day,
        today=store.clock().date(),
        notices=notices,
        is_latest=is_latest,
        earlier=earlier,
        later=later,
        failed=0 if asked.given else record_page(store, lost, limit=1).total,
        waiting=waiting_page(store, Selection(), limit=1).total,
        behind=records_behind(store, selection),
        alerts=len(open_alerts(store)),
        canary=canary,
    )


def _on_day(selection: Selection, day: date) -> Selection:
    start, end = whole_day(day)
    return replace(selection, since=max(start, selection.since or start), until=min(end, selection.until or end))


def _days_around(store: Store, selection: Selection, day: date, is_latest: bool) -> tuple[date | None, date | None]:
    start, end = whole_day(day)
    earlier = day_read(store, replace(selection, until=start))
    return earlier, None if is_latest else day_read(store, replace(selection, since=end), earliest=True)
