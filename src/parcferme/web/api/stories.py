"""Routes for stories and the brief."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from parcferme.briefing.compose import compose_brief
from parcferme.briefing.formats import writer_for
from parcferme.model.evidence import Frozen
from parcferme.model.story import LostReport, Story, StoryChange
from parcferme.store.queries.stories import changes_of, count_stories, list_stories, lost_reports, not_grouped
from parcferme.web.api.errors import Responses, Route, refusals
from parcferme.web.api.queries import BriefQuery, StoriesQuery
from parcferme.web.api.records import attachment
from parcferme.web.pages.story import held_story
from parcferme.web.services import InjectedServices

_BRIEF_TYPES = {"markdown": ("text/markdown", ".md"), "html": ("text/html", ".html"), "text": ("text/plain", ".txt")}
_AS_BRIEF: Responses = {200: {"description": "An attachment.", "content": {t: {} for t, _ in _BRIEF_TYPES.values()}}}

router = APIRouter(route_class=Route)


class Stories(Frozen):
    items: tuple[Story, ...]
    total: int
    """Over all pages."""
    not_grouped: int
    """The store's records that the stories do not show yet."""


class WholeStory(Story):
    lost_reports: tuple[LostReport, ...]
    """Each of `lost`, with the title by which it joined."""
    changes: tuple[StoryChange, ...]


@router.get("/stories")
def get_stories(wanted: Annotated[StoriesQuery, Query()], services: InjectedServices, response: Response) -> Stories:
    """All stories, or those with an article or a lost report that the filters choose."""
    store, (selection, headers) = services.store, wanted.selection(services)
    response.headers.update(headers)
    behind = not_grouped(store)
    found = list_stories(store, selection, order=wanted.order, limit=wanted.limit, offset=wanted.offset)
    return Stories(items=tuple(found), total=count_stories(store, selection), not_grouped=behind)


@router.get("/stories/{id}", responses=refusals(404))
def get_story(id: str, services: InjectedServices) -> WholeStory:
    """One story, with its merges and splits. An id that was merged away gives the story that took it in."""
    store = services.store
    story = held_story(store, id)
    lost, changes = lost_reports(store, story.id), changes_of(store, story.id)
    return WholeStory(**vars(story), lost_reports=tuple(lost), changes=tuple(changes))


@router.get("/brief", response_class=Response, responses=_AS_BRIEF)
def get_brief(wanted: Annotated[BriefQuery, Query()], services: InjectedServices) -> Response:
    """What `parcferme brief` writes. By default, of the last 24 hours that hold anything."""
    selection, headers = wanted.selection(services)
    media_type, suffix = _BRIEF_TYPES[wanted.format]
    headers |= {"Parcferme-Not-Grouped": str(not_grouped(services.store)), **attachment(f"brief{suffix}")}
    text = writer_for(wanted.format)(compose_brief(services.store, selection, wanted.words))
    return Response(text, 200, headers, media_type)
