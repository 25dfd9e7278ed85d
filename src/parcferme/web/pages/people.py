"""Who is in the news, and one person's quotations by date."""

from datetime import date, datetime
from itertools import groupby

from fastapi import Request, Response

from parcferme.formats.masking import masked
from parcferme.store.queries.people import Quotation, could_mean, count_person, list_people, quotations_of, resolve
from parcferme.store.queries.person import Person
from parcferme.store.queries.search import not_indexed
from parcferme.watch.aliases import read_aliases
from parcferme.web.pages.filters import Asked
from parcferme.web.pages.paging import PageNumber, Paging
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.pages.search import export_formats
from parcferme.web.pages.wording import utc_if_zoned
from parcferme.web.services import InjectedServices, Services

PEOPLE_SHOWN = 30
QUOTATIONS_PER_PAGE = 30

router = page_router()


@router.get("/people")
def people_page(services: InjectedServices, request: Request, name: str = "", number: PageNumber = 1) -> Response:
    store, asked, name = services.store, Asked.of(request), masked(name).strip()
    aliases = read_aliases(services.settings)
    meant = resolve(store, name, aliases) if name else []
    if len(meant) == 1:
        return _person_page(services, meant[0], asked, number)
    selection, notices = asked.selection(services)
    if name:
        found = [count_person(store, person, selection) for person in meant]
        notices.append(could_mean(store, name, meant))
    else:
        found = list_people(store, selection, aliases, limit=PEOPLE_SHOWN)
    values = {"people": found, "name": name, "asked": asked, "notices": notices, "behind": not_indexed(store)}
    return page("people", 404 if name and not meant else 200, **values)


def _person_page(services: Services, person: Person, asked: Asked, number: int) -> Response:
    store, (selection, notices) = services.store, asked.selection(services)
    counts = count_person(store, person, selection)
    paging = Paging(number, QUOTATIONS_PER_PAGE, counts.quotations)
    found = quotations_of(store, person, selection, limit=paging.size, offset=paging.offset)
    return page(
        "person",
        person=person,
        counts=counts,
        days=[(day, list(same)) for day, same in groupby(found, _day)],
        paging=paging,
        asked=asked,
        notices=notices,
        behind=not_indexed(store),
        formats=export_formats(),
    )


def _day(quotation: Quotation) -> date | None:
    published = utc_if_zoned(quotation.published) if quotation.published else None
    return published.date() if isinstance(published, datetime) else published
