"""From filters as people type them, at the command line or in an address, to a selection."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from parcferme.formats.addresses import source_of
from parcferme.formats.text import storable
from parcferme.formats.times import moment_at, read_moment, utc_now
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.sources.base.names import address_in, id_of, masked_address, shown
from parcferme.store.queries.records import ids_named
from parcferme.store.queries.search import MOST_QUERY_WORDS
from parcferme.store.queries.selection import ZERO_AT, Selection
from parcferme.store.queries.words import words_of
from parcferme.store.store import Store

T = TypeVar("T")
Word = TypeVar("Word", bound=StrEnum)

NO_SOURCE = "none"
"""Stands for the source of inputs without an address."""
_MOST_VALUES = 100
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class BadFilter(ValueError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def read_filters(
    *,
    status: Sequence[str] | None = None,
    stage: Sequence[str] | None = None,
    reason: Sequence[str] | None = None,
    source: Sequence[str] | None = None,
    domain: Sequence[str] | None = None,
    entity: Sequence[str] | None = None,
    search: str | None = None,
    since: str | None = None,
    until: str | None = None,
    kind: str | None = None,
    zero: str | None = None,
    duplicate: str | None = None,
    indeterminate: str | None = None,
) -> Selection:
    """A blank value is no filter. Commas part several values, except in an entity's name."""
    return Selection(
        statuses=_members(Status, status, "status"),
        stages=_members(Stage, stage, "stage"),
        reasons=_members(Reason, reason, "reason"),
        sources=tuple(map(_source, _split(source, "source"))),
        domains=tuple(_split(domain, "domain")),
        entities=tuple(_searchable(name, "entity") for name in _few(entity or (), "entity") if name.strip()),
        text=_searchable(search, "search") if search and search.strip() else None,
        since=_moment(since, "since"),
        until=_moment(until, "until", whole_day=True),
        kind=_one_of({"article": "article", "container": "container"}, kind, "kind"),
        zero=_one_of({name: name for name in ZERO_AT}, zero, "zero"),
        duplicate=_one_of(_YES_OR_NO, duplicate, "duplicate"),
        indeterminate=_one_of(_YES_OR_NO, indeterminate, "indeterminate"),
    )


def ids_of(store: Store, name: str) -> list[str]:
    """Of a mistyped address, the ledger keeps only the masked name."""
    input_id = id_of(name.replace("\0", "\ufffd"))
    found = ids_named(store, storable(name), input_id)
    return found if found or address_in(name) else ids_named(store, storable(masked_address(name)), input_id)


def ids_meant(store: Store, names: Sequence[str]) -> tuple[str, ...]:
    """Each name is a record's id, a row's own id, an address or a path."""
    ids: list[str] = []
    for name in names:
        if not (found := ids_of(store, name)):
            raise BadFilter("inputs", f"the store has never seen {shown(name)!r}.")
        ids += found
    return tuple(ids)


def _few(values: Sequence[str], name: str) -> Sequence[str]:
    if len(values) > _MOST_VALUES:
        raise BadFilter(name, f"{len(values):,} values are more than the limit of {_MOST_VALUES}.")
    if any(storable(value) != value for value in values):
        raise BadFilter(name, "it holds a NUL, or bytes that are not text.")
    return values


def _split(values: Sequence[str] | None, name: str) -> Sequence[str]:
    return _few([part.strip().lower() for value in values or () for part in value.split(",") if part.strip()], name)


def _source(site: str) -> str:
    return "" if site == NO_SOURCE else source_of(site if "://" in site else f"http://{site}") or site


def _searchable(text: str, name: str) -> str:
    count = len(words_of(_few([text], name)[0]))
    if not count:
        raise BadFilter(name, f"{shown(text)!r} holds no letter or digit to look for.")
    if count > MOST_QUERY_WORDS:
        raise BadFilter(name, f"{count:,} words are more than the limit of {MOST_QUERY_WORDS}.")
    return text.strip()


def _one_of(known: Mapping[str, T], value: str | None, name: str) -> T | None:
    if not value or not value.strip():
        return None
    try:
        return known[value.strip().lower().replace("-", "_")]
    except KeyError as error:
        raise BadFilter(name, f"{shown(value)!r} is not one of: {', '.join(known)}.") from error


def _members(words: type[Word], values: Sequence[str] | None, name: str) -> tuple[Word, ...]:
    known = {spelling.lower(): word for word in words for spelling in (word.value, word.name)}
    try:
        return tuple(known[value.replace("-", "_")] for value in _split(values, name))
    except KeyError as error:
        raise BadFilter(name, f"{error} is not one of: {', '.join(word.name.lower() for word in words)}.") from error


def _moment(text: str | None, name: str, *, whole_day: bool = False) -> datetime | None:
    if not text:
        return None
    try:
        when = read_moment(text)
        is_bare_date = isinstance(when, datetime) and ":" not in text
        return moment_at(when, utc_now()) + timedelta(days=whole_day and is_bare_date)
    except (ValueError, OverflowError) as error:
        raise BadFilter(name, f"{error}.") from error
