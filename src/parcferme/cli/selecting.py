"""The options by which commands choose stored records."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parcferme.cli.groups import Group
from parcferme.cli.options import optional
from parcferme.cli.terminal import say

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
    "source": optional(list[str], "--source", "SITE", "Only this registered domain."),
    "domain": optional(list[str], "--domain", "LABEL", "Only this domain, such as f1."),
    "entity": optional(list[str], "--entity", "NAME", "Only with this entity."),
    "since": optional(str, "--since", "WHEN", "Only outcomes from this date on, or this recent: 2d."),
    "until": optional(str, "--until", "WHEN", "Only outcomes up to and on this date."),
    "search": optional(str, "--search", "WORDS", 'Only with all these words and "phrases".'),
}
Filters = Annotated[Mapping[str, Any], Group(_OPTIONS, dict)]


def selection_of(store: "Store", filters: Filters) -> "Selection":
    """A search first brings the index up to date."""
    from parcferme.store.queries.search import catch_up, not_indexed
    from parcferme.watch.filters import BadFilter, ids_meant, read_filters

    try:
        selection = read_filters(**{name: value for name, value in filters.items() if name != "names"})
        selection = replace(selection, ids=ids_meant(store, filters["names"] or ()))
    except BadFilter as error:
        raise typer.BadParameter(
            str(error), param_hint=None if error.name == "inputs" else f"--{error.name}"
        ) from error
    if selection.searches:
        if (behind := not_indexed(store)) >= _WORTH_A_NOTICE:
            say(f"Indexing {behind:,} records for search.")
        catch_up(store)
        if behind := not_indexed(store):
            say(f"Not searched: {behind:,} records that a run has just added.")
    return selection
