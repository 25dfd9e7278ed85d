"""Gathers the commands, and turns what goes wrong into a message and an exit code."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated

import typer

from parcferme.cli import (
    audit,
    brief,
    canary,
    copy,
    demo,
    explain,
    export,
    mcp,
    people,
    rerun,
    run,
    serve,
    show,
    status,
    stories,
    verify,
    watch,
)
from parcferme.cli.exits import Exit
from parcferme.cli.groups import with_groups
from parcferme.cli.terminal import mask_stderr, say, stand_in_for_closed_streams
from parcferme.engine.errors import LineBroken
from parcferme.model.version import VERSION
from parcferme.settings.loading import SettingsError
from parcferme.store.errors import NoStore, StoreError


def _handling_broken_pipe(command: Callable[..., None]) -> Callable[..., None]:
    """Exit 130 on a closed pipe, as in `show | head`. Typer would exit 1, which means a broken pipeline."""

    @wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            command(**arguments)
        except BrokenPipeError:
            raise typer.Exit(Exit.INTERRUPTED) from None

    return guarded


app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    run.run,
    watch.watch,
    show.show,
    stories.stories,
    brief.brief,
    status.status,
    explain.explain,
    people.people,
    export.export,
    rerun.retry,
    rerun.replay,
    verify.verify,
    copy.copy,
    serve.serve,
    mcp.mcp,
    audit.audit,
    canary.canary,
    demo.demo,
):
    summary = (command.__doc__ or "").partition(". ")[0].removesuffix(".")  # Typer would cut it to one line.
    app.command(short_help=f"{summary}.")(_handling_broken_pipe(with_groups(command)))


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
