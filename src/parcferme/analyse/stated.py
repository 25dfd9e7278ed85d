"""What a row states about its article fills the gaps that its page leaves."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from pydantic import JsonValue

from parcferme.analyse.parse.metadata.moments import Locale, day_of, read_stamp
from parcferme.analyse.parse.metadata.names import names_in
from parcferme.analyse.parse.parsed import Parsed
from parcferme.formats.addresses import host_of
from parcferme.formats.text import storable
from parcferme.model.evidence import Found, Indeterminate, Unknown
from parcferme.model.record import FoundMoment, FoundNames, FoundText
from parcferme.model.stated import Cell, Stated, is_blank

_SHOWN_CHARS = 80
_EXCEL_DAYS = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?", re.ASCII)
"""Excel's count of days, for 1954 to 2091. A lower number could be a year."""
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")  # Excel keeps no zone.
_EPOCH = re.compile(r"([3-9]\d{8}|[12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?", re.ASCII)
"""Seconds since 1970, or thousandths, millionths or billionths of one."""
_BETWEEN_AUTHORS = re.compile(r"""[;|\n]|['"], ?['"]|^\[['"]|['"]\]$""")
"""Includes the marks of a list that was saved as text, as pandas does."""


class Unusable(ValueError):
    def __init__(self, why: str, reason: Unknown = Unknown.NO_CLEAR_SIGNAL) -> None:
        super().__init__(why)
        self.reason = reason


def with_stated(parsed: Parsed, stated: Stated) -> tuple[Parsed, tuple[str, ...]]:
    """The article with the row's values, and a note on each that was needed and could not be used."""
    readers: dict[str, tuple[Cell | None, type[Found[Any]], Callable[[JsonValue], object]]] = {
        "published": (stated.published, FoundMoment, stated_moment),
        "authors": (stated.authors, FoundNames, _authors),
        "site_name": (stated.source, FoundText, lambda _: _source(stated)),
    }
    filled: dict[str, Any] = {}
    notes = []
    for name, (cell, found, read) in readers.items():
        own = getattr(parsed.metadata, name)
        if cell is None or (isinstance(own, Found) and own.origin != "url"):
            continue
        try:
            filled[name] = found(state="OBSERVED", value=read(cell.value), origin="user", confidence=1)
        except Unusable as error:
            notes.append(_note(cell, str(error)))
            if isinstance(own, Indeterminate):
                filled[name] = Indeterminate(reason=error.reason)
    if stated.http_status and stated.status_code is None:
        notes.append(_note(stated.http_status, "is not an HTTP status, such as 200 or 404"))
    return replace(parsed, metadata=replace(parsed.metadata, **filled)) if filled else parsed, tuple(notes)


def _note(cell: Cell, why: str) -> str:
    written = str(cell.value)
    shown = written if len(written) <= _SHOWN_CHARS else f"{written[:_SHOWN_CHARS]}…"
    return storable(f'The row\'s {cell.key}, "{shown}", {why}. It was not used, and is kept in extra.')


def stated_moment(value: JsonValue) -> date:
    text = str(value).strip().lstrip("'")
    if _EXCEL_DAYS.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _EXCEL_EPOCH + timedelta(seconds=round(days * 86400))
        return moment.date() if days.is_integer() else moment
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    # The row's author may not write dates as the article's language does, so no locale applies.
    readings = read_stamp(text.removesuffix(".0"), Locale()) if not isinstance(value, list) else ()
    if len(readings) > 1:
        either = " or ".join(str(day_of(reading)) for reading in readings)
        raise Unusable(f"could be {either}: write the year first", Unknown.AMBIGUOUS)
    if not readings:
        raise Unusable("is not a date with a day, a month and a year, such as 2026-03-14")
    return readings[0]


def _authors(value: JsonValue) -> tuple[str, ...]:
    bylines = (byline for text in _texts(value) for byline in _BETWEEN_AUTHORS.split(text) if not is_blank(byline))
    names = tuple(dict.fromkeys(name for byline in bylines for name in names_in(storable(byline), declared=True)))
    if not names:
        raise Unusable("holds no author's name")
    return names


def _texts(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(value.get("name"))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)


def _source(stated: Stated) -> str:
    if not (name := stated.source_name):
        raise Unusable("is not a publisher's name or address")
    return storable((host_of(name) or name).removeprefix("www.") or name)
