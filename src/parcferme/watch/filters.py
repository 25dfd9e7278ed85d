"""From filters as people type them, at the command line or in an address, to a selection."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TypeVar, get_args

from parcferme.formats.addresses import site_named
from parcferme.formats.text import storable
from parcferme.formats.times import in_utc, moment_at, read_moment, utc_now
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.model.reservations import Signal
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import address_in, id_of, masked_address, shown
from parcferme.store.queries.names import Aliases
from parcferme.store.queries.people import could_mean, resolve
from parcferme.store.queries.person import Person
from parcferme.store.queries.records import ids_named
from parcferme.store.queries.search import MOST_QUERY_WORDS
from parcferme.store.queries.selection import ZERO_AT, Selection
from parcferme.store.queries.words import words_of
from parcferme.store.store import Store
from parcferme.watch.aliases import read_aliases

T = TypeVar("T")
Word = TypeVar("Word", bound=StrEnum)
LookUp = Callable[[Store, str, Aliases], tuple[list[Person], str]]
"""Gives who a typed name may be and, unless that is exactly one, what to tell the user."""

NO_SOURCE = "none"
"""Stands for the source of inputs without an address."""
_MOST_VALUES = 100
_RESERVED = {
    spelling.replace("-", "_"): signal
    for signal in ("none", "any", *get_args(Signal))
    for spelling in (signal.removesuffix("=no").removesuffix("-reservation"), signal)
}
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:[-/](0?[1-9]|1[0-2]))?", re.ASCII)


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
    speaker: Sequence[str] | None = None,
    story: Sequence[str] | None = None,
    language: Sequence[str] | None = None,
    reserved: Sequence[str] | None = None,
    search: str | None = None,
    since: str | None = None,
    until: str | None = None,
    published_since: str | None = None,
    published_until: str | None = None,
    kind: str | None = None,
    zero: str | None = None,
    duplicate: str | None = None,
    indeterminate: str | None = None,
) -> Selection:
    """A blank value is no filter. Commas part several values, except in a name. See also `choosing.checked`."""
    return Selection(
        statuses=_members(Status, status, "status"),
        stages=_members(Stage, stage, "stage"),
        reasons=_members(Reason, reason, "reason"),
        sources=_sources(source),
        domains=tuple(_split(domain, "domain")),
        entities=_names(entity, "entity"),
        speakers=_names(speaker, "speaker"),
        stories=tuple(_split(story, "story")),
        languages=tuple(map(_language, _split(language, "language"))),
        reserved=tuple(str(_one_of(_RESERVED, each, "reserved")) for each in _split(reserved, "reserved")),
        text=_searchable(search, "search") if search and search.strip() else None,
        since=_moment(since, "since"),
        until=_moment(until, "until", is_end=True),
        published_since=_moment(published_since, "published_since"),
        published_until=_moment(published_until, "published_until", is_end=True),
        kind=_one_of({"article": "article", "container": "container"}, kind, "kind"),
        zero=_one_of({name: name for name in ZERO_AT}, zero, "zero"),
        duplicate=_one_of(_YES_OR_NO, duplicate, "duplicate"),
        indeterminate=_one_of(_YES_OR_NO, indeterminate, "indeterminate"),
    )


FILTERS = {name: "Sequence" in str(kind) for name, kind in inspect.get_annotations(read_filters).items()}
"""Each filter's name, and whether it takes several values."""
del FILTERS["return"]


def in_whole_store(store: Store, name: str, aliases: Aliases) -> tuple[list[Person], str]:
    meant = resolve(store, name, aliases)
    return meant, "" if len(meant) == 1 else could_mean(store, name, meant)


def identified(
    store: Store, selection: Selection, settings: Settings, look_up: LookUp = in_whole_store
) -> tuple[Selection, list[str]]:
    """`selection` with who its names are, and what the user should be told of them.

    An entity that could be several finds only its own spelling. A speaker that could be several is a `BadFilter`.
    """
    if not (selection.entities or selection.speakers):
        return selection, []
    aliases, people, notices = read_aliases(settings), [], []
    for name in dict.fromkeys((*selection.entities, *selection.speakers)):
        meant, notice = look_up(store, name, aliases)
        if len(meant) == 1:
            people.append((name, meant[0]))
        elif name in selection.speakers and meant:
            raise BadFilter("speaker", f"{notice} Give the full name.")
        elif notice:
            only = " Only articles that give no fuller name were chosen." if meant else ""
            notices.append(notice + only)
    return replace(selection, people=tuple(people)), notices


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


def _sources(values: Sequence[str] | None) -> tuple[str, ...]:
    # A publisher's name may hold a comma itself.
    sites = [*_split(values, "source"), *(value for value in values or () if ", " in value)]
    return tuple("" if site == NO_SOURCE else site_named(site) for site in sites)


def _names(values: Sequence[str] | None, name: str) -> tuple[str, ...]:
    return tuple(_searchable(value, name) for value in _few(values or (), name) if value.strip())


def _language(tag: str) -> str:
    if not (found := _LANGUAGE.fullmatch(tag)):
        raise BadFilter("language", f"{shown(tag)!r} is not a language's code, such as en or hi.")
    return found[1]


def _searchable(text: str, name: str) -> str:
    count = len(words_of(_few([text], name)[0]))
    if not count:
        raise BadFilter(name, f"{shown(text)!r} holds no letter or digit to look for.")
    if count > MOST_QUERY_WORDS and not (name == "search" and address_in(text.strip()) and " " not in text.strip()):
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


def _moment(text: str | None, name: str, *, is_end: bool = False) -> datetime | None:
    """The start of the day, month or year that `text` names, or its end. A time or an age is both."""
    if not text or not text.strip():
        return None
    try:
        return _period(text.strip())[is_end]
    except (ValueError, OverflowError) as error:
        raise BadFilter(name, f"{error}.") from error


def _period(text: str) -> tuple[datetime, datetime]:
    if found := _YEAR_OR_MONTH.fullmatch(text):
        year, last = int(found[1]), int(found[2] or 12)
        return datetime(year, int(found[2] or 1), 1, tzinfo=UTC), datetime(
            year + last // 12, last % 12 + 1, 1, tzinfo=UTC
        )
    if text.lower() in _DAYS_AGO:
        text = str(utc_now().date() - timedelta(days=_DAYS_AGO[text.lower()]))
    try:
        when = read_moment(text)
    except ValueError:
        if not (written := _written_date(text)):
            raise
        when = written
    start = moment_at(when, utc_now())
    return start, start + timedelta(days=isinstance(when, datetime) and ":" not in text)


def _written_date(text: str) -> datetime | None:
    """A date as a page would write it, such as `14 March 2026`."""
    from parcferme.analyse.parse.metadata.moments import Locale, day_of, read_stamp

    readings = read_stamp(f"{text} UTC" if ":" in text else text, Locale())
    if len(readings) > 1:
        either = " or ".join(str(day_of(reading)) for reading in readings)
        raise ValueError(f"{shown(text)!r} could be {either}; write the year first")
    return in_utc(readings[0]) if readings and (isinstance(readings[0], datetime) or ":" not in text) else None
