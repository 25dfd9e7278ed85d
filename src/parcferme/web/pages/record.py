"""One record: the article beside its sheet, or what went wrong."""

from itertools import islice
from typing import Annotated

from fastapi import Query, Response
from starlette.exceptions import HTTPException

from parcferme.model.evidence import Entity, Found, Span
from parcferme.model.record import Record
from parcferme.sources.base.names import shown
from parcferme.store.blobs.base import BlobDamaged
from parcferme.store.queries.provenance import InputState, known
from parcferme.store.queries.stories import find_story, story_ids
from parcferme.web.pages.marking import marked
from parcferme.web.pages.matches import matches
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.raw_bytes import pruned_bytes, raw_bytes
from parcferme.web.services import InjectedServices

MOST_ENTITIES = 200
RAW_CHARS_SHOWN = 200_000
_MOST_MATCHES = 200

router = page_router()


@router.get("/records/{record_id}")
def record_page(
    services: InjectedServices,
    record_id: str,
    q: Annotated[str, Query(max_length=1000)] = "",
    span: Annotated[str, Query(pattern=r"^(\d{1,9}-\d{1,9})?$")] = "",
    whole: bool = False,
    retried: bool = False,
) -> Response:
    facts = find(services, record_id)
    record = facts.record
    if record is None:
        return page("unrecorded", known=facts)
    text = record.article.text if record.article else ""
    entities = (record.assessment.entities.value or ()) if record.assessment else ()
    most_named = sorted(entities, key=lambda entity: -len(entity.mentions))[:MOST_ENTITIES]
    evidence = _evidence(record, most_named) | {"search": list(islice(matches(text, q), _MOST_MATCHES))}
    start, _, end = span.partition("-")
    # A link names a span, which is marked only while it is still a point: a correction may have moved the text.
    is_linked = bool(span) and [(int(start), int(end))] in evidence.values()
    evidence["linked"] = [(int(start), int(end))] if is_linked else []
    story_id = story_ids(services.store, [record.id]).get(record.id)
    return page(
        "record" if record.sheet else "failure",
        record=record,
        known=facts,
        pruned=pruned_bytes(services.store, facts),
        entities=most_named,
        evidence=evidence,
        paragraphs=marked(text, evidence, whole=whole),
        story=find_story(services.store, story_id) if story_id else None,
        has_moved=bool(span) and not is_linked,
        q=q,
        retried=retried,
    )


@router.get("/records/{record_id}/raw")
def raw_page(services: InjectedServices, record_id: str, sha256: str | None = None) -> Response:
    from w3lib.encoding import html_to_unicode

    facts = find(services, record_id)
    try:
        found = raw_bytes(services.store, facts, sha256)
    except BlobDamaged as error:
        raise HTTPException(410, f"{error} `parcferme verify` lists all that are lost or damaged.") from error
    encoding, text = html_to_unicode(found.content_type, found.body)
    start = text[:RAW_CHARS_SHOWN]
    return page("raw", record=facts.record, found=found, encoding=encoding, text=start, left_out=len(text) - len(start))


def find(services: InjectedServices, record_id: str) -> InputState:
    if record_id.isprintable() and (facts := known(services.store, record_id)):
        return facts
    raise HTTPException(404, f"The store holds no input with the id {shown(record_id)!r}.")


def _evidence(record: Record, entities: list[Entity]) -> dict[str, list[Span]]:
    """By the key that ties a choice in the sheet to its segments of the text."""
    fields = (pair for part in (record.article, record.sheet, record.assessment) if part for pair in vars(part).items())
    points = record.sheet.information_points if record.sheet else ()
    return {
        **{name: sorted(field.evidence) for name, field in fields if isinstance(field, Found)},
        **{f"p{index}": [(point.start, point.end)] for index, point in enumerate(points)},
        **{f"e{index}": sorted(entity.mentions) for index, entity in enumerate(entities)},
    }
