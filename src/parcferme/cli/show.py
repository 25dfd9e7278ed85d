"""`parcferme show`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.terminal import inert, say
from parcferme.model.record import Record
from parcferme.model.settings_sources import load_settings

if TYPE_CHECKING:
    from parcferme.store.store import Store


def show(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT]...", help="Record ids, URLs or paths. [default: all]")
    ] = None,
    store: options.Store = None,
    raw: Annotated[bool, typer.Option("--raw", help="Print the raw bytes that the record was made from.")] = False,
    as_json: options.Json = False,
    as_readable: options.Readable = False,
) -> None:
    """Print stored records."""
    from parcferme.store.queries import selected_records
    from parcferme.store.selection import Selection
    from parcferme.store.store import open_store

    if raw and len(names or ()) != 1:
        raise typer.BadParameter("name exactly one record.", param_hint="--raw")
    with _until_reader_leaves(), open_store(load_settings({"store": store})) as opened:
        records = _named(opened, names) if names else selected_records(opened, Selection())
        if raw:
            _print_raw(opened, list(records))
            return
        with record_writer(None, as_json=as_json, as_readable=as_readable, brief=not names) as write:
            for record in records:
                write(record)


@contextmanager
def _until_reader_leaves() -> Iterator[None]:
    """`show | head` is not a broken line, which is what typer's own exit code for it would say."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise typer.Exit(Exit.INTERRUPTED) from None


def _named(store: "Store", names: list[str]) -> Iterator[Record]:
    from parcferme.sources.names import id_of
    from parcferme.store.queries import ids_named, selected_records
    from parcferme.store.selection import Selection

    missing = []
    for name in names:
        ids = tuple(ids_named(store, name, id_of(name)))
        records = list(selected_records(store, Selection(ids))) if ids else []
        yield from records
        if not records:
            missing.append(name)
    if missing:
        say(f"The store has no record for: {', '.join(missing)}")
        raise typer.Exit(Exit.FAILURES)


def _print_raw(store: "Store", records: list[Record]) -> None:
    from parcferme.store.blobs import BlobMissing
    from parcferme.store.retention import pruned_at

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
