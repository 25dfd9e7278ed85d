"""`parcferme canary`."""

import asyncio

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.terminal import say
from parcferme.model.settings_sources import load_settings


def canary(store: options.Store = None, as_json: options.Json = False, as_readable: options.Readable = False) -> None:
    """Send a known race report down the line, to tell a broken line from bad pages. Exits 1 if it fails."""
    from parcferme.run.canary import check_line

    result = asyncio.run(check_line(load_settings({"store": store})))
    with record_writer(None, as_json=as_json, as_readable=as_readable, brief=True) as write:
        write(result.record)
    say(str(result))
    raise typer.Exit(Exit.OK if result.passed else Exit.BROKEN)
