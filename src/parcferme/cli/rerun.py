"""`parcferme retry` and `parcferme replay`: more work on what the store already holds."""

from functools import partial
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.following import follow
from parcferme.cli.output import record_writer
from parcferme.cli.selecting import Filters, selection_of
from parcferme.cli.setting_flags import ANALYSING, FETCHING, RUNNING, from_flags
from parcferme.cli.terminal import inert, say
from parcferme.engine.progress import Done, RunOptions
from parcferme.engine.start import start_on
from parcferme.settings.schema import Settings


def retry(
    filters: Filters,
    settings: Annotated[Settings, from_flags(*ANALYSING, *FETCHING, *RUNNING)],
    output: options.Output = None,
    readable: options.Readable = None,
) -> None:
    """Send failed inputs down the line again. With no filter, also those that are still waiting."""
    from parcferme.store.queries.retries import tickets_to_retry
    from parcferme.store.store import open_store

    with open_store(settings) as opened:
        selection = selection_of(opened, filters)
    running = start_on(lambda processor: tickets_to_retry(processor.store, selection), RunOptions(), settings)
    with record_writer(output, readable=readable) as write:
        raise typer.Exit(follow(running, lambda done: write(done.record), settings.tolerate))


def replay(
    filters: Filters,
    settings: Annotated[Settings, from_flags(*ANALYSING, *RUNNING)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    output: options.Output = None,
) -> None:
    """Analyse stored bytes again with today's code and settings, without the network, and print what changes."""
    from parcferme.store.queries.records import selected_tickets
    from parcferme.store.store import open_store

    with open_store(settings) as opened:
        selection = selection_of(opened, filters)
    tickets = partial(selected_tickets, selection=selection, articles_only=True)
    run_options = RunOptions(replay=True, dry_run=dry_run, may_lower_tier="tier" in settings.model_fields_set)
    running = start_on(lambda processor: tickets(processor.store), run_options, settings)
    changed = 0
    with record_writer(output, readable=False) as write:

        def show_changes(done: Done) -> None:
            nonlocal changed
            changed += bool(done.changes)
            if output:
                write(done.record)
            if done.changes and str(output) != "-":
                print(inert("\n  ".join([done.record.input, *done.changes])), flush=True)

        code = follow(running, show_changes, settings.tolerate)
    say(f"{changed} would change; nothing was stored." if dry_run else f"{changed} changed.")
    raise typer.Exit(Exit.OK if dry_run and code is Exit.FAILURES else code)
