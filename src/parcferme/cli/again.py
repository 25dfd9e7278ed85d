"""`parcferme retry` and `parcferme replay`: more work on what the store already holds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options, selecting
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.run import follow
from parcferme.cli.terminal import inert, say
from parcferme.model.record import Status
from parcferme.model.settings_sources import load_settings
from parcferme.run.progress import Done, Orders
from parcferme.run.start import Running

if TYPE_CHECKING:
    from parcferme.store.rows import Ticket
    from parcferme.store.selection import Selection
    from parcferme.store.store import Store


def retry(
    names: selecting.Names = None,
    status: selecting.Statuses = None,
    stage: selecting.Stages = None,
    reason: selecting.Reasons = None,
    source: selecting.Sources = None,
    since: selecting.Since = None,
    until: selecting.Until = None,
    output: options.Output = None,
    store: options.Store = None,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    delay: options.Delay = None,
    render: options.Render = None,
    allow_private: options.AllowPrivate = None,
    tolerate: options.Tolerate = None,
    tier: options.Tier = None,
    as_json: options.Json = False,
    as_readable: options.Readable = False,
) -> None:
    """Send failed inputs down the line again. With no filter, also those that are still waiting."""
    from parcferme.store.store import open_store

    flags = {"store": store, "workers": workers, "timeout": timeout, "delay": delay, "render": render}
    settings = load_settings(flags | {"allow_private": allow_private, "tolerate": tolerate, "tier": tier})
    with open_store(settings) as opened:
        selection = selecting.selection_of(
            opened, names, statuses=status, stages=stage, reasons=reason, sources=source, since=since, until=until
        )
    running = Running(partial(_to_retry, selection=selection), Orders(), settings)
    with record_writer(output, as_json=as_json, as_readable=as_readable, brief=True) as write:
        raise typer.Exit(follow(running, lambda done: write(done.record), settings.tolerate))


def _to_retry(store: "Store", selection: "Selection") -> Iterator["Ticket"]:
    from parcferme.store.queries import selected_tickets, waiting_tickets
    from parcferme.store.selection import Selection

    names_its_own = selection.ids or selection.statuses or selection.reasons or selection.stages
    yield from selected_tickets(store, selection if names_its_own else replace(selection, statuses=(Status.FAILED,)))
    if selection == Selection(ids=selection.ids):
        yield from waiting_tickets(store, selection.ids)


def replay(
    names: selecting.Names = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    status: selecting.Statuses = None,
    stage: selecting.Stages = None,
    reason: selecting.Reasons = None,
    source: selecting.Sources = None,
    since: selecting.Since = None,
    until: selecting.Until = None,
    output: options.Output = None,
    store: options.Store = None,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    tolerate: options.Tolerate = None,
    tier: options.Tier = None,
) -> None:
    """Analyse stored bytes again with today's code and settings, without the network, and print what changes."""
    from parcferme.store.queries import selected_tickets
    from parcferme.store.store import open_store

    settings = load_settings(
        {"store": store, "workers": workers, "timeout": timeout, "tolerate": tolerate, "tier": tier}
    )
    with open_store(settings) as opened:
        selection = selecting.selection_of(
            opened, names, statuses=status, stages=stage, reasons=reason, sources=source, since=since, until=until
        )
    tickets = partial(selected_tickets, selection=selection, articles_only=True)
    running = Running(tickets, Orders(replay=True, dry_run=dry_run), settings)
    changed = 0
    with record_writer(output, as_json=True, as_readable=False, brief=True) as write:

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
