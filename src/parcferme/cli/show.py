"""`parcferme show`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.selecting import Names
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import inert, say
from parcferme.model.record import Record

if TYPE_CHECKING:
    from parcferme.store.store import Store


def show(
    settings: StoreSettings,
    names: Names = None,
    raw: Annotated[bool, typer.Option("--raw", help="Print the raw bytes that the record was made from.")] = False,
    history: Annotated[
        bool, typer.Option("--history", help="Print every version of the named records, oldest first.")
    ] = False,
    readable: options.Readable = None,
) -> None:
    """Print stored records. Exit 3 if one that is named, or its raw bytes, cannot be shown."""
    from parcferme.store.queries.records import selected_records
    from parcferme.store.queries.selection import Selection
    from parcferme.store.store import open_store

    if raw and len(names or ()) != 1:
        raise typer.BadParameter("name exactly one record.", param_hint="--raw")
    if history and (raw or not names):
        raise typer.BadParameter("name a record, and leave out --raw.", param_hint="--history")
    with open_store(settings) as opened:
        records = _named(opened, names, history) if names else selected_records(opened, Selection())
        if raw:
            _print_raw(opened, list(records))
            return
        with record_writer(None, readable=readable, brief=not names) as write:
            for record in records:
                write(record)


def _named(store: "Store", names: list[str], history: bool) -> Iterator[Record]:
    from parcferme.sources.base.names import masked_address
    from parcferme.store.queries.provenance import versions
    from parcferme.store.queries.records import selected_records
    from parcferme.store.queries.selection import Selection
    from parcferme.watch.filters import ids_of

    missing = []
    for name in names:
        ids = tuple(ids_of(store, name))
        if history:
            records = [record for each in ids for record in versions(store, each)]
        else:
            records = list(selected_records(store, Selection(ids))) if ids else []
        yield from records
        if not records:
            missing.append(name)
    if missing:
        say(f"The store has no record for: {', '.join(map(masked_address, missing))}")
        raise typer.Exit(Exit.FAILURES)


def _print_raw(store: "Store", records: list[Record]) -> None:
    from parcferme.store.blobs.base import BlobMissing
    from parcferme.store.upkeep.retention import pruned_at

    if len(records) > 1:
        raise typer.BadParameter(f"that names several records: {', '.join(each.id for each in records)}.")
    if records[0].raw is None:
        say("Nothing was received for that input, so there are no raw bytes.")
        raise typer.Exit(Exit.FAILURES)
    try:
        body = store.blobs.get(records[0].raw.sha256)
    except BlobMissing:
        if when := pruned_at(store, records[0].raw.sha256):
            say(f"The raw bytes were pruned on {when:%Y-%m-%d}, under the keep_raw setting. The record is kept.")
            raise typer.Exit(Exit.FAILURES) from None
        raise
    if sys.stdout.isatty():
        print(inert(body.decode(errors="replace").replace("\r\n", "\n")))
    else:
        sys.stdout.buffer.write(body)
        sys.stdout.buffer.flush()
