"""`parcferme run`."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.accounting import account_lines, progress_bar
from parcferme.cli.exits import Exit
from parcferme.cli.logs import LogFormat, start_logging, tell
from parcferme.cli.output import record_writer
from parcferme.model.settings_sources import load_settings
from parcferme.run.errors import LineBroken
from parcferme.run.progress import Done
from parcferme.run.start import Running, start_run
from parcferme.store.errors import StoreError

_RESUME = "What is finished is in the store. Run the same command again to go on."


def run(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="URLs, saved pages, text files, folders, lists, tables, feeds, archives, or -."
        ),
    ],
    since: options.Since = None,
    refresh: options.Refresh = None,
    output: options.Output = None,
    format: options.Format = None,
    per: options.Per = None,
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
    log_format: LogFormat = None,
    as_json: options.Json = False,
    as_readable: options.Readable = False,
) -> None:
    """Turn each input into a sheet or an explained failure. The same command again resumes."""
    flags = {
        "store": store,
        "blobs": blobs,
        "cluster": cluster,
        "workers": workers,
        "timeout": timeout,
        "delay": delay,
        "render": render,
    }
    flags |= {"since": since, "refresh": refresh, "log_format": log_format}
    settings = load_settings(flags | {"allow_private": allow_private, "tolerate": tolerate, "tier": tier})
    start_logging(settings.log_format)
    if output and str(output) != "-":
        _keep_apart(output, inputs)
    with record_writer(output, as_json=as_json, as_readable=as_readable, brief=True, format=format, per=per) as write:
        raise typer.Exit(follow(start_run(inputs, settings), lambda done: write(done.record), settings.tolerate))


def _keep_apart(output: Path, inputs: list[str]) -> None:
    from parcferme.sources.sniff import PAGE_SUFFIXES, suffix_of

    target = Path(os.path.realpath(output))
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


def follow(running: Running, write: Callable[[Done], None], tolerate: float) -> Exit:
    """Write the run's records as they come, then its accounts, however it ends."""
    last_word = None
    try:
        with closing(running), progress_bar(running.progress.accounts):
            _write_all(running, write)
        code = Exit.OK if running.progress.accounts.failed_share <= tolerate else Exit.FAILURES
    except KeyboardInterrupt:
        code, last_word = Exit.INTERRUPTED, f"Interrupted. {_RESUME}"
    except BrokenPipeError:
        code, last_word = Exit.INTERRUPTED, f"The reader of the output has gone. {_RESUME}"
    except LineBroken as error:
        code, last_word = Exit.BROKEN, str(error)
    except (StoreError, OSError) as error:
        code, last_word = Exit.BROKEN, f"{error}\nThe run has stopped. {_RESUME}"
    accounts = running.progress.accounts
    tallies = {"articles": accounts.articles, "containers": accounts.containers}
    tell("\n".join(account_lines(accounts)), logging.INFO, event="accounts", **tallies)
    if running.progress.canary and running.progress.canary.passed:
        tell(str(running.progress.canary))
    if last_word:
        tell(last_word, logging.ERROR if code is Exit.BROKEN else logging.WARNING)
    return code


def _write_all(running: Running, write: Callable[[Done], None]) -> None:
    warned = False
    for done in running:
        if running.progress.canary and not running.progress.canary.passed and not warned:
            doubt = "The failures below may not be the pages' fault."
            tell(f"THE LINE IS BROKEN. {running.progress.canary} {doubt}", logging.ERROR)
            warned = True
        write(done)
