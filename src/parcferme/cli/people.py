"""`parcferme people`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.output import chosen_layout, destination
from parcferme.cli.reporting import print_json, print_line
from parcferme.cli.selecting import FiltersAlone, alias_settings, selection_of
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say, wants_text
from parcferme.exports.layout import Format

if TYPE_CHECKING:
    from parcferme.store.queries.names import Aliases
    from parcferme.store.queries.people import Quotation
    from parcferme.store.queries.selection import Selection
    from parcferme.store.store import Store

_PEOPLE = 50

Name = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Whose quotations to list.")]
Limit = Annotated[
    int | None,
    typer.Option("--limit", metavar="N", min=1, max=10**9, help=f"[default: {_PEOPLE} people, or all quotations]"),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", dir_okay=False, help="Write here: .jsonl, .json, .csv, .parquet or .md."
    ),
]


def people(
    filters: FiltersAlone,
    settings: StoreSettings,
    name: Name = None,
    limit: Limit = None,
    output: Output = None,
    format: options.Format = None,
    readable: options.Readable = None,
) -> None:
    """List the people and organisations most in the news, or one's quotations. The latest published come first."""
    from parcferme.store.store import open_store
    from parcferme.watch.aliases import read_aliases
    from parcferme.watch.choosing import update_index, update_stories

    file_format = chosen_layout(output, format, None).format if output or format else None
    aliases = read_aliases(alias_settings(filters))
    with open_store(settings) as opened:
        update_index(opened, say)
        update_stories(opened, say)
        selection = selection_of(opened, filters)
        # A name needs no quotation marks, and one --speaker means the same.
        typed = " ".join(name or (selection.speakers if len(selection.speakers) == 1 else ()))
        listing = _Listing(opened, selection, aliases, limit, output, file_format, wants_text(readable))
        if typed:
            listing.quotations(typed)
        else:
            listing.people()


@dataclass(frozen=True)
class _Listing:
    store: "Store"
    selection: "Selection"
    aliases: "Aliases"
    limit: int | None
    output: Path | None
    format: Format | None
    """None to print."""
    as_text: bool

    def people(self) -> None:
        from parcferme.exports.people import write_people
        from parcferme.store.queries.people import list_people

        limit = self.limit or _PEOPLE
        found = list_people(self.store, self.selection, self.aliases, limit=limit)
        if self.format:
            with destination(self.output, in_place=False) as file:
                write_people(found, file, self.format)
        elif self.as_text:
            print_line("articles  quotations  name")
            for each in found:
                others = f"; also {', '.join(each.person.names[1:])}" if each.person.names[1:] else ""
                print_line(
                    f"{each.articles:8,}  {each.quotations:10,}  {each.person.name} ({each.person.kind}{others})"
                )
        else:
            for each in found:
                print_json(json.dumps(each.to_dict(), ensure_ascii=False))
        say(f"People and organisations: {len(found):,}.{' --limit lists more.' if len(found) == limit else ''}")

    def quotations(self, name: str) -> None:
        from parcferme.exports.people import write_quotations
        from parcferme.store.queries.people import could_mean, count_person, quotations_of, resolve

        if len(meant := resolve(self.store, name, self.aliases)) != 1:
            raise typer.BadParameter(could_mean(self.store, name, meant), param_hint="NAME")
        person = meant[0]
        found = quotations_of(self.store, person, self.selection, limit=self.limit)
        if self.format:
            with destination(self.output, in_place=False) as file:
                notices = write_quotations(person.name, found, file, self.format)
            for notice in notices:
                say(notice)
        else:
            for quotation in found:
                if self.as_text:
                    for line in _lines(quotation):
                        print_line(line)
                else:
                    print_json(json.dumps(quotation.to_dict(), ensure_ascii=False))
        counts = count_person(self.store, person, self.selection)
        cut = (
            f", of which the latest {self.limit:,} are listed" if self.limit and self.limit < counts.quotations else ""
        )
        say(f"{person.name}. Articles: {counts.articles:,}. Quotations: {counts.quotations:,}{cut}.")


def _lines(quotation: "Quotation") -> Iterator[str]:
    record = quotation.stored.record
    yield f"{quotation.caption}  {record.url or record.id}"
    yield f"  {' '.join(quotation.point.text.split())}"
    yield ""
