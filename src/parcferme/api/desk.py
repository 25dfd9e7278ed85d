"""The functions that read a store: its records, stories, people and brief. Each takes the commands' filters."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any

from parcferme.briefing.compose import WORDS, compose_brief
from parcferme.briefing.formats import writer_for
from parcferme.model.record import Record
from parcferme.model.story import Story
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings
from parcferme.store.queries.people import could_mean, list_people, quotations_of, resolve
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import list_stories
from parcferme.store.store import Store, open_store
from parcferme.watch.aliases import read_aliases
from parcferme.watch.choosing import choose, update_index, update_stories
from parcferme.watch.filters import FILTERS, BadFilter

Place = str | os.PathLike[str] | None

log = logging.getLogger("parcferme")


def records(store: Place = None, **filters: object) -> Iterator[Record]:
    """The current records, failures included, in order of admission."""
    with _chosen(store, filters) as (opened, selection, _):
        yield from selected_records(opened, selection)


def stories(store: Place = None, **filters: object) -> list[Story]:
    """The stories with a report that the filters choose, those with the most independent sources first."""
    with _chosen(store, filters) as (opened, selection, _):
        update_stories(opened, log.info)
        return list_stories(opened, selection)


def brief(store: Place = None, *, format: str = "markdown", words: int = WORDS, **filters: object) -> str:
    """One page on the top stories and on what was lost, as `markdown`, `html` or `text`."""
    write = writer_for(format)
    with _chosen(store, filters) as (opened, selection, _):
        update_stories(opened, log.info)
        return write(compose_brief(opened, selection, words))


def people(store: Place = None, *, limit: int = 50, **filters: object) -> list[dict[str, Any]]:
    """The people and organisations that the most articles name."""
    if not isinstance(limit, int) or limit < 1:
        raise ValueError(f"limit must be a whole number above 0, not {limit!r}")
    with _chosen(store, filters, indexed=True) as (opened, selection, settings):
        aliases = read_aliases(settings)
        return [person.to_dict() for person in list_people(opened, selection, aliases, limit=limit)]


def quotations(name: str, store: Place = None, **filters: object) -> list[dict[str, Any]]:
    """What one person or organisation said, the latest first. Raises `ValueError` unless the name means just one."""
    if not isinstance(name, str):
        raise TypeError(f"name must be a str, not {type(name).__name__}")
    with _chosen(store, filters, indexed=True) as (opened, selection, settings):
        meant = resolve(opened, name, read_aliases(settings))
        if len(meant) != 1:
            raise ValueError(could_mean(opened, name, meant))
        return [quotation.to_dict() for quotation in quotations_of(opened, meant[0], selection)]


@contextmanager
def _chosen(
    store: Place, given: Mapping[str, object], *, indexed: bool = False
) -> Iterator[tuple[Store, Selection, Settings]]:
    filters = {name: _as_typed(name, value) for name, value in given.items() if name != "aliases"}
    settings = load_settings({"store": store, "aliases": given.get("aliases")})
    with open_store(settings) as opened:
        if indexed:
            update_stories(opened, log.info)
            update_index(opened, log.info)
        try:
            selection = choose(opened, settings, log.warning, **filters)
        except BadFilter as error:
            raise ValueError(f"{error.name}: {error}") from error
        yield opened, selection, settings


def _as_typed(name: str, value: object) -> Any:
    """A filter's value as it would stand on the command line."""
    if name not in FILTERS:
        raise TypeError(f"{name!r} is not a filter. The filters are: {', '.join(FILTERS)}")
    match value:
        case None:
            return None
        case timedelta():
            text = f"{value / timedelta(hours=1):.6f}h"
        case str() | date() | int():
            text = str(value)
        case Iterable() if FILTERS[name] and not isinstance(value, bytes):
            return [str(each) for each in value]
        case _:
            raise TypeError(f"{name} must be a str{' or a list' if FILTERS[name] else ''}, not {type(value).__name__}")
    return [text] if FILTERS[name] else text
