"""`parcferme canary`."""

import asyncio

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say
from parcferme.settings.loading import SettingsError
from parcferme.store.errors import NoStore, StoreError


def canary(settings: StoreSettings, readable: options.Readable = None) -> None:
    """Send a known race report down the line, to tell a broken line from bad pages. Exit 1 if it fails."""
    from parcferme.engine.canary import run_canary
    from parcferme.store.store import open_store
    from parcferme.store.writes.canaries import note_canary

    result = asyncio.run(run_canary(settings))
    with record_writer(None, readable=readable) as write:
        write(result.record)
    say(str(result))
    try:
        with open_store(settings) as opened:
            note_canary(opened, result.passed, result.stage, str(result))
    except (StoreError, SettingsError) as error:
        if "store" in settings.model_fields_set or not isinstance(error, NoStore):  # The canary needs no store.
            say(f"The result was not noted. {error}")
    raise typer.Exit(Exit.OK if result.passed else Exit.BROKEN)
