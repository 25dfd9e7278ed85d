"""The options by which commands choose stored records."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli.terminal import say

if TYPE_CHECKING:
    from parcferme.store.selection import Selection
    from parcferme.store.store import Store

_WORTH_A_NOTICE = 1000  # Records: about a second of indexing.

Names = Annotated[list[str] | None, typer.Argument(metavar="[INPUT]...", help="Record ids, URLs or paths.")]
Statuses = Annotated[list[str] | None, typer.Option("--status", metavar="STATUS", help="ok, suspect or failed.")]
Stages = Annotated[list[str] | None, typer.Option("--stage", metavar="STAGE", help="Only faults at this stage.")]
Reasons = Annotated[list[str] | None, typer.Option("--reason", metavar="REASON", help="Only faults with this reason.")]
Sources = Annotated[list[str] | None, typer.Option("--source", metavar="SITE", help="Only this registered domain.")]
Domains = Annotated[list[str] | None, typer.Option("--domain", metavar="LABEL", help="Only this domain, such as f1.")]
Since = Annotated[
    str | None, typer.Option("--since", metavar="WHEN", help="Only outcomes from this date on, or this recent: 2d.")
]
Until = Annotated[str | None, typer.Option("--until", metavar="WHEN", help="Only outcomes up to and on this date.")]
Search = Annotated[
    str | None, typer.Option("--search", metavar="WORDS", help='Only with all these words and "phrases".')
]
Entities = Annotated[list[str] | None, typer.Option("--entity", metavar="NAME", help="Only with this entity.")]


def selection_of(
    store: "Store",
    names: Sequence[str] | None = None,
    *,
    statuses: Sequence[str] | None = None,
    stages: Sequence[str] | None = None,
    reasons: Sequence[str] | None = None,
    sources: Sequence[str] | None = None,
    domains: Sequence[str] | None = None,
    since: str | None = None,
    until: str | None = None,
    search: str | None = None,
    entities: Sequence[str] | None = None,
) -> "Selection":
    """A search first brings the index up to date."""
    from parcferme.store.search import catch_up, not_indexed
    from parcferme.watch.filters import BadFilter, ids_meant, read_filters

    try:
        selection = read_filters(
            status=statuses,
            stage=stages,
            reason=reasons,
            source=sources,
            domain=domains,
            since=since,
            until=until,
            search=search,
            entity=entities,
        )
        selection = replace(selection, ids=ids_meant(store, names or ()))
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
