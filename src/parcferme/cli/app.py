"""Runs a command, and turns what goes wrong into a message and an exit code."""

import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from parcferme.cli.commands import Commands
from parcferme.cli.exits import Exit
from parcferme.cli.terminal import mask_stderr, say, stand_in_for_closed_streams
from parcferme.engine.errors import LineBroken
from parcferme.model.version import VERSION
from parcferme.settings.loading import SettingsError
from parcferme.store.errors import NoStore, StoreError

app = typer.Typer(
    cls=Commands,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"parcferme {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn news articles into evidence-backed sheets. Every input ends as a sheet, or as an explained failure."""


def main() -> None:
    stand_in_for_closed_streams()
    mask_stderr()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console that lacks a script must not end the run.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Whatever the locale, as records are.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A service manager's stop is as clean as Ctrl-C.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # nohup ignores it.
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # A closed terminal is a clean stop too.
    try:
        app(prog_name="parcferme")
    except (SettingsError, NoStore) as error:
        say(str(error))
        _leave(Exit.USAGE)
    except (LineBroken, StoreError, OSError) as error:
        say(str(error))
        _leave(Exit.BROKEN)
    except SystemExit as leaving:
        if leaving.code != Exit.INTERRUPTED:
            raise
        _leave(Exit.INTERRUPTED)
    finally:
        gc.freeze()  # Or Python's shutdown goes through every object several times.


def _leave(code: Exit) -> None:
    """Exit at once. A thread may still be blocked on stdin, which would abort a normal shutdown."""
    sys.stderr.flush()
    os._exit(code)
