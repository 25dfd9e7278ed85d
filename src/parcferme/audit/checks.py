"""What is wrong with one record."""

import re
from collections.abc import Iterator, Mapping

from pydantic import ValidationError

from parcferme.audit.fields import POINTS, Field
from parcferme.audit.flaws import Flaw, FlawKind
from parcferme.audit.placeholders import fields_pointed_at, has_content, is_instruction
from parcferme.audit.vocabulary import plain_key, word_lists
from parcferme.model.reasons import Reason
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

LABELS = ("domain", "type")
VERDICTS = ("stance", "purpose", "time_sensitivity", "source_quality")

_OUR_COLUMNS = {"raw_sha256", "text_chars", "filled_fields"}
"""A row of our own table has passed the verdict, and its points are the article's own sentences."""
_OUR_REASONS = frozenset(map(plain_key, Reason))
_HOST = re.compile(r"(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}")
"""A `domain` that holds a host name is the article's site, and is not checked as a label."""


def supported(fields: Mapping[str, Field]) -> set[str]:
    """The labels that have an origin here, the verdicts that have evidence, and the points if they have a place."""
    labels = {name for name in LABELS if name in fields and has_content(list(fields[name].origins))}
    verdicts = {name for name in VERDICTS if name in fields and has_content([*fields[name].evidence], numbers=True)}
    return labels | verdicts | (fields.keys() & {POINTS})


def is_explained_failure(fields: Mapping[str, Field]) -> bool:
    """Whether the record declares a failure and gives a reason."""
    why = [fields[name].value for name in ("error", "reason") if name in fields]
    if ("status" in fields and has_content(fields["status"].value)) or _says_failed(fields):
        return _says_failed(fields) and any(map(_explains, why))
    return "error" in fields and _explains(fields["error"].value)


def flaws_in(
    record: Mapping[str, object], fields: Mapping[str, Field], settings: Settings, *, strict: bool, needs_points: bool
) -> Iterator[Flaw]:
    content = fields.get(POINTS) or (None if needs_points else fields.get("summary"))
    empty = not (content and has_content(content.value))
    if empty and not is_explained_failure(fields):
        message = f"There is no real {'information point' if needs_points or POINTS in fields else 'point or summary'}"
        message += ", and the failure gives no reason." if _says_failed(fields) else ", yet no failure is declared."
        yield Flaw(FlawKind.HOLLOW, content.key if content else POINTS, content.value if content else None, message)
    elif POINTS not in fields and not is_explained_failure(fields):
        yield Flaw(FlawKind.HOLLOW, POINTS, None, "There is no information point, unlike in other records.", POINTS)
    if is_our_own(record):
        yield from own_flaws(record)
        return
    if not (empty or is_explained_failure(fields) or record.keys() >= _OUR_COLUMNS):
        yield from _content_flaws(record, fields, settings)
    for name in LABELS:
        label = fields.get(name)
        if label and has_content(label.value) and not _HOST.fullmatch(str(label.value)):
            yield from _unsupported(FlawKind.NO_ORIGIN, name, label, "origin", empty=empty, strict=strict)
    for name in VERDICTS:
        if (verdict := fields.get(name)) and has_content(verdict.value, numbers=True):
            yield from _unsupported(FlawKind.NO_EVIDENCE, name, verdict, "evidence", empty=empty, strict=strict)
    if empty and (entities := fields.get("entities")) and has_content(entities.value):
        yield from _unsupported(FlawKind.NO_EVIDENCE, "entities", entities, "evidence", empty=empty, strict=strict)
    yield from _dangling(fields)


def is_our_own(record: Mapping[str, object]) -> bool:
    return record.get("schema") == 1 and record.keys() >= {"status", "counts", "attempts"}


def _content_flaws(record: Mapping[str, object], fields: Mapping[str, Field], settings: Settings) -> Iterator[Flaw]:
    # These load the models, which an audit of our own records does not need.
    from parcferme.audit.facts.compare import fact_flaws
    from parcferme.audit.source import Source, read_source
    from parcferme.audit.wording import wording_flaw

    source = read_source(record, fields, settings)
    if isinstance(source, Flaw):
        yield source
    if about := wording_flaw(fields, source.text if isinstance(source, Source) else None):
        yield about
    elif isinstance(source, Source):
        yield from fact_flaws(fields, source)


def _says_failed(fields: Mapping[str, Field]) -> bool:
    return "status" in fields and plain_key(str(fields["status"].value)) in word_lists("fields")["other"]["failed"]


def _explains(why: object) -> bool:
    """Whether `why` is a real reason. "not found" and "empty" count here, though elsewhere they are placeholders."""
    said = plain_key(str(why))
    is_code = said in _OUR_REASONS or re.fullmatch(r"[45]\d\d|\w*(notfound|empty|nocontent|notext)", said[:80])
    return has_content(why) or bool(is_code)


def own_flaws(record: Mapping[str, object]) -> Iterator[Flaw]:
    try:
        Record.from_dict(record)
    except ValidationError as error:
        for detail in error.errors():
            message = detail["msg"].removeprefix("Value error, ")
            place = ".".join(map(str, detail["loc"])) or None
            value = detail["input"] if place and detail["type"] != "missing" else None
            yield Flaw(FlawKind.INVALID, place, value, f"It breaks parcferme's schema: {message}.")


def _unsupported(kind: FlawKind, name: str, field: Field, needed: str, *, empty: bool, strict: bool) -> Iterator[Flaw]:
    places = [*field.evidence, *(field.origins if kind is FlawKind.NO_ORIGIN else ())]
    if has_content(list(field.evidence), numbers=True):
        return
    # An origin names who judged, but is no evidence. It is enough only if the record has real content.
    if has_content(list(field.origins)) and (kind is FlawKind.NO_ORIGIN or not (empty or strict)):
        return
    if empty:
        yield Flaw(kind, field.key, field.value, f"It has no {needed}, and the record has no content to bear it out.")
    elif places or strict:
        yield Flaw(kind, field.key, field.value, f"Its {needed} is left empty." if places else f"It has no {needed}.")
    else:
        yield Flaw(kind, field.key, field.value, f"It has no {needed}, unlike in other records of this file.", name)


def _dangling(fields: Mapping[str, Field]) -> Iterator[Flaw]:
    for name in ("notes", "entities", "summary", *LABELS, *VERDICTS):
        for text in _texts(fields[name].value) if name in fields else ():
            if name != "notes" and not is_instruction(text):
                continue
            absent = [
                target
                for target in fields_pointed_at(text)
                if target != name and not (target in fields and has_content(fields[target].value))
            ]
            # "Find the entities in the points above" asks for entities; it does not claim that there are some.
            if POINTS in fields_pointed_at(text) and "entities" in absent:
                absent.remove("entities")
            if absent:
                message = f"It points at {' and '.join(absent)}, which the record does not hold."
                yield Flaw(FlawKind.DANGLING, fields[name].key, text, message)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
