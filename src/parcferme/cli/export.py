"""`parcferme export`."""

from dataclasses import replace

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.output import chosen_layout, export_writer
from parcferme.cli.selecting import Filters, selection_of
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say
from parcferme.exports.layout import Format
from parcferme.model.record import Status


def export(
    filters: Filters,
    settings: StoreSettings,
    output: options.Output = None,
    format: options.Format = None,
    per: options.Per = None,
) -> None:
    """Write stored records, failures included, as JSON Lines, JSON, CSV, Parquet or Markdown."""
    from parcferme.store.queries.left_out import left_out
    from parcferme.store.queries.records import stored_records
    from parcferme.store.store import open_store
    from parcferme.watch.choosing import update_stories

    layout = replace(chosen_layout(output, format, per), from_store=True)
    written = dict.fromkeys(Status, 0)
    with open_store(settings) as opened:
        selection = selection_of(opened, filters)
        if layout.format in (Format.CSV, Format.PARQUET):
            update_stories(opened, say)
        try:
            with export_writer(output, layout) as write:
                for stored in stored_records(opened, selection):
                    write(stored)
                    written[stored.record.status] += 1
        except KeyboardInterrupt:
            say("The export was stopped before its end. No file was replaced.")
            raise typer.Exit(Exit.INTERRUPTED) from None
        missing = left_out(opened, selection)
    say(
        f"{sum(written.values())} exported = {written[Status.OK]} OK + {written[Status.SUSPECT]} suspect"
        f" + {written[Status.FAILED]} failed"
    )
    if missing.failed or missing.suspect:
        say(f"Left out by your filter: {missing.failed} failed, {missing.suspect} suspect.")
    if missing.waiting:
        say(f"Not exported: {missing.waiting} waiting, with no record yet. `parcferme retry` finishes them.")
