"""From typed filters to a selection, with the index and the stories that it reads brought up to date."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from parcferme.engine.stories import group_stories
from parcferme.formats.plurals import counted
from parcferme.settings.schema import Settings
from parcferme.store.queries.records import count_undated
from parcferme.store.queries.search import catch_up, not_indexed
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import find_story, not_grouped
from parcferme.store.store import Store
from parcferme.watch.filters import BadFilter, LookUp, identified, ids_meant, in_whole_store, read_filters

Tell = Callable[[str], object]
"""Takes a notice for the user."""

_WORTH_A_NOTICE = 1000  # Records: a second or two of work.


def choose(
    store: Store, settings: Settings, tell: Tell, names: Sequence[str] | None = None, **filters: Any
) -> Selection:
    """`names` are ids, addresses or paths. Raises `BadFilter`."""
    return prepared(store, settings, tell, replace(read_filters(**filters), ids=ids_meant(store, names or ())))


def prepared(
    store: Store, settings: Settings, tell: Tell, selection: Selection, look_up: LookUp = in_whole_store
) -> Selection:
    if selection.searches:
        update_index(store, tell)
    if selection.stories or selection.entities or selection.speakers:  # A story decides whose a bare surname is.
        update_stories(store, tell)
    selection, notices = checked(store, selection, settings, look_up)
    for notice in notices:
        tell(notice)
    return selection


def checked(
    store: Store, selection: Selection, settings: Settings, look_up: LookUp = in_whole_store
) -> tuple[Selection, list[str]]:
    """`selection` with who its names are, and notices of what it leaves out. It reads the store as it stands."""
    for story in selection.stories:
        if find_story(store, story) is None:
            raise BadFilter("story", f"there is no story {story!r}. `parcferme stories` lists them.")
    selection, notices = identified(store, selection, settings, look_up)
    if (selection.published_since or selection.published_until) and (undated := count_undated(store, selection)):
        notices.append(f"Left out for want of a date of publication: {counted(undated, 'article')}.")
    return selection, notices


def update_index(store: Store, tell: Tell) -> None:
    if (behind := not_indexed(store)) >= _WORTH_A_NOTICE:
        tell(f"Indexing {behind:,} records for search.")
    catch_up(store)
    if behind := not_indexed(store):
        tell(f"Not searched: {behind:,} records that a run has just added.")


def update_stories(store: Store, tell: Tell) -> None:
    if (behind := not_grouped(store)) >= _WORTH_A_NOTICE:
        tell(f"Grouping {behind:,} records into stories.")
    group_stories(store)
