"""The options by which commands choose stored records."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from parcferme.model.addresses import source_of
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.model.times import moment_at, read_moment, utc_now

if TYPE_CHECKING:
    from parcferme.store.selection import Selection
    from parcferme.store.store import Store

Word = TypeVar("Word", bound=StrEnum)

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
) -> "Selection":
    """An option may be repeated, or hold several values with commas between them."""
    from parcferme.store.selection import Selection

    return Selection(
        ids=tuple(found for name in names or () for found in _ids(store, name)),
        statuses=_members(Status, statuses, "--status"),
        stages=_members(Stage, stages, "--stage"),
        reasons=_members(Reason, reasons, "--reason"),
        sources=tuple(source_of(site if "://" in site else f"http://{site}") or site for site in _split(sources)),
        domains=tuple(_split(domains)),
        since=_moment(since, "--since"),
        until=_moment(until, "--until", whole_day=True),
    )


def _ids(store: "Store", name: str) -> list[str]:
    from parcferme.sources.names import id_of
    from parcferme.store.queries import ids_named

    if ids := ids_named(store, name, id_of(name)):
        return ids
    raise typer.BadParameter(f"the store has never seen {name!r}.")


def _split(values: Sequence[str] | None) -> list[str]:
    return [part.strip().lower() for value in values or () for part in value.split(",") if part.strip()]


def _members(words: type[Word], values: Sequence[str] | None, flag: str) -> tuple[Word, ...]:
    known = {spelling.lower(): word for word in words for spelling in (word.value, word.name)}
    try:
        return tuple(known[value.replace("-", "_")] for value in _split(values))
    except KeyError as error:
        choices = ", ".join(word.name.lower() for word in words)
        raise typer.BadParameter(f"{error} is not one of: {choices}.", param_hint=flag) from error


def _moment(text: str | None, flag: str, *, whole_day: bool = False) -> datetime | None:
    if text is None:
        return None
    try:
        when = read_moment(text)
        is_bare_date = isinstance(when, datetime) and ":" not in text
        return moment_at(when, utc_now()) + timedelta(days=whole_day and is_bare_date)
    except (ValueError, OverflowError) as error:
        raise typer.BadParameter(f"{error}.", param_hint=flag) from error
