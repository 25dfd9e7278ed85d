"""The options by which commands choose stored records."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parcferme.cli.groups import Group
from parcferme.cli.options import optional
from parcferme.cli.terminal import say
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings

if TYPE_CHECKING:
    from parcferme.store.queries.selection import Selection
    from parcferme.store.store import Store

_WORTH_A_NOTICE = 1000  # Records: about a second of indexing.


Names = Annotated[list[str] | None, typer.Argument(metavar="INPUT", help="Record ids, URLs or paths. [default: all]")]
_OPTIONS = {
    "names": Names,
    "status": optional(list[str], "--status", "STATUS", "ok, suspect or failed."),
    "stage": optional(list[str], "--stage", "STAGE", "Only faults at this stage."),
    "reason": optional(list[str], "--reason", "REASON", "Only faults with this reason."),
    "source": optional(list[str], "--source", "SITE", "Only this registered domain, or this source of rows."),
    "domain": optional(list[str], "--domain", "LABEL", "Only this domain, such as f1."),
    "entity": optional(list[str], "--entity", "NAME", "Only with this entity, by any of its names."),
    "speaker": optional(list[str], "--speaker", "NAME", "Only with a quotation of this person or organisation."),
    "aliases": optional(str, "--aliases", "FILE", "Other names for --entity and --speaker: CSV, XLSX or TOML."),
    "story": optional(list[str], "--story", "ID", "Only this story's articles and lost reports."),
    "language": optional(list[str], "--language", "CODE", "Only in this language, such as hi."),
    "reserved": optional(list[str], "--reserved", "SIGNAL", "none, any, tdm, noai, ai-input, ai-train or search."),
    "since": optional(str, "--since", "WHEN", "Only outcomes from this date on, or this recent: 2d."),
    "until": optional(str, "--until", "WHEN", "Only outcomes up to and on this date."),
    "published_since": optional(str, "--published-since", "WHEN", "Only articles published from this date on."),
    "published_until": optional(str, "--published-until", "WHEN", "Only articles published up to and on this date."),
    "search": optional(str, "--search", "WORDS", 'Only with all these words and "phrases", or this address or id.'),
}
Filters = Annotated[Mapping[str, Any], Group(_OPTIONS, dict)]
FiltersAlone = Annotated[Mapping[str, Any], Group({name: _OPTIONS[name] for name in list(_OPTIONS)[1:]}, dict)]
"""Without INPUT, for a command that has an argument of its own."""


def selection_of(store: "Store", filters: Filters) -> "Selection":
    """First brings up to date the index and the stories that the filters read."""
    from parcferme.store.queries.records import count_undated
    from parcferme.watch.filters import BadFilter, identified, ids_meant, read_filters

    try:
        selection = read_filters(**{name: value for name, value in filters.items() if name not in ("names", "aliases")})
        selection = replace(selection, ids=ids_meant(store, filters.get("names") or ()))
        if selection.searches:
            index_with_notice(store)
        if selection.stories or selection.entities or selection.speakers:
            _check_stories(store, selection.stories)
        if selection.entities or selection.speakers:
            selection, notices = identified(store, selection, alias_settings(filters))
            for notice in notices:
                say(notice)
    except BadFilter as error:
        option = None if error.name == "inputs" else f"--{error.name.replace('_', '-')}"
        raise typer.BadParameter(str(error), param_hint=option) from error
    if (selection.published_since or selection.published_until) and (undated := count_undated(store, selection)):
        say(f"Left out for want of a date of publication: {undated:,} articles.")
    return selection


def alias_settings(filters: Filters) -> Settings:
    return load_settings({"aliases": filters.get("aliases")})


def index_with_notice(store: "Store") -> None:
    from parcferme.store.queries.search import catch_up, not_indexed

    if (behind := not_indexed(store)) >= _WORTH_A_NOTICE:
        say(f"Indexing {behind:,} records for search.")
    catch_up(store)
    if behind := not_indexed(store):
        say(f"Not searched: {behind:,} records that a run has just added.")


def _check_stories(store: "Store", ids: tuple[str, ...]) -> None:
    """Groups what is new, since a story also decides whose a bare surname is."""
    from parcferme.cli.stories import group_with_notice
    from parcferme.store.queries.stories import find_story

    group_with_notice(store)
    for story in ids:
        if find_story(store, story) is None:
            raise typer.BadParameter(
                f"there is no story {story!r}. `parcferme stories` lists them.", param_hint="--story"
            )
