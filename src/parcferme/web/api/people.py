"""Routes for people and their quotations. A name is a parameter, because it may hold a slash."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO, cast

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import JsonValue
from starlette.exceptions import HTTPException

from parcferme.exports.layout import ExportPlan
from parcferme.exports.people import write_quotations
from parcferme.formats.masking import masked
from parcferme.model.evidence import Frozen
from parcferme.store.queries.people import could_mean, count_person, list_people, quotations_of, resolve
from parcferme.store.queries.person import Person
from parcferme.store.queries.search import not_indexed
from parcferme.watch.aliases import read_aliases
from parcferme.web.api.errors import Route, refusals
from parcferme.web.api.queries import PeopleQuery, QuotationsExportQuery, QuotationsQuery
from parcferme.web.api.records import AS_EXPORT, attachment
from parcferme.web.services import InjectedServices, Services

_CHUNK_BYTES = 1024 * 1024

log = logging.getLogger("parcferme")
router = APIRouter(route_class=Route)


class CountedPerson(Frozen):
    name: str
    kind: str
    names: tuple[str, ...]
    articles: int
    quotations: int


class People(Frozen):
    items: tuple[CountedPerson, ...]
    not_indexed: int


class Quotations(Frozen):
    person: CountedPerson
    items: tuple[dict[str, JsonValue], ...]
    """As `parcferme people NAME --json` prints them."""
    total: int
    not_indexed: int


@router.get("/people")
def get_people(wanted: Annotated[PeopleQuery, Query()], services: InjectedServices, response: Response) -> People:
    """The people and organisations that the most of the chosen articles name."""
    store, aliases, (selection, headers) = services.store, read_aliases(services.settings), wanted.selection(services)
    response.headers.update(headers)
    behind = not_indexed(store)
    if wanted.name.strip():
        found = [count_person(store, each, selection) for each in resolve(store, wanted.name, aliases)[: wanted.limit]]
    else:
        found = list_people(store, selection, aliases, limit=wanted.limit)
    return People(items=tuple(CountedPerson(**each.to_dict()) for each in found), not_indexed=behind)


@router.get("/quotations", responses=refusals(404))
def get_quotations(
    wanted: Annotated[QuotationsQuery, Query()], services: InjectedServices, response: Response
) -> Quotations:
    """One speaker's quotations, the latest published first, each with its record and span."""
    store, (selection, headers) = services.store, wanted.selection(services)
    response.headers.update(headers)
    behind, person = not_indexed(store), _one_person(services, wanted.name)
    found = quotations_of(store, person, selection, limit=wanted.limit, offset=wanted.offset)
    counted = CountedPerson(**count_person(store, person, selection).to_dict())
    items = tuple(each.to_dict() for each in found)
    return Quotations(person=counted, items=items, total=counted.quotations, not_indexed=behind)


@router.get("/quotations/export", response_class=Response, responses=AS_EXPORT | refusals(404))
def export_quotations(wanted: Annotated[QuotationsExportQuery, Query()], services: InjectedServices) -> Response:
    """All of one speaker's quotations, as a file."""
    format = ExportPlan(wanted.format).format  # A plan refuses a format whose library is not installed.
    selection, headers = wanted.selection(services)
    headers |= {"Parcferme-Not-Indexed": str(not_indexed(services.store)), **attachment(f"quotations{format.suffix}")}
    person = _one_person(services, wanted.name)
    with ExitStack() as on_error:
        file = cast(BinaryIO, on_error.enter_context(TemporaryFile(prefix="parcferme-quotations-")))
        for notice in write_quotations(person.name, quotations_of(services.store, person, selection), file, format):
            log.warning("Export: %s", notice)
        on_error.pop_all()
    return StreamingResponse(_read_and_close(file), 200, headers, format.media_type)


def _one_person(services: Services, name: str) -> Person:
    meant = resolve(services.store, name, read_aliases(services.settings))
    if len(meant) != 1:
        raise HTTPException(400 if meant else 404, masked(could_mean(services.store, name, meant)))
    return meant[0]


def _read_and_close(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
