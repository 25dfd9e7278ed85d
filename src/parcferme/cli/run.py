"""`parcferme run`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.following import follow
from parcferme.cli.loading import load
from parcferme.cli.logs import start_logging, tell
from parcferme.cli.output import record_writer
from parcferme.cli.setting_flags import ANALYSING, FETCHING, RUNNING, from_flags
from parcferme.engine.forking import fork_worker
from parcferme.engine.start import start_run
from parcferme.settings.schema import Settings
from parcferme.sources.base.kinds import PAGE_SUFFIXES, suffix_of


def run(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT", help="URLs, saved pages, text files, folders, lists, tables, feeds, archives, or -."
        ),
    ],
    settings: Annotated[Settings, from_flags(*ANALYSING, *FETCHING, *RUNNING, "since", "refresh", "log_format")],
    output: options.Output = None,
    format: options.Format = None,
    per: options.Per = None,
    readable: options.Readable = None,
) -> None:
    """Turn each input into a sheet or an explained failure. The same command again resumes."""
    if forked := (fork_worker() if settings.cluster is None else None):
        load("parcferme.engine.loop")  # While the worker loads its own part.
    start_logging(settings.log_format)
    if output and str(output) != "-":
        _refuse_output_among_inputs(output, inputs)
    with record_writer(output, readable=readable, format=format, per=per) as write:
        running = start_run(inputs, settings, forked)
        code = follow(running, lambda done: write(done.record), settings.tolerate)
        if code is Exit.FAILURES and running.progress.accounts.earlier:
            tell("A failure that was already in the store is not fetched again: `parcferme retry` does that.")
        if waiting := running.progress.left_waiting:
            tell(f"Waiting in the store from other runs: {waiting}. If none is going, `parcferme retry` finishes them.")
        raise typer.Exit(code)


def _refuse_output_among_inputs(output: Path, inputs: list[str]) -> None:
    target = Path(os.path.realpath(output))
    if "-" in inputs and sys.stdin and target.is_file() and os.path.samestat(os.fstat(0), target.stat()):
        raise typer.BadParameter(f"{output} is also standard input, and would be overwritten.", param_hint="--output")
    read_in_folders = suffix_of(target.name) in (*PAGE_SUFFIXES, ".json", ".txt")
    for given in filter(os.path.exists, inputs):
        place = Path(given).resolve()
        if place == target:
            raise typer.BadParameter(f"{output} is also an input, and would be overwritten.", param_hint="--output")
        if read_in_folders and place in target.parents:
            raise typer.BadParameter(
                f"{output} is inside the input folder {given}, and would be read as an article."
                " End its name with .jsonl, or put it elsewhere.",
                param_hint="--output",
            )
