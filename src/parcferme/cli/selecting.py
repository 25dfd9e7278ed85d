"""The options by which commands choose stored records."""

from collections.abc import Mapping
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
    from parcferme.watch.choosing import choose
    from parcferme.watch.filters import BadFilter

    typed = {name: value for name, value in filters.items() if name != "aliases"}
    try:
        return choose(store, alias_settings(filters), say, **typed)
    except BadFilter as error:
        option = None if error.name == "inputs" else f"--{error.name.replace('_', '-')}"
        raise typer.BadParameter(str(error), param_hint=option) from error


def alias_settings(filters: Filters) -> Settings:
    return load_settings({"aliases": filters.get("aliases")})
