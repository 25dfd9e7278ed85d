"""The brief, as a page."""

from fastapi import Request, Response

from parcferme.briefing.compose import WORDS, compose_brief
from parcferme.web.indexing import records_behind
from parcferme.web.pages.filters import Asked
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.services import InjectedServices

router = page_router()


@router.get("/brief")
def brief_page(services: InjectedServices, request: Request, words: int = WORDS) -> Response:
    store, asked = services.store, Asked.of(request)
    selection, notices = asked.selection(services)
    lines = compose_brief(store, selection, words)
    return page(
        "brief", lines=lines, asked=asked, words=words, notices=notices, behind=records_behind(store, selection)
    )
