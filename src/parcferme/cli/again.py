"""`parcferme retry` and `parcferme replay`: more work on what the store already holds."""

from functools import partial
from typing import Annotated

import typer

from parcferme.cli import options, selecting
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.run import follow
from parcferme.cli.terminal import inert, say
from parcferme.model.settings_sources import load_settings
from parcferme.run.progress import Done, Orders
from parcferme.run.start import Running


def retry(
    names: selecting.Names = None,
    status: selecting.Statuses = None,
    stage: selecting.Stages = None,
    reason: selecting.Reasons = None,
    source: selecting.Sources = None,
    since: selecting.Since = None,
    until: selecting.Until = None,
    search: selecting.Search = None,
    entity: selecting.Entities = None,
    output: options.Output = None,
    store: options.Store = None,
    blobs: options.Blobs = None,
    cluster: options.Cluster = None,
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
    from parcferme.store.retries import tickets_to_retry
    from parcferme.store.store import open_store

    flags = {
        "store": store,
        "blobs": blobs,
        "cluster": cluster,
        "workers": workers,
        "timeout": timeout,
        "delay": delay,
        "render": render,
    }
    settings = load_settings(flags | {"allow_private": allow_private, "tolerate": tolerate, "tier": tier})
    with open_store(settings) as opened:
        selection = selecting.selection_of(
            opened,
            names,
            statuses=status,
            stages=stage,
            reasons=reason,
            sources=source,
            since=since,
            until=until,
            search=search,
            entities=entity,
        )
    running = Running(lambda desk: tickets_to_retry(desk.store, selection), Orders(), settings)
    with record_writer(output, as_json=as_json, as_readable=as_readable, brief=True) as write:
        raise typer.Exit(follow(running, lambda done: write(done.record), settings.tolerate))


def replay(
    names: selecting.Names = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    status: selecting.Statuses = None,
    stage: selecting.Stages = None,
    reason: selecting.Reasons = None,
    source: selecting.Sources = None,
    since: selecting.Since = None,
    until: selecting.Until = None,
    search: selecting.Search = None,
    entity: selecting.Entities = None,
    output: options.Output = None,
    store: options.Store = None,
    blobs: options.Blobs = None,
    cluster: options.Cluster = None,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    tolerate: options.Tolerate = None,
    tier: options.Tier = None,
) -> None:
    """Analyse stored bytes again with today's code and settings, without the network, and print what changes."""
    from parcferme.store.queries import selected_tickets
    from parcferme.store.store import open_store

    settings = load_settings(
        {
            "store": store,
            "blobs": blobs,
            "cluster": cluster,
            "workers": workers,
            "timeout": timeout,
            "tolerate": tolerate,
            "tier": tier,
        }
    )
    with open_store(settings) as opened:
        selection = selecting.selection_of(
            opened,
            names,
            statuses=status,
            stages=stage,
            reasons=reason,
            sources=source,
            since=since,
            until=until,
            search=search,
            entities=entity,
        )
    tickets = partial(selected_tickets, selection=selection, articles_only=True)
    running = Running(lambda desk: tickets(desk.store), Orders(replay=True, dry_run=dry_run), settings)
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
